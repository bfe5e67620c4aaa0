# %%
import copy

import torch
import torch.nn.functional as F
from torch import nn

# %% stand-in
torch.manual_seed(2)
N = 30
edges = torch.randint(0, N - 2, (2, 90))
junctions = torch.randn(N, 5)
busy = (junctions[:, 0] > 0).long()
district = torch.arange(4, 16)

# %%
# the newest junctions have no roads yet
ones = torch.ones(edges.shape[1])
roads = torch.sparse_coo_tensor(edges, ones, size=(N, N))
roads = roads.coalesce()


def mean_of_neighbours(adj, h):
    degree = torch.bincount(adj.indices()[0], minlength=len(h)).clamp(min=1)
    return torch.sparse.mm(adj, h) / degree[:, None]


class Sage(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.first = nn.utils.parametrizations.weight_norm(nn.Linear(5, width))
        self.mix = nn.Linear(2 * width, width)
        self.head = nn.Linear(width, 2)

    def forward(self, x, adj):
        h = F.relu(self.first(x))
        h = torch.cat([h, mean_of_neighbours(adj, h)], dim=1)
        return self.head(F.relu(self.mix(h)))


# %%
sage = Sage(12)
sgd = torch.optim.SGD(sage.parameters(), lr=0.2)
best, best_loss = None, float("inf")
for _ in range(8):
    sgd.zero_grad()
    loss = F.cross_entropy(sage(junctions, roads), busy)
    loss.backward()
    if loss.item() < best_loss:
        best, best_loss = copy.deepcopy(sage), loss.item()
    sgd.step()
print("best", best_loss)

# %%
best.head = nn.Identity()
with torch.no_grad():
    codes = best(junctions, roads)
dense = roads.to_dense()
local = dense[district][:, district]
laplacian = torch.diag(local.sum(1)) - local
roughness = torch.trace(codes[district].T @ laplacian @ codes[district])
print("roughness in the district", roughness.item())
