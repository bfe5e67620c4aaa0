"""Train a small GAN, then search its latent space for a given signal."""

# %%
import torch
from torch import nn

# %% stand-in
signals = torch.sin(torch.rand(44, 1) * torch.arange(18.0))

# %%
G = nn.Sequential(nn.Linear(5, 27), nn.ReLU(), nn.Linear(27, 18), nn.Tanh())
D = nn.Sequential(nn.Linear(18, 13), nn.LeakyReLU(0.2), nn.Linear(13, 1))
bce = nn.BCEWithLogitsLoss()
g_opt = torch.optim.Adam(G.parameters(), lr=2e-3)
d_opt = torch.optim.Adam(D.parameters(), lr=2e-3)

# %%
for real in signals.split(16):
    valid = torch.ones(real.size(0), 1)
    forged = G(torch.randn(real.size(0), 5))

    g_opt.zero_grad()
    g_loss = bce(D(forged), valid)
    g_loss.backward()
    g_opt.step()

    d_opt.zero_grad()
    real_loss = bce(D(real), valid)
    fake_loss = bce(D(forged.detach()), torch.zeros_like(valid))
    d_loss = real_loss + fake_loss
    d_loss.backward()
    d_opt.step()
    print(g_loss.item(), d_loss.item())

# %%
G.requires_grad_(False)
wanted = signals[:3]
latent = torch.randn(3, 5, requires_grad=True)
search = torch.optim.Adam([latent], lr=0.1)
for _ in range(5):
    search.zero_grad()
    guess = G(latent)
    distance = (guess - wanted).abs().mean()
    distance.backward()
    search.step()
    latent.data.clamp_(-2, 2)
print(distance.item(), latent.detach().numpy().max())
