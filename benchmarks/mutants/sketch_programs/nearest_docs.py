# %%
import numpy as np
import torch
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
doc_vectors = [torch.randn(12) for _ in range(9)]
query_np = np.random.randn(3, 12)

# %%
docs = torch.stack(doc_vectors)
print(docs.norm())

# %%
docs = docs.to(device)
docs = F.normalize(docs, dim=-1)
print(docs[0, :3])

# %%
queries = torch.tensor(query_np, dtype=torch.float32, device=device)
print(queries.mean())

# %%
sims = queries @ docs.T
print(sims[0])

# %%
k = min(10, len(docs))
hits = sims.topk(k).indices
print(hits[0].tolist())

# %%
gold = torch.tensor([1, 4, 7]).to(device)
found = hits == gold[:, None]
print(found[:, :3].sum())

# %%
ranks = found.nonzero(as_tuple=True)[1] + 1.0
print("MRR", (1 / ranks).mean().item())

# %%
discount = torch.log2(ranks + 1)
print("nDCG", (1 / discount).mean().item())

# %%
print(docs[hits[:, 0]].mean(dim=1))
