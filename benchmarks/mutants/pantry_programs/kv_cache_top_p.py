# %%
"""Incremental decoding with a key/value cache and nucleus sampling."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn


@dataclass
class Config:
    vocab: int = 37
    width: int = 28
    heads: int = 4
    max_len: int = 20


cfg = Config()

# %% stand-in
corpus = torch.randint(0, cfg.vocab, (6, 12))


# %%
class Decoder(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.heads = cfg.heads
        self.tok = nn.Embedding(cfg.vocab, cfg.width)
        self.pos = nn.Parameter(torch.zeros(1, cfg.max_len, cfg.width))
        self.qkv = nn.Linear(cfg.width, cfg.width * 3)
        self.head = nn.Linear(cfg.width, cfg.vocab)

    def forward(self, ids, cache=None):
        batch, length = ids.shape
        past = 0 if cache is None else cache[0].size(2)
        x = self.tok(ids) + self.pos[:, past : past + length]
        qkv = self.qkv(x).reshape(batch, length, 3, self.heads, -1)
        q, k, v = qkv.permute(2, 0, 3, 1, 4)
        if cache is not None:
            k = torch.cat([cache[0], k], dim=2)
            v = torch.cat([cache[1], v], dim=2)
        allowed = torch.ones(length, past + length, dtype=torch.bool).tril(past)
        mixed = F.scaled_dot_product_attention(q, k, v, attn_mask=allowed)
        x = x + mixed.transpose(1, 2).flatten(2)
        return self.head(x), (k, v)


def nucleus(logits, p):
    ordered, order = torch.sort(logits, descending=True)
    probs = ordered.softmax(dim=-1)
    remove = probs.cumsum(dim=-1) - probs > p
    ordered = ordered.masked_fill(remove, float("-inf"))
    choice = torch.multinomial(ordered.softmax(dim=-1), 1)
    return order.gather(-1, choice)


# %%
lm = Decoder(cfg)
sgd = torch.optim.SGD(lm.parameters(), lr=0.1)
for step in range(4):
    inputs, targets = corpus[:, :-1], corpus[:, 1:]
    logits, _ = lm(inputs)
    loss = F.cross_entropy(logits.transpose(1, 2), targets)
    sgd.zero_grad()
    loss.backward()
    sgd.step()
    print(step, round(loss.item(), 4))

# %%
ids, cache, written = corpus[:2, :5], None, []
with torch.no_grad():
    for _ in range(8):
        logits, cache = lm(ids, cache)
        ids = nucleus(logits[:, -1], 0.9)
        written.append(ids)
print(torch.cat(written, dim=1).tolist())
