"""Full-covariance variational inference for Bayesian logistic regression."""

# %%
import torch
from torch.distributions import Bernoulli, MultivariateNormal, kl_divergence

# %% stand-in
design = torch.randn(47, 4)
signal = design @ torch.tensor([1.0, -2.0, 0.5, 0.0])

# %%
dim, n_draws = 4, 6
response = (signal > 0).float()
prior = MultivariateNormal(torch.zeros(dim), torch.eye(dim))
m = torch.zeros(dim, requires_grad=True)
raw_diag = torch.full((dim,), -1.0, requires_grad=True)
raw_lower = (0.05 * torch.randn(dim, dim)).requires_grad_()


def posterior():
    diagonal = torch.exp(raw_diag)
    factor = torch.tril(raw_lower, -1) + torch.diag(diagonal)
    return MultivariateNormal(m, scale_tril=factor)


def elbo(guide):
    beta = guide.rsample((n_draws,))
    eta = beta @ design.T
    likelihood = Bernoulli(logits=eta)
    expected = likelihood.log_prob(response).sum(-1).mean()
    return expected - kl_divergence(guide, prior)


# %%
svi = torch.optim.Adam([m, raw_diag, raw_lower], lr=0.05)
trace = []
for _ in range(8):
    guide = posterior()
    cost = -elbo(guide)
    svi.zero_grad()
    cost.backward()
    svi.step()
    trace.append(cost.item())
print(trace[0], trace[-1])

# %%
covariance = posterior().covariance_matrix
sd = covariance.diagonal().sqrt()
print((m / sd).detach().numpy().round(3))
