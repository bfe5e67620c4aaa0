# %%
from dataclasses import dataclass

import torch
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"


@dataclass
class Args:
    dim: int = 12
    heads: int = 3
    context: int = 8


# %% stand-in
text = "the rain in the valley falls on the quiet roofs of town"

# %%
chars = sorted(set(text))
vocab_size = len(chars)
ids = torch.tensor([chars.index(c) for c in text], dtype=torch.long)


class Attention(nn.Module):
    def __init__(self, args):
        super().__init__()
        self.heads = args.heads
        self.head_dim = args.dim // args.heads
        self.qkv = nn.Linear(args.dim, 3 * args.dim)
        self.register_buffer("future", torch.ones(args.context, args.context).triu(1).bool())

    def forward(self, x):
        b, t, c = x.shape
        parts = self.qkv(x).view(b, t, self.heads, 3 * self.head_dim)
        q, k, v = parts.transpose(1, 2).chunk(3, -1)
        att = q @ k.transpose(-2, -1)
        att = att.masked_fill(self.future, -1e9).softmax(-1)
        mixed = (att @ v).transpose(1, 2)
        return mixed.reshape(b, t, c)


class Poet(nn.Module):
    def __init__(self, args):
        super().__init__()
        self.tok = nn.Embedding(vocab_size, args.dim)
        self.pos = nn.Parameter(torch.zeros(args.context, args.dim))
        self.attention = Attention(args)
        self.head = nn.Linear(args.dim, vocab_size)

    def forward(self, idx):
        x = self.tok(idx) + self.pos
        return self.head(x + self.attention(x))


# %%
model = Poet(Args()).to(device)
opt = torch.optim.AdamW(model.parameters())
batch = torch.stack([ids[i : i + 9] for i in range(0, 45, 9)]).to(device)
for step in range(2):
    x, y = batch[:, :-1], batch[:, 1:]
    logits = model(x)
    loss = F.cross_entropy(logits.transpose(1, 2), y)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(step, loss.item())
