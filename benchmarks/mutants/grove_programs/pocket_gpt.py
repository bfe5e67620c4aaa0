# %%
import math

import torch
import torch.nn as nn
from torch.nn import functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"
block_size, n_embd, n_head = 10, 24, 3

# %% stand-in
text = "the rain in the hills fills the river and the river feeds the mill. " * 5

# %%
stoi = {ch: i for i, ch in enumerate(sorted(set(text)))}
data = torch.tensor([stoi[ch] for ch in text], dtype=torch.long)


def get_batch(n):
    ix = torch.randint(len(data) - block_size, (n,))
    x = torch.stack([data[i : i + block_size] for i in ix])
    y = torch.stack([data[i + 1 : i + block_size + 1] for i in ix])
    return x.to(device), y.to(device)


# %%
class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.ln = nn.LayerNorm(n_embd)
        self.qkv = nn.Linear(n_embd, 3 * n_embd)
        self.proj = nn.Linear(n_embd, n_embd)
        self.register_buffer("tril", torch.tril(torch.ones(block_size, block_size)))

    def forward(self, x):
        B, T, C = x.shape
        parts = self.qkv(self.ln(x)).chunk(3, dim=-1)
        q, k, v = (p.view(B, T, n_head, C // n_head).transpose(1, 2) for p in parts)
        att = q @ k.transpose(-2, -1) / math.sqrt(k.size(-1))
        att = att.masked_fill(self.tril[:T, :T] == 0, float("-inf"))
        y = F.softmax(att, dim=-1) @ v
        return x + self.proj(y.transpose(1, 2).reshape(B, T, C))


class GPT(nn.Module):
    def __init__(self, vocab_size):
        super().__init__()
        self.wte = nn.Embedding(vocab_size, n_embd)
        self.wpe = nn.Embedding(block_size, n_embd)
        self.blocks = nn.ModuleList([Block() for _ in range(2)])
        self.lm_head = nn.Linear(n_embd, vocab_size)

    def forward(self, idx):
        x = self.wte(idx) + self.wpe(torch.arange(idx.size(1), device=idx.device))
        for blk in self.blocks:
            x = blk(x)
        return self.lm_head(x)


# %%
m = GPT(len(stoi)).to(device)
opt = torch.optim.AdamW(m.parameters(), lr=3e-3)
for step in range(5):
    xb, yb = get_batch(6)
    logits = m(xb)
    loss = F.cross_entropy(logits.view(-1, logits.size(-1)), yb.view(-1))
    opt.zero_grad(set_to_none=True)
    loss.backward()
    opt.step()
    print(step, loss.item())

# %%
idx = data[:4][None].to(device)
for _ in range(9):
    probs = F.softmax(m(idx[:, -block_size:])[:, -1, :], dim=-1)
    nxt = torch.multinomial(probs, num_samples=1)
    idx = torch.cat((idx, nxt), dim=1)
print(idx[0].tolist())
