# %%
"""A Perceiver resampler after ALiBi self-attention, written with einops."""

import torch
from einops import rearrange, reduce, repeat
from torch import einsum, nn

# %% stand-in
media = torch.randn(5, 13, 18)
valid = torch.arange(13) < torch.tensor([13, 9, 11, 6, 12])[:, None]
ratings = torch.randint(0, 2, (5,))


# %%
def alibi(heads, n):
    slopes = 2.0 ** -torch.arange(1, heads + 1)
    pos = torch.arange(n)
    distance = (pos[None, :] - pos[:, None]).abs()
    return -distance * slopes[:, None, None]


class Attention(nn.Module):
    def __init__(self, dim, context_dim, heads=3, dim_head=8):
        super().__init__()
        inner_dim = heads * dim_head
        self.heads, self.scale = heads, dim_head**-0.5
        self.to_q = nn.Linear(dim, inner_dim, bias=False)
        self.to_kv = nn.Linear(context_dim, inner_dim * 2, bias=False)
        self.to_out = nn.Linear(inner_dim, dim)

    def forward(self, x, context, mask, bias=0.0):
        q = self.to_q(x)
        k, v = self.to_kv(context).chunk(2, dim=-1)
        q, k, v = (rearrange(t, "b n (h d) -> b h n d", h=self.heads) for t in (q, k, v))
        sim = einsum("b h i d, b h j d -> b h i j", q, k) * self.scale + bias
        mask = rearrange(mask, "b j -> b 1 1 j")
        sim = sim.masked_fill(~mask, -torch.finfo(sim.dtype).max)
        out = einsum("b h i j, b h j d -> b h i d", sim.softmax(dim=-1), v)
        out = rearrange(out, "b h n d -> b n (h d)")
        return self.to_out(out)


class Resampler(nn.Module):
    def __init__(self, *, media_dim, dim, num_latents):
        super().__init__()
        self.latents = nn.Parameter(torch.randn(num_latents, dim))
        self.self_attn = Attention(media_dim, media_dim)
        self.cross_attn = Attention(dim, media_dim)
        self.to_logit = nn.Sequential(nn.LayerNorm(dim), nn.Linear(dim, 1))

    def forward(self, x, mask):
        x = x + self.self_attn(x, x, mask, alibi(3, x.shape[1]))
        latents = repeat(self.latents, "n d -> b n d", b=x.shape[0])
        latents = latents + self.cross_attn(latents, x, mask)
        pooled = reduce(latents, "b n d -> b d", "mean")
        return self.to_logit(pooled).squeeze(-1)


# %%
model = Resampler(media_dim=18, dim=10, num_latents=7)
opt = torch.optim.Adam(model.parameters(), lr=3e-3)
for _ in range(4):
    logits = model(media, valid)
    loss = nn.functional.binary_cross_entropy_with_logits(logits, ratings.float())
    loss.backward()
    opt.step()
    opt.zero_grad()
    print(loss.item())
