# %%
import functools

import torch
import torch.nn.functional as F
from torch import nn

# %% stand-in
torch.manual_seed(11)
short = torch.randint(0, 12, (10, 9))
long_text = torch.randint(0, 12, (4, 17))


# %%
@torch.jit.script
def rms(x, eps: float):
    return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + eps)


class TinyLM(nn.Module):
    def __init__(self, n_tokens, dim, context):
        super().__init__()
        self.tok = nn.Embedding(n_tokens, dim)
        self.qkv = nn.Linear(dim, 3 * dim)
        self.up = nn.Linear(dim, 4 * dim)
        self.down = nn.Linear(2 * dim, dim)
        causal = torch.ones(context, context, device="cpu").tril().bool()
        self.register_buffer("causal", causal, persistent=False)

    @property
    def unembed(self):
        return F.normalize(self.tok.weight, dim=1)

    def forward(self, ids):
        readout, t = self.unembed, ids.size(1)
        h = self.tok(ids)
        q, k, v = self.qkv(rms(h, 1e-5)).chunk(3, dim=-1)
        h = h + F.scaled_dot_product_attention(q, k, v, self.causal[:t, :t])
        inner = F.glu(self.up(h), dim=-1)
        return (h + self.down(inner)) @ readout.T


build = functools.partial(TinyLM, 12, 8)


def next_token_loss(lm, text):
    return F.cross_entropy(lm(text[:, :-1]).flatten(0, 1), text[:, 1:].flatten())


# %%
lm = build(context=8)
opt = torch.optim.AdamW(lm.parameters(), lr=0.02)
for step in range(5):
    loss = next_token_loss(lm, short)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(step, loss.item())
torch.save(lm.state_dict(), "lm.pt")

# %%
with torch.device("meta"):
    longer = build(context=16)
longer.load_state_dict(torch.load("lm.pt"), assign=True)
print("at twice the length", next_token_loss(longer, long_text).item())
