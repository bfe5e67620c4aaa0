# %%
import numpy as np
import pandas as pd
import torch
from sklearn.cluster import KMeans
from torch import nn

HIDE_FRAC = 0.2

# %% stand-in
rng = np.random.RandomState(6)
lab_a = pd.DataFrame(rng.poisson(2, (30, 9)), columns=[f"g{i}" for i in range(9)])
lab_b = pd.DataFrame(rng.poisson(2, (20, 9)), columns=[f"g{i}" for i in range(3, 12)])
lab_b = lab_b.astype(float)
lab_b.iloc[3, 1] = lab_b.iloc[8, 4] = np.nan

# %%
genes = sorted(set(lab_a.columns) & set(lab_b.columns))
table = pd.concat([lab_a, lab_b])[genes].to_numpy(dtype="float32")
complete = np.isfinite(table).all(axis=1)
counts = torch.from_numpy(table[complete])
n_cells = int(complete.sum())
logged = torch.log1p(counts)

# %%
# distances to three prototypes serve as covariates
km = KMeans(3, n_init=1, random_state=0).fit(logged.nan_to_num().numpy())
covariates = torch.tensor(km.transform(logged.nan_to_num().numpy()), dtype=torch.float32)


# %%
class Denoiser(nn.Module):
    def __init__(self):
        super().__init__()
        self.enc = nn.Linear(len(genes) + 3, 4)
        self.dec = nn.Linear(4, len(genes))
        self.depth = nn.Parameter(torch.zeros(n_cells, 1))

    def forward(self, x, cov):
        z = torch.tanh(self.enc(torch.cat([x, cov], dim=1)))
        return torch.distributions.Poisson((self.dec(z) + self.depth).exp())


model = Denoiser()
optimiser = torch.optim.Adam(model.parameters(), lr=0.03)
shown = torch.full_like(logged, 1 - HIDE_FRAC)

# %%
for step in range(10):
    keep = torch.bernoulli(shown).bool()
    corrupted = logged * keep
    nll = -model(corrupted, covariates).log_prob(counts).mean()
    optimiser.zero_grad()
    nll.backward()
    optimiser.step()
    print(step, round(nll.item(), 4))

# %%
print("depth range", model.depth.min().item(), model.depth.max().item())
print("cells", n_cells, "genes", len(genes))
