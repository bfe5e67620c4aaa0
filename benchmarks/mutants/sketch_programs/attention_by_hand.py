# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

B, T, D, H = 2, 5, 12, 3

# %% stand-in
tokens = torch.randint(0, 20, (B, T))

# %%
x = nn.Embedding(20, D)(tokens)
qkv = nn.Linear(D, 3 * D)
print(x.std())

# %%
q, k, v = qkv(x).chunk(3, dim=-1)
print(q.mean(), k.mean())

# %%
q = q.view(B, T, H, D // H).permute(0, 2, 1, 3)
k = k.view(B, T, H, -1).transpose(1, 2)
v = v.view(B, T, H, -1).transpose(1, 2)
print(v[0, 0, 0])

# %%
scores = q @ k.mT / 2
print(scores[0, 0])

# %%
allowed = torch.ones(T, T).tril().bool()
scores = scores.masked_fill(~allowed, -1e9)
print(scores.max())

# %%
att = F.softmax(scores, dim=-1)
print(att[0, 0, 2])

# %%
ctx = att @ v
print(ctx.norm())

# %%
merged = ctx.transpose(1, 2).reshape(B, T, D)
print((merged + x).mean())

# %%
ref = F.scaled_dot_product_attention(q, k, v, is_causal=True)
assert torch.allclose(ref, ctx, atol=1e-5)
print(ref.norm())
