"""WGAN-GP on small blob images."""

# %%
import torch
from torch import autograd, nn, optim

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
images = torch.tanh(torch.randn(50, 1, 8, 8))

# %%
nz, lambda_gp = 12, 10
netG = nn.Sequential(
    nn.Linear(nz, 40), nn.ReLU(), nn.Linear(40, 64), nn.Tanh(), nn.Unflatten(1, (1, 8, 8))
).to(device)
netD = nn.Sequential(
    nn.Conv2d(1, 6, 3, 2, 1), nn.LeakyReLU(0.2), nn.Flatten(), nn.Linear(96, 1)
).to(device)
optD = optim.Adam(netD.parameters(), lr=1e-3, betas=(0.5, 0.9))
optG = optim.Adam(netG.parameters(), lr=1e-3, betas=(0.5, 0.9))


def calc_gradient_penalty(critic, real, fake):
    alpha = torch.rand(real.size(0), 1, 1, 1, device=device)
    mixed = alpha * real + (1 - alpha) * fake
    mixed.requires_grad_(True)
    scores = critic(mixed)
    gradients = autograd.grad(scores, mixed, torch.ones_like(scores), create_graph=True)[0]
    gradients = gradients.view(real.size(0), -1)
    return ((gradients.norm(2, dim=1) - 1) ** 2).mean()


# %%
for batch in images.split(14):
    real = batch.to(device)
    noise = torch.randn(real.size(0), nz, device=device)
    fake = netG(noise)

    optD.zero_grad()
    d_fake = netD(fake.detach()).mean()
    d_real = netD(real).mean()
    gp = calc_gradient_penalty(netD, real, fake.detach())
    errD = d_fake - d_real + lambda_gp * gp
    errD.backward()
    optD.step()

    optG.zero_grad()
    errG = -netD(fake).mean()
    errG.backward()
    optG.step()
    print(f"D {errD.item():.4f} G {errG.item():.4f}")

# %%
with torch.no_grad():
    samples = netG(torch.randn(5, nz, device=device))
print(samples.cpu().numpy().std())
