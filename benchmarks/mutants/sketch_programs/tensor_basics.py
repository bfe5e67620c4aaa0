# %%
import numpy as np
import torch

a = torch.tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
print(a, a.sum())

# %% stand-in
raw = np.random.rand(4, 3).astype("float32")

# %%
# Exercise 1: from numpy
b = torch.from_numpy(raw)
print(b.max())

# %%
# Exercise 2: matrix product
c = a @ b.T
print(c)

# %%
steps = torch.arange(12.0)
print(steps.sum())

# %%
grid = steps.view(3, 4)
print(grid.mean(dim=0))

# %%
flat = grid.t().reshape(-1)
print(flat[:5].tolist())

# %%
top = c.max(dim=1).values
print(top)

# %%
print(c - top.unsqueeze(1))

# %%
middle = (grid > 2) & (grid < 9)
print(grid[middle].sum(), grid[~middle].sum())

# %%
order = torch.tensor([2, 0, 1])
print(order.sum())

# %%
print(grid[order])
