# %%
import functools
import io

import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.distributions import Binomial, Normal

# %% stand-in
rng = np.random.default_rng(9)
sheet = pd.DataFrame({"farm": [*rng.integers(0, 4, 39), 4], "water": rng.normal(size=40)})
sheet["sprouted"] = rng.binomial(20, 0.6, 40)
sheet.loc[[3, 17], "sprouted"] = 99
report = sheet.to_csv(index=False)

# %%
SOWN = 20
# 99 stands for "tray lost"
trays = pd.read_csv(io.StringIO(report), na_values=[99])
trays = trays[trays.sprouted.notna()]
farm = torch.tensor(trays.farm.values)
water = torch.tensor(trays.water.values).float()
sprouted = torch.tensor(trays.sprouted.values).float()


def spread_of(f):
    rates = sprouted[farm == f] / SOWN
    return rates.std(dim=0, correction=0)


prior_scale = torch.stack([spread_of(f) for f in range(5)]) + 0.5
prior = Normal(torch.zeros(5), prior_scale)


# %%
class Germination(nn.Module):
    def __init__(self):
        super().__init__()
        self.raw = nn.Parameter(torch.zeros(5))
        self.log_tau = nn.Parameter(torch.zeros(()))
        self.slope = nn.Parameter(torch.zeros(()))

    @property
    def effects(self):
        return self.raw * self.log_tau.exp()

    def forward(self, farm, water):
        logits = self.effects[farm] + self.slope * water
        return Binomial(logits=logits, total_count=SOWN)


fit = Germination()
show = functools.partial(print, sep=" | ")
opt = torch.optim.Adam(fit.parameters(), lr=0.1)

# %%
for i in range(12):
    opt.zero_grad()
    nll = -fit(farm, water).log_prob(sprouted).sum() - prior.log_prob(fit.effects).sum()
    nll.backward()
    opt.step()
    show(i, nll.item())
