# %%
import numpy as np
import pandas as pd
import torch
import torch.distributions as td
import torch.nn as nn

REGIMES = 3

# %% stand-in
rng = np.random.default_rng(9)
moves = rng.normal(0, 0.01, (31, 4)) * np.repeat([1.0, 2.5], [16, 15])[:, None]
prices = pd.DataFrame(100 * np.exp(moves.cumsum(0)), columns=["bonds", "gold", "oil", "tech"])

# %%
pct = prices.pct_change().dropna() * 100
rets = torch.tensor(pct.values, dtype=torch.float32)
n_days, n_assets = rets.shape


class RegimeModel(nn.Module):
    def __init__(self, k, d):
        super().__init__()
        self.trans = nn.Parameter(2.0 * torch.eye(k))
        self.drift = nn.Parameter(torch.zeros(k, d))
        self.loadings = nn.Parameter(0.5 * torch.randn(k, d, 2))
        self.log_idio = nn.Parameter(0.3 * torch.randn(k, d))

    def covariances(self):
        common = self.loadings @ self.loadings.transpose(-1, -2)
        return common + torch.diag_embed(self.log_idio.exp())

    def forward(self, r):
        emission = td.MultivariateNormal(self.drift, covariance_matrix=self.covariances())
        log_b = emission.log_prob(r.unsqueeze(1))
        log_A = torch.log_softmax(self.trans, dim=1)
        log_alpha = log_b[0] - np.log(REGIMES)
        for day in range(1, len(r)):
            log_alpha = torch.logsumexp(log_alpha[:, None] + log_A, dim=0) + log_b[day]
        return torch.logsumexp(log_alpha, dim=0), torch.softmax(log_alpha, dim=0)

# %%
hmm = RegimeModel(REGIMES, n_assets)
opt = torch.optim.Adam(hmm.parameters(), lr=0.05)
for step in range(5):
    loglik, today = hmm(rets)
    loss = -loglik / n_days
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(step, round(loss.item(), 4))

# %%
# minimum-variance portfolio and its value at risk
with torch.no_grad():
    sigma = torch.einsum("k,kij->ij", today, hmm.covariances())
raw = torch.linalg.solve(sigma, torch.ones(n_assets))
holdings = raw / raw.sum()
root = torch.linalg.cholesky(sigma)
shocks = td.StudentT(5.0).sample((300, n_assets))
pnl = shocks @ root.T @ holdings
print(pd.Series(holdings.numpy(), index=prices.columns).round(3))
print("VaR 95%", -torch.quantile(pnl, 0.05).item())
