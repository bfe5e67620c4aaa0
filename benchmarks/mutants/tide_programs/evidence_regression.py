# %%
# Bishop 3.3 to 3.5: Bayesian linear regression, tuned by the evidence
import numpy as np
import torch
from torch.distributions import MultivariateNormal

N, M = 35, 8

# %% stand-in
x_obs = np.sort(np.random.rand(N))
t_obs = np.sin(2 * np.pi * x_obs) + 0.2 * np.random.randn(N)

# %%
x = torch.from_numpy(x_obs)
t = torch.from_numpy(t_obs)
centres = torch.linspace(0, 1, M - 1, dtype=torch.float64)


def design(x):
    bumps = torch.exp(-0.5 * ((x[:, None] - centres) / 0.15) ** 2)
    ones = torch.ones(len(x), 1, dtype=x.dtype)
    return torch.cat([ones, bumps], dim=1)


def posterior(Phi, t, alpha, beta):
    prior_precision = alpha * torch.eye(Phi.shape[1], dtype=Phi.dtype)
    A = prior_precision + beta * Phi.T @ Phi
    S = torch.linalg.inv(A)
    m = beta * S @ Phi.T @ t
    return m, S


Phi = design(x)

# %%
alpha, beta = 1.0, 5.0
gram = Phi.T @ Phi
spectrum = torch.linalg.eigvalsh(gram)
for _ in range(8):
    m, S = posterior(Phi, t, alpha, beta)
    lam = beta * spectrum
    gamma = (lam / (alpha + lam)).sum()
    residual = t - Phi @ m
    alpha = (gamma / torch.dot(m, m)).item()
    beta = ((N - gamma) / residual.pow(2).sum()).item()
print(f"alpha {alpha:.4f} beta {beta:.4f} effective parameters {gamma:.3f}")

# %%
x_new = torch.linspace(0, 1, 11, dtype=torch.float64)
Phi_new = design(x_new)
mean = Phi_new @ m
cov = Phi_new @ S @ Phi_new.T
var = torch.diagonal(cov) + 1 / beta
upper = mean + 2 * torch.sqrt(var)
print(upper.numpy().round(3))
weights = MultivariateNormal(m, covariance_matrix=S).sample((6,))
curves = Phi_new @ weights.T
print((curves.mean(1) - mean).abs().max().item())
