# %%
"""DDPM (Ho et al. 2020) with a two-level U-Net."""

import math

import torch
import torch.nn.functional as F
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"
T = 20
betas = torch.linspace(1e-4, 0.2, T, device=device)
alphas = 1.0 - betas
alpha_bar = torch.cumprod(alphas, dim=0)

# %% stand-in
images = torch.rand(6, 3, 12, 20) * 2 - 1


# %%
def time_embedding(t, dim):
    half = dim // 2
    freqs = torch.exp(-math.log(10000) * torch.arange(half, device=t.device) / half)
    args = t[:, None] * freqs[None, :]
    return torch.cat([args.sin(), args.cos()], dim=-1)


class UNet(nn.Module):
    def __init__(self, channels=3, width=8, time_dim=14):
        super().__init__()
        self.time_dim = time_dim
        self.time = nn.Linear(time_dim, width * 2)
        self.stem = nn.Conv2d(channels, width, 3, padding=1)
        self.down = nn.Conv2d(width, width * 2, 4, stride=2, padding=1)
        self.norm = nn.GroupNorm(4, width * 2)
        self.up = nn.ConvTranspose2d(width * 2, width, 4, stride=2, padding=1)
        self.out = nn.Conv2d(width * 2, channels, 3, padding=1)

    def forward(self, x, t):
        emb = self.time(time_embedding(t, self.time_dim))
        skip = F.silu(self.stem(x))
        h = self.down(skip)
        h = h + emb[:, :, None, None]
        h = self.up(F.silu(self.norm(h)))
        h = torch.cat([h, skip], dim=1)
        return self.out(h)


def q_sample(x0, t, noise):
    a = alpha_bar[t].view(-1, 1, 1, 1)
    return a.sqrt() * x0 + (1 - a).sqrt() * noise


# %%
model = UNet().to(device)
opt = torch.optim.Adam(model.parameters(), lr=2e-3)
for step in range(4):
    x0 = images.to(device)
    t = torch.randint(0, T, (x0.shape[0],), device=device)
    noise = torch.randn_like(x0)
    loss = F.mse_loss(model(q_sample(x0, t, noise), t), noise)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(step, loss.item())

# %%
with torch.no_grad():
    x = torch.randn(2, 3, 12, 20, device=device)
    for i in reversed(range(T)):
        t = torch.full((2,), i, device=device)
        eps = model(x, t)
        x = (x - betas[i] / (1 - alpha_bar[i]).sqrt() * eps) / alphas[i].sqrt()
print(x.cpu().numpy().std())
