# %%
import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

device = "cuda" if torch.cuda.is_available() else "cpu"
# Multi-label tagging with a small mixture of experts.

# %% stand-in
songs = np.random.randn(22, 9)
genres = np.random.randint(0, 2, (22, 5))


# %%
class Mixture(nn.Module):
    def __init__(self, n_in, n_tags, n_experts=3):
        super().__init__()
        self.register_buffer("centre", torch.zeros(n_in))
        self.gate = nn.Linear(n_in, n_experts)
        self.experts = nn.ModuleList([nn.Linear(n_in, 12) for _ in range(n_experts)])
        self.act = nn.GELU()
        self.out = nn.Linear(12, n_tags)

    def forward(self, x):
        x = x - self.centre
        weights = self.gate(x).softmax(-1)
        opinions = torch.stack([expert(x) for expert in self.experts], dim=1)
        blend = (weights.unsqueeze(-1) * opinions).sum(dim=1)
        return self.out(self.act(blend))


def f1(logits, truth):
    said = logits > 0
    real = truth.bool()
    hits = (said & real).sum()
    return 2 * hits / (said.sum() + real.sum())


# %%
inputs = torch.FloatTensor(songs)
tags = torch.from_numpy(genres).float()
train_loader = DataLoader(TensorDataset(inputs, tags), batch_size=11)
model = Mixture(9, 5).to(device)
bce = nn.BCEWithLogitsLoss()
opt = torch.optim.RMSprop(model.parameters())
for xb, yb in train_loader:
    xb = xb.to(device)
    yb = yb.to(device)
    logits = model(xb)
    loss = bce(logits, yb)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(loss.item(), f1(logits, yb).item())
best = model.state_dict()

# %%
final = Mixture(9, 5)
final.load_state_dict(best)
print("overall", f1(final(inputs), tags).item())
