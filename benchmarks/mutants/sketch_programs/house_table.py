# %%
import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F

# %% stand-in
df = pd.DataFrame(np.random.rand(14, 3), columns=["area", "age", "floor"])
df["zone_id"] = [1, 2, 3, 4, 2, 3, 1] * 2
df["price"] = df.area * 300 + 20

# %%
X = torch.tensor(df[["area", "age", "floor"]].values, dtype=torch.float32)
print(X[:2])

# %%
price = torch.from_numpy(df["price"].to_numpy())
price = price.float()
print(price.median())

# %%
X = (X - X.mean(0)) / X.std(0)
print(X.abs().max())

# %%
zone = torch.tensor(df["zone_id"].values - 1)
zones = F.one_hot(zone, 4)
print(zones.sum(0))

# %%
design = torch.cat([X, zones], dim=1)
print(design[0])

# %%
gram = design.T @ design
print(gram.trace())

# %%
ridge = gram + 0.1 * torch.eye(design.shape[1])
coef = torch.linalg.solve(ridge, design.T @ price)
print(coef.tolist())

# %%
err = design @ coef - price
print("RMSE", err.pow(2).mean().sqrt())

# %%
odd = (err > 1) | (err < -1)
print(odd.sum(), err[~odd].std())
