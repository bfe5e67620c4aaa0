# %%
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

config = {"dim": 8, "layers": 2, "lr": 0.05, "topk": 5, "decay": 1e-3}
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
clicks = np.array([(u, i) for u in range(13) for i in np.random.choice(19, 4, replace=False)])
clicks[0, 1] = 18
held_out = np.random.randint(0, 19, 13)

# %%
n_users = clicks[:, 0].max() + 1
n_items = clicks[:, 1].max() + 1
users = torch.from_numpy(clicks[:, 0])
items = torch.from_numpy(clicks[:, 1])
R = torch.zeros(n_users, n_items)
R[users, items] = 1
top = torch.cat([torch.zeros(n_users, n_users), R], dim=1)
bottom = torch.cat([R.T, torch.zeros(n_items, n_items)], dim=1)
A = torch.cat([top, bottom], dim=0)
d_inv = A.sum(dim=1).clamp(min=1).pow(-0.5)
A_hat = torch.diag(d_inv) @ A @ torch.diag(d_inv)

# %%
class LightGCN(nn.Module):
    def __init__(self, n_users, n_items, graph):
        super().__init__()
        self.sizes = [int(n_users), int(n_items)]
        self.user_emb = nn.Embedding(n_users, config["dim"])
        self.item_emb = nn.Embedding(n_items, config["dim"])
        self.register_buffer("graph", graph)

    def forward(self):
        e = torch.cat([self.user_emb.weight, self.item_emb.weight])
        layers = [e]
        for _ in range(config["layers"]):
            e = torch.mm(self.graph, e)
            layers.append(e)
        final = torch.stack(layers, dim=1).mean(dim=1)
        return torch.split(final, self.sizes)


rec = LightGCN(n_users, n_items, A_hat).to(device)
optimizer = torch.optim.Adam(rec.parameters(), lr=config["lr"])

# %%
for epoch in range(5):
    U, V = rec()
    negatives = torch.randint(0, n_items, (len(users),))
    u, vi, vj = U[users], V[items], V[negatives]
    margin = (u * vi).sum(dim=1) - (u * vj).sum(dim=1)
    loss = -F.logsigmoid(margin).mean() + config["decay"] * u.pow(2).sum()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"[{epoch}] bpr={loss.item():.4f}")

# %%
with torch.no_grad():
    U, V = rec()
    rating = torch.matmul(U, V.T).cpu()
seen = R > 0
rating = rating.masked_fill(seen, -1e9)
_, ranked = torch.topk(rating, config["topk"])
hits = ranked == torch.from_numpy(held_out)[:, None]
discount = 1 / torch.log2(torch.arange(2, config["topk"] + 2))
ndcg = hits.float() @ discount
print("recall", hits.any(dim=1).float().mean().item(), "ndcg", ndcg.mean().item())
