# %%
import numpy as np
import pandas as pd
import torch
from torch import nn

# %% stand-in
r = np.random.default_rng(5)
ratings = pd.DataFrame(
    {
        "userId": np.arange(120) % 17 + 1,
        "movieId": r.integers(100, 125, 120),
        "rating": r.integers(1, 11, 120) / 2,
    }
)

# %%
ratings["item"] = pd.factorize(ratings["movieId"])[0]
n_users = int(ratings["userId"].max()) + 1
n_items = ratings["item"].nunique()
users = torch.LongTensor(ratings["userId"].to_numpy().copy())
items = torch.LongTensor(ratings["item"].to_numpy().copy())
stars = torch.tensor(ratings["rating"].values, dtype=torch.float32)


# %%
class DotBias(nn.Module):
    def __init__(self, n_users, n_items, k=6):
        super().__init__()
        self.u = nn.Embedding(n_users, k)
        self.m = nn.Embedding(n_items, k)
        self.m_bias = nn.Embedding(n_items, 1)
        with torch.no_grad():
            self.m_bias.weight.zero_()

    def forward(self, user, item):
        dot = (self.u(user) * self.m(item)).sum(dim=1)
        raw = dot + self.m_bias(item).squeeze(1)
        return 5.5 * torch.sigmoid(raw)


learner = DotBias(n_users, n_items)
loss_func = nn.MSELoss()

# %%
lr = 0.5
for epoch in range(3):
    for b in torch.randperm(len(stars)).split(32):
        loss = loss_func(learner(users[b], items[b]), stars[b])
        loss.backward()
        with torch.no_grad():
            for p in learner.parameters():
                p -= lr * p.grad
                p.grad.zero_()
    print(epoch, loss.item())

# %%
# what should user 3 watch?
everything = torch.arange(n_items)
who = torch.full((n_items,), 3)
predicted = learner(who, everything).detach()
seen = torch.zeros(n_items, dtype=torch.bool)
seen[items[users == 3]] = True
predicted[seen] = 0
top = torch.topk(predicted, 4).indices
print(top.tolist(), predicted[top].numpy())
