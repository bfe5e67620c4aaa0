# %%
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"


@dataclass
class Episode:
    ways: int = 3
    shots: int = 2
    queries: int = 4


# %% stand-in
glyphs = torch.randn(5, 6, 1, 8, 8)


# %%
class Embedder(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 4, 3, padding=1)
        self.norm = nn.BatchNorm2d(4)
        self.pool = nn.MaxPool2d(2)
        self.fc = nn.Linear(64, 7)

    def forward(self, x):
        x = self.pool(F.relu(self.norm(self.conv(x))))
        x = x.reshape(x.size(0), -1)
        return self.fc(x)


def sample(ep):
    support, query = [], []
    for c in np.random.permutation(5)[: ep.ways]:
        support.append(glyphs[c, : ep.shots])
        query.append(glyphs[c, ep.shots :])
    return torch.cat(support), torch.cat(query)


def similarity(ep, support, query):
    centres = net(support).view(ep.ways, ep.shots, -1).mean(1)
    gaps = net(query)[:, None] - centres[None]
    return -gaps.pow(2).sum(2)


# %%
ep = Episode()
net = Embedder().to(device)
opt = torch.optim.Adam(net.parameters())
labels = torch.arange(ep.ways).repeat_interleave(ep.queries).to(device)
for _ in range(2):
    support, query = sample(ep)
    scores = similarity(ep, support.to(device), query.to(device))
    loss = F.cross_entropy(scores, labels)
    opt.zero_grad()
    loss.backward()
    opt.step()
    hits = scores.argmax(1) == labels
    print(loss.item(), hits.float().mean().item())
