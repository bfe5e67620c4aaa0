# %%
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader

device = "cuda" if torch.cuda.is_available() else "cpu"


@dataclass
class Settings:
    vocab: int = 15
    dim: int = 8
    length: int = 6


cfg = Settings()

# %% stand-in
baskets = np.arange(60).reshape(10, 6) % 13 + 2
baskets[::2, -1] = 0


# %%
class Recommender(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.items = nn.Embedding(cfg.vocab, cfg.dim)
        self.place = nn.Parameter(torch.randn(cfg.length, cfg.dim))
        self.mix = nn.MultiheadAttention(cfg.dim, cfg.dim // 4, batch_first=True)
        self.head = nn.Linear(cfg.dim, cfg.vocab)

    def forward(self, ids):
        x = self.items(ids) + self.place
        mixed, _ = self.mix(x, x, x, key_padding_mask=ids == 0)
        return self.head(x + mixed)


def hide(ids):
    """Swap a random part of the real items for the mask token."""
    coin = torch.rand(ids.shape).to(device)
    chosen = (coin < 0.4) & (ids != 0)
    return ids.masked_fill(chosen, 1), chosen.bool()


# %%
loader = DataLoader(torch.from_numpy(baskets).long(), batch_size=5)
model = Recommender(cfg).to(device)
criterion = nn.CrossEntropyLoss()
opt = torch.optim.AdamW(model.parameters())
log = []
model.train()
for ids in loader:
    ids = ids.to(device)
    inputs, chosen = hide(ids)
    logits = model(inputs)
    loss = criterion(logits[chosen], ids[chosen])
    opt.zero_grad()
    loss.backward()
    opt.step()
    log.append(loss.item())
print("perplexity", np.exp(np.mean(log)))
