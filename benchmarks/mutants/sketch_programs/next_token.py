# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
text = "the cat sat on the mat"

# %%
stoi = {c: i + 1 for i, c in enumerate(sorted(set(text)))}
V = len(stoi) + 1
print(V)

# %%
lm = nn.Sequential(nn.Embedding(V, 8), nn.Linear(8, V)).to(device)

# %%
ids = torch.tensor([stoi[c] for c in text])
print(ids)

# %%
ids = ids.to(device)
ids = ids.unsqueeze(0)
print(ids.sum())

# %%
with torch.no_grad():
    logits = lm(ids)
print(logits[0, -1])

# %%
p = torch.softmax(logits[:, -1] / 0.8, dim=-1)
print(p.max())

# %%
nxt = torch.multinomial(p, 1)
print(nxt.item())

# %%
longer = torch.cat([ids, nxt], dim=1)
print(longer[0].tolist())

# %%
nll = F.cross_entropy(logits[0], longer[0, 1:])
print("perplexity", torch.exp(nll).item())

# %%
print(p.cpu().numpy().round(3))
