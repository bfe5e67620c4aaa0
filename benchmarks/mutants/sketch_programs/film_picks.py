# %%
import pandas as pd
import torch
import torch.nn as nn

# %% stand-in
log = pd.DataFrame({"user_id": [1, 2, 3, 4, 1, 3], "film": [0, 5, 2, 3, 4, 1]})
log["stars"] = [5.0, 3.0, 4.0, 1.0, 2.0, 4.0]

# %%
u = torch.tensor(log["user_id"].values - 1, dtype=torch.long)
f = torch.tensor(log["film"].tolist())
print(u, f)

# %%
users = nn.Embedding(4, 3)
films = nn.Embedding(int(f.max()) + 1, 3)
print(films.weight.norm())

# %%
stars = torch.tensor(log["stars"].values, dtype=torch.float32)
print(stars.mean())

# %%
R = torch.zeros(4, 6)
R[u, f] = stars
print(R)

# %%
with torch.no_grad():
    guess = users.weight @ films.weight.T
print(guess[0])

# %%
seen = R > 0
print(torch.abs(guess - R)[seen].mean())

# %%
fresh = guess.masked_fill(seen, -9)
picks = fresh.topk(2).indices
print(picks.tolist())

# %%
print(fresh.gather(1, picks).numpy())

# %%
print(torch.minimum(guess, R).sum())

# %%
print((users(u) * films(f)).sum(1))
