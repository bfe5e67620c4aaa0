# %%
import math

import torch
from torch import nn

STEPS = 15

# %% stand-in
angle = torch.rand(50) * 2 * math.pi
ring = torch.stack([angle.cos(), angle.sin()], dim=1)

# %%
betas = torch.linspace(1e-3, 0.2, STEPS)
alphas = 1 - betas
alpha_bar = torch.cumprod(alphas, dim=0)


def time_features(t, dim=8):
    freqs = torch.exp(-torch.arange(dim // 2) * math.log(100) / dim)
    phase = t[:, None] * freqs[None, :]
    return torch.cat([phase.sin(), phase.cos()], dim=-1)


def q_sample(x0, t, noise):
    a = alpha_bar[t].view(-1, 1)
    return a.sqrt() * x0 + (1 - a).sqrt() * noise


class Denoiser(nn.Module):
    def __init__(self, width=26):
        super().__init__()
        self.inp = nn.Linear(2, width)
        self.time = nn.Linear(8, width)
        self.out = nn.Sequential(nn.SiLU(), nn.Linear(width, 2))

    def forward(self, x, t):
        h = self.inp(x) + self.time(time_features(t))
        return self.out(h)


# %%
eps_model = Denoiser()
opt = torch.optim.Adam(eps_model.parameters(), lr=1e-2)
for it in range(8):
    t = torch.randint(0, STEPS, (ring.shape[0],))
    noise = torch.randn_like(ring)
    guess = eps_model(q_sample(ring, t, noise), t)
    loss = ((guess - noise) ** 2).mean()
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(it, loss.item())

# %%
x = torch.randn(11, 2)
with torch.no_grad():
    for i in reversed(range(STEPS)):
        now = torch.full((len(x),), i)
        drift = betas[i] / torch.sqrt(1 - alpha_bar[i]) * eps_model(x, now)
        x = (x - drift) / alphas[i].sqrt()
print("radius", x.norm(dim=1).numpy().mean())
