# %%
import torch
import torch.nn.functional as F
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler
from torch import distributions as dist

torch.manual_seed(0)

# %% stand-in
from sklearn.datasets import make_classification

features, outcome = make_classification(n_samples=90, n_features=6, random_state=1)

# %%
scaled = StandardScaler().fit_transform(features)
X = torch.from_numpy(scaled).float()
X = torch.cat([torch.ones(len(X), 1), X], dim=1)
y = torch.from_numpy(outcome).float()
X_train, X_test = X[:70], X[70:]
y_train = y[:70]
p = X.shape[1]

prior = dist.MultivariateNormal(torch.zeros(p), covariance_matrix=4.0 * torch.eye(p))
q_loc = torch.zeros(p, requires_grad=True)
q_raw = torch.zeros(p, p, requires_grad=True)

# %%
def guide():
    """Full-rank Gaussian, parameterised by its Cholesky factor."""
    diagonal = F.softplus(torch.diagonal(q_raw))
    L = torch.tril(q_raw, diagonal=-1) + torch.diag(diagonal)
    return dist.MultivariateNormal(q_loc, scale_tril=L)


def elbo(X, y, particles=5):
    q = guide()
    beta = q.rsample((particles,))
    eta = beta @ X.T
    log_lik = dist.Bernoulli(logits=eta).log_prob(y).sum(-1)
    return log_lik.mean() - dist.kl_divergence(q, prior)

# %%
adam = torch.optim.Adam([q_loc, q_raw], lr=0.08)
for step in range(15):
    adam.zero_grad()
    objective = -elbo(X_train, y_train)
    objective.backward()
    adam.step()
    if step % 5 == 0:
        print(step, round(objective.item(), 3))

# %%
posterior = guide()
draws = posterior.sample((40,))
risk = torch.sigmoid(X_test @ draws.T)
band = torch.quantile(risk, torch.tensor([0.05, 0.95]), dim=1)
print("mean width of the interval", (band[1] - band[0]).mean().item())
print("AUC", roc_auc_score(outcome[70:], risk.mean(dim=1).numpy()))
print("posterior sd", posterior.stddev.detach().numpy().round(2))
