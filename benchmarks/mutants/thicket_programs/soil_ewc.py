# %%
import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from sklearn.impute import SimpleImputer
from torch import nn

# %% stand-in
rng = np.random.default_rng(19)
columns = ["clay", "sand", "ph", "nitrogen"]
surveys = {str(n): pd.DataFrame(rng.random((20, 4)), columns=columns) for n in (8, 9, 10)}
surveys["10"]["nitrogen"] = np.nan
moisture = {name: torch.rand(20) for name in surveys}
start = rng.normal(size=(10, 4)) * 0.3

# %%
BANDS = 4


def prepare(name):
    imputer = SimpleImputer(strategy="mean", keep_empty_features=True)
    x = torch.tensor(imputer.fit_transform(surveys[name])).float()
    band = (moisture[name] * BANDS).floor().long()
    return x, band


class Soil(nn.Module):
    def __init__(self):
        super().__init__()
        self.trunk = nn.Linear(4, 10)
        self.heads = nn.ModuleDict({name: nn.Linear(10, BANDS) for name in surveys})

    def forward(self, x, name):
        return self.heads[name](torch.tanh(self.trunk(x)))


soil = Soil()
soil.trunk.weight.data.copy_(torch.as_tensor(start))
opt = torch.optim.SGD(soil.parameters(), lr=0.2)
named = dict(soil.named_parameters())
shared = named["trunk.weight"]
anchors = []

# one pass through every head, so that each has a gradient to report
sum(soil(torch.ones(1, 4), name).sum() for name in surveys).backward()

# %%
for name in surveys:
    x, band = prepare(name)
    for _ in range(4):
        opt.zero_grad(set_to_none=False)
        loss = F.cross_entropy(soil(x, name), band)
        for fisher, old in anchors:
            loss = loss + (fisher * (shared - old) ** 2).sum()
        loss.backward()
        opt.step()
    size = torch.nn.utils.get_total_norm([p.grad for p in soil.parameters()])
    (slope,) = torch.autograd.grad(F.cross_entropy(soil(x, name), band), shared)
    anchors.append((slope**2, shared.detach().clone()))
    print("survey", name, "loss", loss.item(), "gradient", size.item())
