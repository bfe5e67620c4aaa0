# %%
import numpy as np
import torch
from torch.distributions import MultivariateNormal

n_clusters = 4
use_cuda = torch.cuda.is_available()
device = torch.device("cuda" if use_cuda else "cpu")

# %% stand-in
blobs = np.random.randn(4, 3) * 4
points = blobs[np.arange(100) % 4] + np.random.randn(100, 3) * [1.0, 0.5, 0.8]

# %%
data = torch.from_numpy(points).float().to(device)
n, d = data.shape


def e_step(x, weights, means, covs):
    """Responsibilities (n, k) and the mean log likelihood."""
    chol = torch.linalg.cholesky(covs)
    components = MultivariateNormal(means, scale_tril=chol)
    joint = components.log_prob(x.unsqueeze(1)) + weights.log()
    evidence = torch.logsumexp(joint, dim=1, keepdim=True)
    return (joint - evidence).exp(), evidence.mean()


def m_step(x, resp):
    nk = resp.sum(dim=0)
    means = resp.t() @ x / nk.unsqueeze(1)
    centred = x.unsqueeze(0) - means.unsqueeze(1)
    weighted = centred * resp.t().unsqueeze(2)
    scatter = torch.bmm(weighted.transpose(1, 2), centred)
    covs = scatter / nk.view(-1, 1, 1) + 1e-4 * torch.eye(d, device=device)
    return nk / n, means, covs


# %%
weights = torch.full((n_clusters,), 1 / n_clusters, device=device)
means = data[:n_clusters].clone()
covs = torch.eye(d, device=device).repeat(n_clusters, 1, 1)
previous = -np.inf
for iteration in range(12):
    resp, ll = e_step(data, weights, means, covs)
    weights, means, covs = m_step(data, resp)
    print(f"iteration {iteration}: {ll.item():.4f}")
    if abs(ll.item() - previous) < 1e-3:
        break
    previous = ll.item()

# %%
assignment = resp.argmax(dim=1)
sizes = torch.bincount(assignment, minlength=n_clusters)
volumes = torch.linalg.slogdet(covs).logabsdet
offsets = data - means[assignment]
print("sizes", sizes.cpu().numpy())
print("mean log volume", (weights * volumes).sum().item())
print("inertia", offsets.pow(2).sum().item())
