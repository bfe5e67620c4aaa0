# %%
import torch

# %% stand-in
blobs = [torch.randn(n, 4) + i for i, n in enumerate((10, 7, 13))]

# %%
pts = torch.cat(blobs)
print(pts.mean(0))

# %%
mu = pts.mean()
centred = pts - mu
print(centred.std())

# %%
cov = centred.T @ centred / 29
print(cov.diag())

# %%
vals, vecs = torch.linalg.eigh(cov)
print((vals / vals.sum()).tolist())

# %%
plane = centred @ vecs[:, -2:]
print(plane[:2].abs())

# %%
means = [b.mean(0) for b in blobs]
centres = torch.stack(means)
print(centres[1])

# %%
dist = torch.cdist(pts, centres)
owner = dist.argmin(1)
print(owner)

# %%
gap = dist.min(1).values
print(gap)

# %%
print("inertia", torch.sum(gap**2))

# %%
names, sizes = torch.unique(owner, return_counts=True)
print(sizes)

# %%
sums = torch.zeros_like(centres).index_add(0, owner, pts)
print(sums / sizes[:, None])
