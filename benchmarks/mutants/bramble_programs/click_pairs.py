# %%
import itertools

import numpy as np
import torch
import torch.nn as nn

FIELDS = ["site", "app", "slot", "hour"]
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
rng = np.random.RandomState(5)
log = {name: rng.randint(0, 24, 80) for name in ["site", "app", "slot"]}
log["stamp"] = rng.randint(0, 2000, 80)
log["dwell"] = rng.randn(80)

# %%
hours = log["stamp"]
hour_of_day = hours % 24
log["hour"] = hour_of_day
log["click"] = np.heaviside(log["dwell"], 0)
report = list(FIELDS)
report.append("click")
print({name: float(log[name].mean()) for name in report})

ids = torch.tensor(np.column_stack([log[f] for f in FIELDS]), dtype=torch.long)
clicks = torch.tensor(log["click"], dtype=torch.float32, device=device)


# %%
class PairNet(nn.Module):
    """One inner product for each of the six pairs of the four fields."""

    def __init__(self, dim=5):
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(24, dim) for _ in range(4))
        self.pairs = list(itertools.combinations(range(4), 2))
        self.top = nn.Sequential(nn.Linear(6, 1), nn.Sigmoid())

    def forward(self, x):
        weight = self.top[0].weight
        x = x.to(weight.device)
        e = [self.tables[i](column) for i, column in enumerate(x.unbind(1))]
        dots = [(e[i] * e[j]).sum(1) for i, j in self.pairs]
        crossed = torch.column_stack(dots)
        return self.top(crossed)[:, 0]


net = PairNet().to(device)
opt = torch.optim.Adagrad(net.parameters(), lr=0.1)
loss_fn = nn.BCELoss()

# %%
for epoch in range(8):
    opt.zero_grad()
    loss = loss_fn(net(ids), clicks)
    loss.backward()
    opt.step()
    print("epoch", epoch, "logloss", round(loss.item(), 4))

# %%
print("predicted click rate", net(ids).mean().item())
