# %%
import torch
from torch import distributions as dist

EPS, LEAPS, DRAWS = 0.03, 4, 30

# %% stand-in
covariates = 0.6 * torch.randn(45, 3)
claims = torch.poisson(torch.exp(0.4 + covariates @ torch.tensor([0.8, -0.5, 0.0]))).long()

# %%
X = torch.cat([torch.ones(len(covariates), 1), covariates], dim=1)
y = claims.float()
d = X.shape[1]
prior = dist.MultivariateNormal(torch.zeros(d), 4 * torch.eye(d))


def potential(beta):
    rate = torch.exp(X @ beta)
    log_lik = dist.Poisson(rate).log_prob(y).sum()
    return -log_lik - prior.log_prob(beta)


def grad_potential(beta):
    beta = beta.detach().requires_grad_(True)
    U = potential(beta)
    return torch.autograd.grad(U, beta)[0]


def hmc_step(q0):
    p0 = torch.randn_like(q0)
    q, p = q0.clone(), p0.clone()
    for _ in range(LEAPS):
        p = p - 0.5 * EPS * grad_potential(q)
        q = q + EPS * p
        p = p - 0.5 * EPS * grad_potential(q)
    log_ratio = potential(q0) - potential(q) + 0.5 * (p0.dot(p0) - p.dot(p))
    if torch.rand(()).log() < log_ratio:
        return q, True
    return q0, False


# %%
q = torch.zeros(d)
chain, accepted = [], 0
for _ in range(DRAWS):
    q, ok = hmc_step(q)
    chain.append(q)
    accepted += ok
samples = torch.stack(chain)[10:]
post_mean = samples.mean(dim=0)
print("acceptance", accepted / DRAWS, "mean", post_mean.numpy().round(3))

# %%
curvature = torch.autograd.functional.hessian(potential, post_mean)
laplace = dist.MultivariateNormal(post_mean, precision_matrix=curvature)
print("Laplace sd", laplace.stddev.numpy().round(3))
rates = torch.exp(samples @ X.T)
pointwise = dist.Poisson(rates).log_prob(y)
print("p_waic", pointwise.var(dim=0).sum().item())
