# %%
import numpy as np
import torch
import torch.nn.functional as F

# %% stand-in
bgr = np.random.randint(0, 256, (12, 16, 3)).astype("uint8")

# %%
rgb = bgr[:, :, ::-1].copy()
print(rgb[0, 0])

# %%
im = torch.from_numpy(rgb)
print(im.max())

# %%
im = im.permute(2, 0, 1)
im = im.float()
print(im[:, 0, 0])

# %%
mean = im.mean(dim=(1, 2))
print(mean.tolist())

# %%
centred = im - torch.tensor([123.0, 116.0, 103.0]).view(3, 1, 1)
print(centred.std())

# %%
top = (im.shape[1] - 8) // 2
crop = centred[:, top : top + 8, 4:12]
print(crop.mean())

# %%
views = torch.stack([crop, crop.flip(-1)])
print(views[:, 0, 0, 0])

# %%
sobel = torch.tensor([[1.0, 0.0, -1.0], [2.0, 0.0, -2.0], [1.0, 0.0, -1.0]])
filters = sobel.repeat(3, 1, 1, 1)
print(filters.abs().sum())

# %%
edges = F.conv2d(views, filters, padding=1, groups=3)
print(edges.abs().mean())

# %%
sharp = views + 0.2 * edges
print(sharp.permute(0, 2, 3, 1).reshape(-1, 3).std(0))
