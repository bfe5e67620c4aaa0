# %%
import numpy as np
import torch
import torch.nn as nn

# %% stand-in
rng = np.random.default_rng(12)
sweeps = rng.random((12, 30, 5)).astype(np.float32)  # sweep, point, field
tile_numbers = rng.integers(0, 180, 12)
occupied = torch.tensor(rng.integers(0, 2, 12)).float()

# %%
XYZ = [0, 1, 2]
CELLS, SECTORS = 6, 8
clouds = []
for s in range(len(sweeps)):
    points = sweeps[s][:, XYZ]
    clouds.append(torch.tensor(points))
clouds = torch.stack(clouds)
tiles = torch.from_numpy(tile_numbers.astype(np.int16)).long()

height_cell = (clouds[..., 2] * CELLS).floor().long()
angle = torch.atan2(clouds[..., 1] - 0.5, clouds[..., 0] - 0.5)
turns = (angle / (2 * np.pi) * SECTORS).long()
sector = torch.remainder(turns, SECTORS)


# %%
class PointNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.lift = nn.Linear(3, 10)
        self.height = nn.Embedding(CELLS, 10)
        self.sector = nn.Embedding(SECTORS, 10)
        self.tile = nn.Embedding(180, 10)
        self.out = nn.Linear(10, 1)
        self.n_parameters = sum(p.numel() for p in self.parameters())

    def forward(self, xyz, cell, sector, tile):
        h = self.lift(xyz) + self.height(cell) + self.sector(sector)
        if self.training:
            keep = torch.rand_like(h) > 0.1
            h = h * keep
        pooled = h.relu().amax(dim=1) + self.tile(tile)
        return self.out(pooled)[:, 0]


pointnet = PointNet()
opt = torch.optim.Adam(pointnet.parameters(), lr=0.02)
bce = nn.BCEWithLogitsLoss()

# %%
for epoch in range(8):
    opt.zero_grad()
    loss = bce(pointnet(clouds, height_cell, sector, tiles), occupied)
    loss.backward()
    opt.step()
    print(f"{epoch:2d} {loss.item():.4f}")

pointnet.eval()
print(pointnet(clouds, height_cell, sector, tiles).sigmoid().mean().item())
