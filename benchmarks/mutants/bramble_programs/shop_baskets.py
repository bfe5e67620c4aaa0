# %%
import numpy as np
import pandas as pd
import torch
from torch import nn

AISLES = list(range(8))

# %% stand-in
rng = np.random.RandomState(10)
orders = pd.DataFrame({"user": rng.randint(0, 25, 150), "aisle": rng.randint(0, 7, 150)})
users = pd.DataFrame({"user": np.arange(28), "age": rng.randint(18, 70, 28)})
users.loc[0, "age"] = 18
users["balance"] = rng.randn(28)

# %%
basket = orders.groupby(["user", "aisle"]).size().unstack(fill_value=0)
# the newest aisle has no sales yet
basket = basket.T.reindex(AISLES, fill_value=0).T
buyers = pd.DataFrame({"user": basket.index})
people = buyers.merge(users, on="user", how="inner")
age_group = pd.cut(people["age"], [18, 30, 50, 70], include_lowest=True)

# %%
visits = torch.tensor(basket.values, dtype=torch.float32)
x = torch.log1p(visits)
group = torch.tensor(age_group.cat.codes.values, dtype=torch.int64)
in_credit = np.heaviside(people["balance"].to_numpy(), 0)
target = torch.tensor(in_credit, dtype=torch.float32).unsqueeze(1)


# %%
class Propensity(nn.Module):
    def __init__(self, n_aisles, hidden=10):
        super().__init__()
        self.basket = nn.Linear(n_aisles, hidden)
        self.age = nn.Embedding(3, hidden)
        self.out = nn.Linear(hidden, 1)

    def forward(self, x, group):
        h = self.basket(x) + self.age(group)
        return self.out(torch.relu(h)).sigmoid()


model = Propensity(len(AISLES))
opt = torch.optim.Adam(model.parameters(), lr=0.02)
history = []

# %%
for _ in range(10):
    opt.zero_grad()
    p = model(x, group)
    loss = nn.functional.binary_cross_entropy(p, target)
    loss.backward()
    opt.step()
    history.append(loss.item())

# %%
print("first", history[0], "last", history[-1])
print("mean propensity", p.mean().item())
