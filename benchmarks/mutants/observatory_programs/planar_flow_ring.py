# %%
import math

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.distributions import MultivariateNormal

dev = "cuda" if torch.cuda.is_available() else "cpu"
torch.manual_seed(5)

# %% stand-in
def ring_energy(z):
    return 0.5 * ((z.norm(dim=-1) - 2.0) / 0.5) ** 2

# %%
class Planar(nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.u = nn.Parameter(0.1 * torch.randn(dim))
        self.w = nn.Parameter(0.5 * torch.randn(dim))
        self.b = nn.Parameter(torch.zeros(1))

    def forward(self, z):
        wu = torch.dot(self.w, self.u)
        u_hat = self.u + (F.softplus(wu) - 1 - wu) * self.w / self.w.pow(2).sum()
        act = torch.tanh(z @ self.w + self.b)
        psi = torch.outer(1 - act**2, self.w)
        log_det = torch.log(torch.abs(1 + psi @ u_hat) + 1e-8)
        return z + act[:, None] * u_hat, log_det


class Flow(nn.Module):
    def __init__(self, dim, depth):
        super().__init__()
        self.layers = nn.ModuleList([Planar(dim) for _ in range(depth)])
        self.register_buffer("mu0", torch.zeros(dim))
        self.register_buffer("cov0", torch.eye(dim))

    def forward(self, n):
        base = MultivariateNormal(self.mu0, self.cov0)
        z = base.sample((n,))
        log_q = base.log_prob(z)
        for layer in self.layers:
            z, log_det = layer(z)
            log_q = log_q - log_det
        return z, log_q

# %%
flow = Flow(2, 3).to(dev)
opt = torch.optim.RMSprop(flow.parameters(), lr=1e-2)
for i in range(6):
    zk, log_q = flow(48)
    free_energy = (log_q + ring_energy(zk)).mean()
    opt.zero_grad()
    free_energy.backward()
    opt.step()
    print(i, f"{free_energy.item():.4f}")

# %%
with torch.no_grad():
    zk, log_q = flow(100)
log_w = -ring_energy(zk) - log_q
log_Z = torch.logsumexp(log_w, dim=0) - math.log(100)
weights = torch.softmax(log_w, dim=0)
picked = torch.multinomial(weights, 30, replacement=True)
cloud = zk[picked].cpu().numpy()
print("log Z", log_Z.item(), "spread", cloud.std(axis=0))
