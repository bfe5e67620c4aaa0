# %%
# RealNVP with Glow's actnorm and invertible linear mixing, on tabular data
import numpy as np
import torch
import torch.nn as nn
from torch.distributions import MultivariateNormal

dev = "cuda" if torch.cuda.is_available() else "cpu"
D = 6

# %% stand-in
table = np.random.randn(40, D) @ np.random.randn(D, D) * 0.4


# %%
class Coupling(nn.Module):
    def __init__(self, d, hid):
        super().__init__()
        self.st = nn.Sequential(nn.Linear(d // 2, hid), nn.Tanh(), nn.Linear(hid, d))

    def forward(self, x):
        a, b = x.chunk(2, dim=1)
        s, t = self.st(a).chunk(2, dim=1)
        s = torch.tanh(s)
        b = b * s.exp() + t
        return torch.cat([a, b], dim=1), s.sum(dim=1)


class Mix(nn.Module):
    def __init__(self, d):
        super().__init__()
        self.W = nn.Parameter(torch.linalg.qr(torch.randn(d, d))[0])
        self.log_scale = nn.Parameter(torch.zeros(1, d))

    def forward(self, x):
        y = (x * self.log_scale.exp()) @ self.W
        return y, torch.slogdet(self.W)[1] + self.log_scale.sum()


class Flow(nn.Module):
    def __init__(self, d):
        super().__init__()
        self.layers = nn.ModuleList([Mix(d), Coupling(d, 16), Mix(d), Coupling(d, 16)])
        self.register_buffer("loc", torch.zeros(d))
        self.register_buffer("cov", torch.eye(d))

    def forward(self, x):
        logdet = torch.zeros(x.size(0), device=x.device)
        for layer in self.layers:
            x, ld = layer(x)
            logdet = logdet + ld
        prior = MultivariateNormal(self.loc, self.cov)
        return prior.log_prob(x) + logdet


# %%
data = torch.from_numpy(table).float().to(dev)
nf = Flow(D).to(dev)
opt = torch.optim.Adam(nf.parameters(), lr=5e-3)
for epoch in range(3):
    for xb in data.split(10):
        nll = -nf(xb).mean()
        opt.zero_grad()
        nll.backward()
        opt.step()
    print("epoch", epoch, "nll", nll.item())
scores = nf(data).detach().cpu().numpy()
print(np.percentile(scores, 50))
