# %%
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"


@dataclass
class Config:
    vocab: int = 20
    width: int = 12
    steps: int = 2


cfg = Config()

# %% stand-in
photos = np.random.rand(10, 8, 8, 3)
captions = (np.arange(60).reshape(10, 6) % 20).tolist()


# %%
class DualEncoder(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.vision = nn.Sequential(
            nn.Conv2d(3, 6, 3, stride=2, padding=1),
            nn.GELU(),
            nn.Flatten(),
            nn.Linear(96, cfg.width),
        )
        self.words = nn.Embedding(cfg.vocab, 16)
        self.project = nn.Linear(16, cfg.width)
        self.scale = nn.Parameter(torch.ones(1))

    def forward(self, images, tokens):
        a = F.normalize(self.vision(images), dim=1)
        pooled = self.words(tokens).mean(1)
        b = F.normalize(self.project(pooled), dim=1)
        return torch.exp(self.scale) * (a @ b.t())


def symmetric_loss(logits):
    labels = torch.arange(logits.size(0)).to(device)
    rows = F.cross_entropy(logits, labels)
    columns = F.cross_entropy(logits.t(), labels)
    return (rows + columns) / 2


# %%
images = torch.from_numpy(photos).float()
images = images.permute(0, 3, 1, 2)
tokens = torch.LongTensor(captions)
model = DualEncoder(cfg).to(device)
opt = torch.optim.AdamW(model.parameters())
for step in range(cfg.steps):
    logits = model(images.to(device), tokens.to(device))
    loss = symmetric_loss(logits)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(step, loss.item())
best = logits.argmax(1)
print("recall", (best.cpu() == torch.arange(10)).float().mean().item())
