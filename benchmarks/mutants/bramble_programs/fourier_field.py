# %%
import itertools
import math

import numpy as np
import torch
from torch import nn

H, W = 8, 12
BANDS = 5

# %% stand-in
picture = np.random.RandomState(8).rand(H, W).astype("float32")
picture[2, 3] = 0

# %%
coords = list(itertools.product(range(H), range(W)))
xy = np.array(coords, dtype="float32") / math.sqrt(H * W)
xy = torch.from_numpy(xy)
ink = torch.from_numpy(picture).flatten()
freqs = torch.logspace(0, 2, BANDS)


def lift(points):
    angles = (points[:, :, None] * freqs).flatten(1)
    return torch.cat([angles.sin(), angles.cos()], dim=1)


# %%
field = nn.Sequential(
    nn.Linear(4 * BANDS, 24),
    nn.GELU(),
    nn.Linear(24, 1),
    nn.Sigmoid(),
)
seen = {}
field[1].register_forward_hook(lambda m, i, o: seen.update(active=(o > 0).sum(0)))
adam = torch.optim.Adam(field.parameters(), lr=0.01)
bce = nn.BCELoss()

# %%
for step in range(12):
    pick = torch.randperm(H * W)[:40]
    points = xy.index_select(0, pick)
    dither = torch.rand(40)
    target = 0.9 * ink[pick] + 0.1 * dither
    loss = bce(field(lift(points)).squeeze(1), target)
    adam.zero_grad()
    loss.backward()
    adam.step()
    if step % 4 == 0:
        print(step, loss.item(), seen["active"].float().mean().item())

# %%
with torch.no_grad():
    redrawn = field(lift(xy)).view(H, W)
pos = (redrawn.flatten() - ink).abs().topk(20).indices
row = pos // W
col = pos % W
print("worst pixels", redrawn[row, col].mean().item())
