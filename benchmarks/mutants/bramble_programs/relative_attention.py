# %%
from dataclasses import dataclass

import torch
import torch.nn as nn
import torch.nn.functional as F


@dataclass
class Config:
    vocab: int = 12
    width: int = 16
    reach: int = 4


cfg = Config(20, 8)

# %% stand-in
stream = torch.randint(0, 20, (6, 40))


# %%
class TinyLM(nn.Module):
    def __init__(self, length):
        super().__init__()
        self.tok = nn.Embedding(cfg.vocab, cfg.width)
        self.rel = nn.Embedding(cfg.reach + 1, 1)
        self.qkv = nn.Linear(cfg.width, 3 * cfg.width)
        self.lm = nn.Linear(cfg.width, cfg.vocab)
        future = torch.ones(length, length, dtype=torch.bool).triu(1)
        self.register_buffer("future", future, persistent=False)

    def forward(self, ids):
        h = self.tok(ids)
        q, k, v = self.qkv(h).chunk(3, dim=-1)
        t = torch.arange(ids.size(1))
        gap = (t[:, None] - t[None, :]).abs()
        gap = gap.clamp(max=cfg.reach)
        scores = q @ k.mT / cfg.width**0.5 + self.rel(gap).squeeze(-1)
        return self.lm(h + scores.masked_fill(self.future, -1e9).softmax(-1) @ v)


# %%
block = 10
lm = TinyLM(block)
opt = torch.optim.AdamW(lm.parameters(), lr=0.01)
for start in range(0, 24, 4):
    x = stream.narrow(1, start, block)
    y = stream[:, start + 1 : start + block + 1]
    loss = F.cross_entropy(lm(x).transpose(1, 2), y)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(f"{start:2d} {loss.item():.4f}")

# %%
# does it carry over to a longer context?
longer = TinyLM(39)
longer.load_state_dict(lm.state_dict())
with torch.no_grad(), torch.autocast("cpu"):
    logits = longer(stream[:, :-1]).float()
print("mean top logit", logits.numpy().max(-1).mean())
