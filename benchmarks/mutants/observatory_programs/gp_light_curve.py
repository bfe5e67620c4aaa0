# %%
import math

import numpy as np
import torch

torch.manual_seed(1)

# %% stand-in
gen = np.random.default_rng(1)
mjd = np.sort(gen.uniform(0, 10, 45))
flux = np.sin(1.3 * mjd) + 0.1 * gen.normal(size=45)
flux_err = np.full(45, 0.1)

# %%
t = torch.from_numpy(mjd).unsqueeze(-1)
f = torch.from_numpy(flux).unsqueeze(-1)
err = torch.from_numpy(flux_err)
n = t.shape[0]

log_ell = torch.tensor(0.3, dtype=torch.float64, requires_grad=True)
log_amp = torch.tensor(-0.2, dtype=torch.float64, requires_grad=True)


def rbf(a, b):
    sq = (a - b.T) ** 2
    return torch.exp(log_amp) * torch.exp(-0.5 * sq / torch.exp(log_ell) ** 2)


def factorise():
    K = rbf(t, t) + torch.diag(err**2)
    L = torch.linalg.cholesky(K)
    alpha = torch.cholesky_solve(f, L)
    return L, alpha

# %%
# Rasmussen & Williams, algorithm 2.1
opt = torch.optim.Adam([log_ell, log_amp], lr=0.05)
for k in range(10):
    opt.zero_grad()
    L, alpha = factorise()
    fit = 0.5 * (f.T @ alpha).squeeze()
    nlml = fit + torch.log(torch.diagonal(L)).sum() + 0.5 * n * math.log(2 * math.pi)
    nlml.backward()
    opt.step()
print("nlml %.3f  ell %.3f" % (nlml.item(), log_ell.exp().item()))

# %%
t_new = torch.linspace(0, 11, 60, dtype=torch.float64).unsqueeze(-1)
with torch.no_grad():
    L, alpha = factorise()
    K_s = rbf(t, t_new)
    mu = (K_s.T @ alpha).squeeze(-1)
    v = torch.linalg.solve_triangular(L, K_s, upper=False)
    cov = rbf(t_new, t_new) - v.T @ v
    cov = cov + 1e-6 * torch.eye(len(t_new))

# %%
posterior = torch.distributions.MultivariateNormal(mu, covariance_matrix=cov)
curves = posterior.sample((8,))
peak_times = t_new[curves.argmax(dim=1), 0]
print("peak", peak_times.mean().item(), "+/-", peak_times.std().item())
print("largest sd", cov.diagonal().sqrt().max().item())
