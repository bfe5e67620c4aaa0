# %%
import numpy as np
import pandas as pd
import torch
from torch import distributions as D
from torch import nn

K = 3
LAGS = 4

# %% stand-in
rng = np.random.RandomState(15)
gauge = pd.DataFrame({"day": np.arange(64), "flow": rng.gamma(3, 1, 64)})
weather = pd.DataFrame({"day": np.arange(0, 64, 3), "rain": rng.gamma(1, 4, 22)})

# %%
days = gauge.merge(weather, on="day", how="left")
days["rain"] = days["rain"].fillna(0)  # dry days are not reported
days["in_rain"] = np.log1p(days["rain"])
days["in_trend"] = days["flow"].shift(1).rolling(3).mean().bfill()
days["rain_total"] = days["rain"].cumsum()
inputs = days[[c for c in days if c.startswith("in_")]]

recent = [0.0]
while len(recent) < LAGS:  # no history before the first day
    recent.append(0.0)
history = []
for value in gauge["flow"]:
    history.append(torch.tensor(recent[-LAGS:]))
    recent.append(value)

X = torch.cat([torch.tensor(inputs.values, dtype=torch.float32), torch.stack(history)], dim=1)
flow = torch.tensor(gauge["flow"].values, dtype=torch.float32)


# %%
class MDN(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(2 + LAGS, 16), nn.Tanh(), nn.Linear(16, 3 * K))

    def forward(self, x):
        logits, mu, log_sigma = self.body(x).split(K, dim=1)
        sigma = log_sigma.exp().clamp(min=0.05)
        which = D.Categorical(logits=logits)
        return D.MixtureSameFamily(which, D.Normal(mu, sigma))


mdn = MDN()
opt = torch.optim.Adam(mdn.parameters(), lr=0.02)

# %%
size = 16
for epoch in range(3):
    for first in range(0, 64, size):
        xb = X.narrow(0, first, size)
        nll = -mdn(xb).log_prob(flow[first : first + size]).mean()
        opt.zero_grad()
        nll.backward()
        opt.step()
    print(epoch, round(nll.item(), 4))
