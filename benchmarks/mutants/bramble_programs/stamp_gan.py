# %%
import math
from dataclasses import dataclass

import torch
import torch.distributions as dist
import torch.nn as nn


@dataclass
class Args:
    latent: int = 10
    codes: int = 3
    side: int = 8


args = Args(6, 4)

# %% stand-in
stamps = torch.rand(12, 1, 8, 8)

# %%
n_up = int(math.log2(args.side))
blocks = [nn.Unflatten(1, (10, 1, 1))]  # 6 noise values and 4 codes
for _ in range(n_up):
    blocks += [nn.ConvTranspose2d(10, 10, 4, 2, 1), nn.ReLU()]
G = nn.Sequential(*blocks, nn.Conv2d(10, 1, 1), nn.Sigmoid())
D = nn.Sequential(
    nn.Conv2d(1, 5, 4, 2, 1),
    nn.InstanceNorm2d(5, affine=True),
    nn.LeakyReLU(0.2),
    nn.Flatten(),
    nn.Linear(80, 1),
    nn.Sigmoid(),
)
nn.init.normal_(D[1].weight, 1.0, 0.02)
opt_g = torch.optim.Adam(G.parameters(), 2e-3, betas=(0.5, 0.999))
opt_d = torch.optim.Adam(D.parameters(), 2e-3, betas=(0.5, 0.999))
bce = nn.BCELoss()
code_prior = dist.OneHotCategorical(torch.ones(args.codes))


def noise(n):
    return torch.cat([torch.randn(n, args.latent), code_prior.sample((n,))], 1)


# %%
label = torch.zeros(12, 1)
for it in range(4):
    smooth = 1 - 0.2 * torch.rand(12, 1)
    fake = G(noise(12))
    label[:] = torch.tensor(0.0)
    loss_d = bce(D(stamps), smooth) + bce(D(fake.detach()), label)
    opt_d.zero_grad()
    loss_d.backward()
    opt_d.step()
    loss_g = bce(D(fake), torch.ones(12, 1))
    opt_g.zero_grad()
    loss_g.backward()
    opt_g.step()
    print(f"[{it}/4] D {loss_d.item():.3f} G {loss_g.item():.3f}")

# %%
with torch.no_grad(), torch.autocast("cpu"):
    sheet = G(noise(4)).float()
print("mean ink", sheet.numpy().mean())
