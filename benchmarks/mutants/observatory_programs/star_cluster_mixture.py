# %%
import numpy as np
import pandas as pd
import torch
import torch.distributions as D
from torch import nn

torch.manual_seed(3)
N_CLUSTERS = 4

# %% stand-in
rng = np.random.default_rng(3)
centres = rng.normal(0, 3, (4, 3))
rows = centres[rng.integers(0, 4, 150)] + rng.normal(0, 0.6, (150, 3))
gaia = pd.DataFrame(rows, columns=["pmra", "pmdec", "parallax"])

# %%
stars = torch.tensor(gaia[["pmra", "pmdec", "parallax"]].values, dtype=torch.float32)
stars = (stars - stars.mean(dim=0)) / stars.std(dim=0)
n_stars, n_dims = stars.shape
seeds = stars[torch.randperm(n_stars)[:N_CLUSTERS]]


class Mixture(nn.Module):
    def __init__(self, init_means):
        super().__init__()
        k, d = init_means.shape
        self.weight_logits = nn.Parameter(torch.zeros(k))
        self.means = nn.Parameter(init_means.clone())
        self.log_sigma = nn.Parameter(torch.zeros(k, d))

    def forward(self):
        mix = D.Categorical(logits=self.weight_logits)
        sigma = self.log_sigma.exp()
        comp = D.Independent(D.Normal(self.means, sigma), 1)
        return D.MixtureSameFamily(mix, comp)


model = Mixture(seeds)
opt = torch.optim.Adam(model.parameters(), lr=0.05)

# %%
history = []
for it in range(12):
    opt.zero_grad()
    gmm = model()
    nll = -gmm.log_prob(stars).mean()
    nll.backward()
    opt.step()
    history.append(nll.item())
print("NLL per star:", np.round(np.array(history), 3))

# %%
# membership probabilities
with torch.no_grad():
    gmm = model()
    per_cluster = gmm.component_distribution.log_prob(stars.unsqueeze(1))
    joint = per_cluster + torch.log_softmax(model.weight_logits, dim=0)
    evidence = torch.logsumexp(joint, dim=1, keepdim=True)
    membership = (joint - evidence).exp()
    labels = membership.argmax(dim=1)
    mock = gmm.sample((200,))
print(torch.bincount(labels, minlength=N_CLUSTERS))
print("covariance mismatch", torch.linalg.norm(torch.cov(mock.T) - torch.cov(stars.T)).item())
