# %%
import numpy as np
import pandas as pd
import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn.metrics import roc_auc_score

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
accounts = pd.DataFrame(np.random.randn(29, 7), columns=[f"f{i}" for i in range(7)])
accounts["fraud"] = (np.arange(29) % 4 == 0).astype(int)
transfers = pd.DataFrame({"src": np.random.randint(0, 29, 83), "dst": np.random.randint(0, 27, 83)})

# %%
feats = torch.tensor(accounts.drop(columns="fraud").values, dtype=torch.float32, device=device)
is_fraud = torch.tensor(accounts["fraud"].values, dtype=torch.float32, device=device)
src = torch.tensor(transfers["src"].values, device=device)
dst = torch.tensor(transfers["dst"].values, device=device)

# %%
def edge_softmax(e, index, n):
    e = (e - e.max()).exp()
    denom = torch.zeros(n, e.size(1), device=e.device)
    denom = denom.scatter_add(0, index.unsqueeze(1).expand_as(e), e)
    return e / denom[index]


class GATLayer(nn.Module):
    def __init__(self, d_in, d_head, heads):
        super().__init__()
        self.heads, self.d_head = heads, d_head
        self.proj = nn.Linear(d_in, heads * d_head, bias=False)
        self.att = nn.Parameter(torch.randn(heads, 2 * d_head) * 0.1)

    def forward(self, h, src, dst):
        n = h.shape[0]
        z = self.proj(h).view(n, self.heads, self.d_head)
        pair = torch.cat([z[src], z[dst]], dim=-1)
        e = F.leaky_relu((pair * self.att).sum(dim=-1), 0.2)
        alpha = edge_softmax(e, dst, n)
        agg = torch.zeros_like(z).index_add(0, dst, z[src] * alpha.unsqueeze(-1))
        return (agg + z).flatten(1)


class FraudNet(nn.Module):
    def __init__(self, d_in):
        super().__init__()
        self.layers = nn.ModuleList([GATLayer(d_in, 5, 3), GATLayer(15, 4, 2)])
        self.out = nn.Linear(8, 1)

    def forward(self, h, src, dst):
        for layer in self.layers:
            h = F.elu(layer(h, src, dst))
        return self.out(h).squeeze(1)

# %%
net = FraudNet(feats.shape[1]).to(device)
loss_fn = nn.BCEWithLogitsLoss(pos_weight=torch.tensor([3.0], device=device))
opt = torch.optim.Adam(net.parameters(), lr=0.01)
for epoch in range(4):
    logits = net(feats, src, dst)
    loss = loss_fn(logits[:20], is_fraud[:20])
    opt.zero_grad()
    loss.backward()
    opt.step()
    probs = torch.sigmoid(logits).detach().cpu().numpy()
    print(epoch, loss.item(), roc_auc_score(accounts["fraud"][20:], probs[20:]))
