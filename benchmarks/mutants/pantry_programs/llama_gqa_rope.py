# %%
# Llama-style layer: RMSNorm, complex rotary positions, grouped-query attention, SwiGLU
import math

import torch
import torch.nn.functional as F
from torch import nn

dim, n_heads, n_kv_heads, vocab, max_seq_len = 48, 6, 2, 29, 16
head_dim = dim // n_heads

# %% stand-in
text = torch.randint(0, vocab, (5, 12))


# %%
def precompute_freqs_cis(dim, end, theta=10000.0):
    freqs = 1.0 / theta ** (torch.arange(0, dim, 2).float() / dim)
    angles = torch.outer(torch.arange(end), freqs)
    return torch.polar(torch.ones_like(angles), angles)


def apply_rotary(x, freqs_cis):
    pairs = torch.view_as_complex(x.reshape(*x.shape[:-1], -1, 2))
    turned = pairs * freqs_cis[None, :, None, :]
    return torch.view_as_real(turned).flatten(3)


def rms_norm(x):
    return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6)


class Llama(nn.Module):
    def __init__(self, hidden=40):
        super().__init__()
        self.embed = nn.Embedding(vocab, dim)
        self.wq = nn.Linear(dim, n_heads * head_dim, bias=False)
        self.wk = nn.Linear(dim, n_kv_heads * head_dim, bias=False)
        self.wv = nn.Linear(dim, n_kv_heads * head_dim, bias=False)
        self.w_in = nn.Linear(dim, 2 * hidden, bias=False)
        self.w_out = nn.Linear(hidden, dim, bias=False)
        self.freqs_cis = precompute_freqs_cis(head_dim, max_seq_len)

    def forward(self, tokens):
        bsz, seqlen = tokens.shape
        h = self.embed(tokens)
        x = rms_norm(h)
        freqs_cis = self.freqs_cis[:seqlen]
        xq = self.wq(x).view(bsz, seqlen, n_heads, head_dim)
        xk = self.wk(x).view(bsz, seqlen, n_kv_heads, head_dim)
        xv = self.wv(x).view(bsz, seqlen, n_kv_heads, head_dim)
        xq = apply_rotary(xq, freqs_cis).transpose(1, 2)
        xk = apply_rotary(xk, freqs_cis).transpose(1, 2)
        keys = xk.repeat_interleave(n_heads // n_kv_heads, dim=1)
        values = xv.transpose(1, 2).repeat_interleave(n_heads // n_kv_heads, dim=1)
        mask = torch.full((seqlen, seqlen), float("-inf")).triu(1)
        scores = torch.matmul(xq, keys.transpose(2, 3)) / math.sqrt(head_dim)
        out = torch.matmul(F.softmax(scores + mask, dim=-1), values)
        h = h + out.transpose(1, 2).contiguous().view(bsz, seqlen, -1)
        gate, up = self.w_in(rms_norm(h)).chunk(2, dim=-1)
        h = h + self.w_out(F.silu(gate) * up)
        return rms_norm(h) @ self.embed.weight.T


# %%
llama = Llama()
opt = torch.optim.AdamW(llama.parameters(), lr=1e-2)
for _ in range(4):
    logits = llama(text[:, :-1])
    labels = text[:, 1:].reshape(-1)
    loss = F.cross_entropy(logits.flatten(0, 1), labels)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(loss.item())
