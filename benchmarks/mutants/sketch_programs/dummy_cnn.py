# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

# %% stand-in
photo = np.random.randint(0, 255, (24, 24, 3)).astype("uint8")

# %%
stem = nn.Conv2d(3, 8, 3, padding=1)
block = nn.Conv2d(8, 8, 3, padding=1)
head = nn.Sequential(nn.MaxPool2d(4), nn.Flatten(), nn.Linear(128, 10), nn.BatchNorm1d(10))

# %%
dummy = torch.randn(2, 3, 16, 16)
h = stem(dummy)
print(h.mean().item())

# %%
r = block(h)
print(r.std().item())

# %%
h = F.relu(h + r)
print(head(h)[0])

# %%
head.eval()
print(head[3].running_mean[:3])

# %%
img = torch.from_numpy(photo)
img = img.permute(2, 0, 1)
print(img[0, 0, :4])

# %%
img = img.float() / 255
img = img.unsqueeze(0)
print(img.mean())

# %%
small = F.interpolate(img, size=16)
print(small.std())

# %%
with torch.no_grad():
    out = head(stem(small))

# %%
print(out.numpy().round(2))
