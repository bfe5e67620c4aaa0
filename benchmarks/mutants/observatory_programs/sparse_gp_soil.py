# %%
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.distributions import MultivariateNormal, Normal, kl_divergence

JITTER = 1e-3
M = 9  # inducing points

# %% stand-in
sites = torch.rand(64, 2) * 4
moisture = torch.sin(sites[:, 0]) * torch.cos(sites[:, 1]) + 0.1 * torch.randn(64)

# %%
class SVGP(nn.Module):
    def __init__(self, inducing):
        super().__init__()
        m, d = inducing.shape
        self.Z = nn.Parameter(inducing.clone())
        self.raw_lengthscale = nn.Parameter(torch.zeros(d))
        self.raw_noise = nn.Parameter(torch.tensor(-1.0))
        self.q_mu = nn.Parameter(torch.zeros(m))
        self.q_sqrt = nn.Parameter(torch.eye(m))

    def kernel(self, x1, x2):
        ls = F.softplus(self.raw_lengthscale)
        diff = (x1[:, None, :] - x2[None, :, :]) / ls
        return torch.exp(-0.5 * diff.pow(2).sum(-1))

    def forward(self, x):
        Kzz = self.kernel(self.Z, self.Z) + JITTER * torch.eye(M)
        Lz = torch.linalg.cholesky(Kzz)
        Kzx = self.kernel(self.Z, x)
        proj = torch.linalg.solve_triangular(Lz, Kzx, upper=False)
        S_half = torch.tril(self.q_sqrt)
        mean = proj.T @ self.q_mu
        var = 1.0 - proj.pow(2).sum(0) + (S_half.T @ proj).pow(2).sum(0)
        return Normal(mean, var.sqrt())

    def kl(self):
        q = MultivariateNormal(self.q_mu, scale_tril=torch.tril(self.q_sqrt))
        p = MultivariateNormal(torch.zeros(M), torch.eye(M))
        return kl_divergence(q, p)

# %%
gp = SVGP(sites[:M])
optimizer = torch.optim.Adam(gp.parameters(), lr=0.03)
for step in range(8):
    batch = torch.randperm(len(sites))[:20]
    f_samples = gp(sites[batch]).rsample((6,))
    noise = F.softplus(gp.raw_noise)
    ell = Normal(f_samples, noise).log_prob(moisture[batch]).mean()
    loss = gp.kl() / len(sites) - ell
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(step, loss.item())

# %%
gx, gy = torch.meshgrid(torch.linspace(0, 4, 7), torch.linspace(0, 4, 5), indexing="ij")
grid = torch.stack([gx, gy], dim=-1).reshape(-1, 2)
with torch.no_grad():
    field = gp(grid)
print("driest row", field.mean.reshape(7, 5).mean(dim=1).min().item())
print("next site", grid[field.stddev.argmax()].tolist())
