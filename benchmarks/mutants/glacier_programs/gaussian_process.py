"""Exact GP regression: marginal likelihood through a Cholesky factor."""

# %%
import math

import numpy as np
import torch

# %% stand-in
sites = np.random.rand(25, 3)
heights = np.sin(4 * sites[:, 0]) + 0.1 * np.random.randn(25)

# %%
X = torch.from_numpy(sites)
y = torch.from_numpy(heights).unsqueeze(1)
log_ell = torch.zeros(3, dtype=torch.float64, requires_grad=True)
log_noise = torch.tensor(-2.0, dtype=torch.float64, requires_grad=True)


def rbf(a, b):
    diff = (a[:, None, :] - b[None, :, :]) / log_ell.exp()
    sq = diff.pow(2).sum(-1)
    return torch.exp(-0.5 * sq)


def factorise():
    noise = log_noise.exp()
    K = rbf(X, X) + noise * torch.eye(X.shape[0], dtype=torch.float64)
    return torch.linalg.cholesky(K)


# %%
hyper = torch.optim.Adam([log_ell, log_noise], lr=0.1)
for i in range(6):
    L = factorise()
    alpha = torch.cholesky_solve(y, L)
    quad = (y.T @ alpha).squeeze()
    logdet = 2 * torch.log(torch.diagonal(L)).sum()
    nlml = 0.5 * (quad + logdet + len(X) * math.log(2 * math.pi))
    hyper.zero_grad()
    nlml.backward()
    hyper.step()
    print(i, nlml.item())

# %%
X_star = torch.rand(8, 3, dtype=torch.float64)
with torch.no_grad():
    L = factorise()
    K_star = rbf(X, X_star)
    mean = K_star.T @ torch.linalg.solve(L @ L.T, y)
    V = torch.linalg.solve_triangular(L, K_star, upper=False)
    cov = rbf(X_star, X_star) - V.T @ V
upper = mean.squeeze(1) + 2 * cov.diagonal().sqrt()
print(upper.numpy().round(3))
