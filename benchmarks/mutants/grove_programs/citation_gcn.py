# %%
import torch
import torch.nn.functional as F
from torch import nn

# %% stand-in
N = 27
edge_index = torch.randint(0, N, (2, 60))
X = torch.randn(N, 11)
y = torch.arange(N) % 4

# %%
# A_hat = D^-1/2 (A + I) D^-1/2
A = torch.zeros(N, N)
A[edge_index[0], edge_index[1]] = 1
A = ((A + A.T + torch.eye(N)) > 0).float()
d = A.sum(dim=1).pow(-0.5)
A_hat = torch.diag(d) @ A @ torch.diag(d)
train_mask = torch.zeros(N, dtype=torch.bool)
train_mask[:18] = True
test_mask = ~train_mask


# %%
class GraphConv(nn.Module):
    def __init__(self, f_in, f_out):
        super().__init__()
        self.W = nn.Parameter(torch.randn(f_in, f_out) / f_in**0.5)
        self.b = nn.Parameter(torch.zeros(f_out))

    def forward(self, H, adj):
        support = torch.matmul(H, self.W)
        return adj @ support + self.b


class GCN(nn.Module):
    def __init__(self, f_in, f_hid, n_cls):
        super().__init__()
        self.gc1 = GraphConv(f_in, f_hid)
        self.gc2 = GraphConv(f_hid, n_cls)

    def forward(self, H, adj):
        H = F.relu(self.gc1(H, adj))
        H = F.dropout(H, 0.2, training=self.training)
        return self.gc2(H, adj)


gcn = GCN(X.shape[1], 15, int(y.max()) + 1)
opt = torch.optim.Adam(gcn.parameters(), lr=0.03, weight_decay=5e-4)

# %%
for t in range(6):
    Z = gcn(X, A_hat)
    per_node = F.cross_entropy(Z, y, reduction="none")
    L = per_node[train_mask].mean()
    opt.zero_grad()
    L.backward()
    opt.step()
    print(t, L.item())

# %%
gcn.eval()
pred = gcn(X, A_hat).argmax(dim=1)
right = (pred == y) & test_mask
print("test acc", right.sum().item() / test_mask.sum().item())
