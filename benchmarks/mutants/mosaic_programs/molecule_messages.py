# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
atoms = [i % 5 for i in range(15)]
bonds = [[i, (i + 1) % 15] for i in range(15)] + [[0, 4], [6, 9]]
owner = [i // 5 for i in range(15)]
energy = np.random.randn(3, 1)


# %%
class Message(nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.edge = nn.Linear(2 * dim, dim)
        self.update = nn.GRUCell(dim, dim)

    def forward(self, h, edges):
        src, dst = edges
        pairs = torch.cat([h[src], h[dst]], dim=-1)
        inbox = torch.zeros_like(h)
        inbox = inbox.index_add(0, dst, F.silu(self.edge(pairs)))
        return self.update(inbox, h)


class MPNN(nn.Module):
    def __init__(self, kinds, dim):
        super().__init__()
        self.embed = nn.Embedding(kinds, dim)
        self.rounds = nn.ModuleList([Message(dim) for _ in range(2)])
        self.readout = nn.Linear(dim, 1)

    def forward(self, z, edges, member):
        h = self.embed(z)
        for layer in self.rounds:
            h = layer(h, edges)
        pooled = member.t() @ h
        return self.readout(pooled)


# %%
z = torch.tensor(atoms).to(device)
edges = torch.LongTensor(bonds).t().to(device)
member = F.one_hot(torch.tensor(owner)).float().to(device)
y = torch.FloatTensor(energy).to(device)
model = MPNN(int(z.max()) + 1, 8).to(device)
opt = torch.optim.Adam(model.parameters())
for step in range(2):
    pred = model(z, edges, member)
    loss = F.mse_loss(pred, y)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(step, loss.item())
