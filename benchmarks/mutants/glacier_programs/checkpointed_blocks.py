"""Gradient checkpointing in a stack of attention blocks, with accumulation."""

# %%
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.checkpoint import checkpoint

# %% stand-in
batches = [(torch.randn(4, 9, 12), torch.randint(0, 5, (4,))) for _ in range(4)]


# %%
class Block(nn.Module):
    def __init__(self, d):
        super().__init__()
        self.norm = nn.LayerNorm(d)
        self.qkv = nn.Linear(d, 3 * d)

    def forward(self, x, mask):
        q, k, v = self.qkv(self.norm(x)).chunk(3, dim=-1)
        scores = q @ k.transpose(1, 2)
        weights = torch.softmax(scores + mask, dim=-1)
        x = x + weights @ v
        return x


# %%
blocks = nn.ModuleList([Block(12) for _ in range(3)])
probe = nn.Linear(12, 5)
causal = torch.full((9, 9), -1e4).triu(1)
opt = torch.optim.AdamW(blocks.parameters(), lr=1e-2)
probe.requires_grad_(False)
norms = []


def log_norm(g):
    norms.append(g.norm().item())
    return g


def encode(x):
    for block in blocks:
        x = checkpoint(block, x, causal, use_reentrant=False)
    x.register_hook(log_norm)
    return x.mean(dim=1)


# %%
for n, (seq, label) in enumerate(batches):
    loss = F.cross_entropy(probe(encode(seq)), label) / 2
    loss.backward()
    if n % 2 == 1:
        opt.step()
        opt.zero_grad()
    print(n, loss.item(), norms[-1])
