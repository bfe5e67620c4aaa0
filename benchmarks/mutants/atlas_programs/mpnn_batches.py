# %%
import torch
from torch import nn
from torch.utils.data import DataLoader

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HID = 12

# %% stand-in
graphs = []
for k in range(14):
    n = 4 + k % 5
    ring = torch.arange(n)
    bonds = torch.cat([torch.stack([ring, ring.roll(1)]), torch.stack([ring.roll(1), ring])], 1)
    graphs.append(dict(z=torch.randint(0, 9, (n,)), edges=bonds, attr=torch.rand(2 * n, 3), y=0.1 * n))

# %%
def collate_graphs(items):
    zs, edges, attrs, owner = [], [], [], []
    offset = 0
    for g_id, g in enumerate(items):
        n = g["z"].shape[0]
        zs.append(g["z"])
        edges.append(g["edges"] + offset)
        attrs.append(g["attr"])
        owner.append(torch.full((n,), g_id, dtype=torch.long))
        offset += n
    y = torch.tensor([g["y"] for g in items])
    return torch.cat(zs), torch.cat(edges, dim=1), torch.cat(attrs), torch.cat(owner), y


loader = DataLoader(graphs, batch_size=5, shuffle=True, collate_fn=collate_graphs)

# %%
class MPNN(nn.Module):
    def __init__(self, n_elements=9, rounds=2):
        super().__init__()
        self.rounds = rounds
        self.embed = nn.Embedding(n_elements, HID)
        self.message = nn.Sequential(nn.Linear(HID + 3, HID), nn.SiLU())
        self.update = nn.GRUCell(HID, HID)
        self.readout = nn.Linear(HID, 1)

    def forward(self, z, edges, attr, owner):
        h = self.embed(z)
        for _ in range(self.rounds):
            m = self.message(torch.cat([h[edges[0]], attr], dim=1))
            inbox = h.new_zeros(h.shape).index_add(0, edges[1], m)
            h = self.update(inbox, h)
        n_graphs = owner.max().item() + 1
        pooled = torch.zeros(n_graphs, HID, device=h.device)
        pooled = pooled.index_add(0, owner, h)
        counts = torch.bincount(owner).unsqueeze(1)
        return self.readout(pooled / counts).view(-1)

# %%
model = MPNN().to(device)
optimizer = torch.optim.Adam(model.parameters(), lr=5e-3)
for epoch in range(2):
    errors = []
    for batch in loader:
        z, edges, attr, owner, y = [t.to(device) for t in batch]
        pred = model(z, edges, attr, owner)
        loss = ((pred - y) ** 2).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        errors.append((pred - y).abs().detach())
    print(f"epoch {epoch} MAE {torch.cat(errors).mean().item():.4f}")
