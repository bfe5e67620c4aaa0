# %%
import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence

# %% stand-in
sentences = [[4, 2, 9], [3, 1, 5, 7, 8], [6, 2], [9, 9, 1, 4]]

# %%
seqs = [torch.tensor(s) for s in sentences]
lengths = torch.tensor([len(s) for s in seqs])
print(lengths)

# %%
batch = pad_sequence(seqs, batch_first=True)
print(batch)

# %%
emb = nn.Embedding(int(batch.max()) + 1, 6)
gru = nn.GRU(6, 7, batch_first=True)

# %%
with torch.no_grad():
    states, _ = gru(emb(batch))
print(states[0, 0])

# %%
mask = torch.arange(batch.size(1)) < lengths[:, None]
print(mask.sum(1))

# %%
zeroed = states.masked_fill(~mask[..., None], 0)
pooled = zeroed.sum(1) / lengths[:, None]
print(pooled[0])

# %%
last = lengths - 1
print(last.tolist())

# %%
final = states[torch.arange(4), last]
print(final.numpy().round(2))

# %%
both = torch.cat([pooled, final], dim=1)
print((both @ both.T).diag())
