# %%
import numpy as np
import torch
import torch.nn as nn

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
truth_np = np.random.rand(4, 2) * 10

# %%
net = nn.Sequential(nn.Conv2d(1, 6, 3, padding=1), nn.BatchNorm2d(6), nn.Conv2d(6, 4, 1))
net = net.to(device).eval()

# %%
frame = torch.rand(1, 1, 10, 12)
frame = frame.to(device)
print(frame.mean())

# %%
with torch.inference_mode():
    heat = net(frame)[0]
print(heat.max())

# %%
flat = heat.reshape(4, 120)
where = flat.argmax(1)
print(where)

# %%
rows = where // heat.shape[-1]
cols = where % 12
print(rows, cols)

# %%
right = (cols + 20).clamp(max=11)
print(right)

# %%
print(heat[torch.arange(4), rows, right])

# %%
joints = torch.stack([cols, rows], dim=1).float()
joints = joints.cpu()
print(joints.mean(0))

# %%
truth = torch.tensor(truth_np, dtype=torch.float32)
print(torch.cdist(joints, truth).diag())

# %%
print(flat.cpu().numpy().max(1))
