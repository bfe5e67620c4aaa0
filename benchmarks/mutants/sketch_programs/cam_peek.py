# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

# %% stand-in
picture = torch.rand(1, 3, 12, 12)

# %%
body = nn.Sequential(nn.Conv2d(3, 5, 3, stride=2, padding=1), nn.ReLU())
top = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(5, 4))

# %%
test = torch.rand(2, 3, 12, 12)
print(top(body(test)))

# %%
maps = body(picture)
maps.retain_grad()
scores = top(maps)
print(scores)

# %%
cls = scores.argmax(1)
print(F.softmax(scores, dim=1).max())

# %%
scores[0, cls].backward()
alpha = torch.mean(maps.grad, dim=(2, 3), keepdim=True)
print(alpha.flatten().tolist())

# %%
with torch.no_grad():
    cam = (alpha * maps).sum(1, keepdim=True)
print(cam.max())

# %%
cam = F.relu(cam)
print(cam.sum())

# %%
big = F.interpolate(cam, scale_factor=2)
print(big.mean())

# %%
overlay = picture + 50 * big
overlay = overlay.squeeze(0)
print(overlay.max())

# %%
print(overlay.permute(1, 2, 0).numpy()[0, 0])
