# %%
import torch
from torch import nn
from torch.distributions import MultivariateNormal
from torch.nn import functional as F

dev = torch.device("cuda:0" if torch.cuda.is_available() else "cpu")


# %%
def ring_energy(z):
    """Minus the log density of the first target in Rezende and Mohamed."""
    radius = torch.linalg.norm(z, dim=1)
    z1 = z[:, 0]
    lobes = torch.stack([-0.5 * ((z1 - 2) / 0.6) ** 2, -0.5 * ((z1 + 2) / 0.6) ** 2], dim=1)
    return 0.5 * ((radius - 2) / 0.4) ** 2 - torch.logsumexp(lobes, dim=1)


class Planar(nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.w = nn.Parameter(0.3 * torch.randn(dim))
        self.u = nn.Parameter(0.3 * torch.randn(dim))
        self.b = nn.Parameter(torch.zeros(1))

    def forward(self, z):
        wu = torch.dot(self.w, self.u)
        u_hat = self.u + (F.softplus(wu) - 1 - wu) * self.w / self.w.pow(2).sum()
        h = torch.tanh(z @ self.w + self.b)
        psi = (1 - h**2).unsqueeze(1) * self.w
        log_det = torch.log((1 + psi @ u_hat).abs() + 1e-8)
        z = z + torch.outer(h, u_hat)
        return z, log_det


class Flow(nn.Module):
    def __init__(self, dim, depth):
        super().__init__()
        self.layers = nn.ModuleList([Planar(dim) for _ in range(depth)])

    def forward(self, z):
        total = torch.zeros(z.shape[0], device=z.device)
        for layer in self.layers:
            z, log_det = layer(z)
            total = total + log_det
        return z, total


# %%
flow = Flow(2, 4).to(dev)
base = MultivariateNormal(torch.zeros(2, device=dev), torch.eye(2, device=dev))
optim = torch.optim.RMSprop(flow.parameters(), lr=0.01)
for it in range(25):
    z0 = base.sample((48,))
    zk, log_jac = flow(z0)
    log_q = base.log_prob(z0) - log_jac
    free_energy = (log_q + ring_energy(zk)).mean()
    optim.zero_grad()
    free_energy.backward()
    optim.step()
    if it % 8 == 0:
        print(it, free_energy.item())

# %%
samples, _ = flow(base.sample((200,)))
cloud = samples.detach().cpu().numpy()
print("mean", cloud.mean(0), "spread", cloud.std(0))
print("cov", torch.cov(samples.T).tolist())
