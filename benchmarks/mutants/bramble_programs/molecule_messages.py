# %%
import itertools

import torch
from torch import nn

N_ATOMS = 5
N_SHELLS = 4
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
torch.manual_seed(12)
xyz = torch.randn(N_ATOMS, 3) * 2
element = torch.tensor([0, 1, 1, 2, 0])
bond_order = torch.rand(10)  # one for each unordered pair of atoms

# %%
pairs = torch.tensor(list(itertools.combinations(range(N_ATOMS), 2)))
src, dst = pairs.T
delta = xyz.index_select(0, src) - xyz[dst]
shell = delta.norm(dim=1).long().clamp(max=N_SHELLS - 1)
hops = (src - dst).abs()


# %%
class BondNet(nn.Module):
    def __init__(self, d=7):
        super().__init__()
        self.atom = nn.Embedding(3, d)
        self.shell = nn.Embedding(N_SHELLS, d)
        self.hops = nn.Embedding(N_ATOMS, d)
        self.read = nn.Sequential(nn.Linear(d, 11), nn.SiLU(), nn.Linear(11, 1))

    def forward(self, z):
        h = self.atom(z)
        i, j = src.to(device), dst.to(device)
        left = h.index_select(0, i)
        bins = shell.to(h.device)
        message = left * h[j] + self.shell(bins) + self.hops(hops.to(device))
        return self.read(message).squeeze(1)


net = BondNet().to(device)
opt = torch.optim.Adam(net.parameters(), lr=0.02)
peaks = {}
net.read[0].register_forward_hook(lambda m, i, o: peaks.update(hidden=o.amax(1)))
z, truth = element.to(device), bond_order.to(device)

# %%
for step in range(10):
    opt.zero_grad()
    loss = nn.functional.smooth_l1_loss(net(z), truth)
    loss.backward()
    opt.step()
    print(step, round(loss.item(), 5))

# %%
with torch.no_grad():
    fitted = net(z)
close = torch.isclose(fitted, truth, atol=0.2)
print("error of the rest", (fitted - truth).masked_fill(close, 0).abs().sum().item())
