# %%
import torch
import torch.nn.functional as F
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"
tau = 0.3

# %% stand-in
unlabeled = torch.rand(26, 3, 12, 12)
classes = torch.arange(26) % 4


# %%
def augment(x):
    gain = 0.8 + 0.4 * torch.rand(x.size(0), 1, 1, 1, device=x.device)
    return x.flip(3) * gain + 0.05 * torch.randn_like(x)


backbone = nn.Sequential(
    nn.Conv2d(3, 8, 3),
    nn.ReLU(),
    nn.Conv2d(8, 14, 3, stride=2),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
).to(device)
projector = nn.Sequential(nn.Linear(14, 18), nn.BatchNorm1d(18), nn.ReLU(), nn.Linear(18, 6)).to(
    device
)


def nt_xent(z1, z2):
    n = z1.shape[0]
    z = F.normalize(torch.cat([z1, z2]), dim=1)
    sim = z @ z.T / tau
    diag = torch.eye(2 * n, dtype=torch.bool, device=z.device)
    sim = sim.masked_fill(diag, -1e9)
    partner = torch.arange(2 * n, device=z.device).roll(n)
    return F.cross_entropy(sim, partner)


# %%
params = list(backbone.parameters()) + list(projector.parameters())
opt = torch.optim.SGD(params, lr=0.1, momentum=0.9)
for epoch in range(2):
    for x in unlabeled.split(10):
        x = x.to(device)
        za = projector(backbone(augment(x)))
        zb = projector(backbone(augment(x)))
        loss = nt_xent(za, zb)
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(f"[{epoch}] nt-xent {loss.item():.4f}")

# %%
# kNN probe
bank = []
with torch.no_grad():
    for x in unlabeled.split(10):
        bank.append(backbone(x.to(device)).cpu())
feats = F.normalize(torch.cat(bank), dim=1)
scores = torch.mm(feats[20:], feats[:20].t())
nearest = scores.topk(3, dim=1).indices
votes = classes[nearest].mode(dim=1).values
print("knn", (votes == classes[20:]).float().mean().item())
