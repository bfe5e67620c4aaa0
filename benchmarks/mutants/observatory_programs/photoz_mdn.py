# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.distributions import Categorical, MixtureSameFamily, Normal
from torch.utils.data import DataLoader, TensorDataset

device = torch.device("cuda:0" if torch.cuda.is_available() else "cpu")

# %% stand-in
rs = np.random.RandomState(2)
mags = rs.normal(21, 1, size=(84, 5))
z_spec = np.abs(0.5 + 0.2 * (mags[:, 1] - mags[:, 2]) + rs.normal(0, 0.05, 84))

# %%
colours = torch.tensor(np.diff(mags, axis=1), dtype=torch.float32)
redshift = torch.tensor(z_spec, dtype=torch.float32)
train_dl = DataLoader(TensorDataset(colours[:70], redshift[:70]), batch_size=16, shuffle=True)


class MDN(nn.Module):
    def __init__(self, n_colours, n_gauss=3, width=24):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(n_colours, width), nn.SiLU())
        self.head = nn.Linear(width, 3 * n_gauss)

    def forward(self, c):
        out = self.head(self.body(c))
        alpha, mu, raw_sigma = out.chunk(3, dim=-1)
        sigma = F.softplus(raw_sigma) + 1e-3
        pi = F.softmax(alpha, dim=-1)
        return MixtureSameFamily(Categorical(probs=pi), Normal(mu, sigma))

# %%
net = MDN(colours.shape[1]).to(device)
optimiser = torch.optim.AdamW(net.parameters(), lr=5e-3)
for epoch in range(2):
    running = 0.0
    for c, z in train_dl:
        c, z = c.to(device), z.to(device)
        pdf = net(c)
        loss = -pdf.log_prob(z).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        running += loss.item()
    print(f"epoch {epoch}: {running / len(train_dl):.4f}")

# %%
# p(z) on a grid for the held-out galaxies
z_grid = torch.linspace(0, 2, 41, device=device)
with torch.no_grad():
    pdf = net(colours[70:].to(device))
    pz = pdf.log_prob(z_grid[:, None]).exp()
area = torch.trapezoid(pz, z_grid, dim=0)
pz = pz / area
z_peak = z_grid[pz.argmax(dim=0)].cpu()
dz = (z_peak - redshift[70:]) / (1 + redshift[70:])
print("sigma_NMAD", 1.48 * np.median(np.abs(dz.numpy())))
