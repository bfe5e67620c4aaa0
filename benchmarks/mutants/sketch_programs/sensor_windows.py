# %%
import numpy as np
import torch
import torch.nn as nn

# %% stand-in
series = np.cumsum(np.random.randn(40, 3), axis=0).astype("float32")

# %%
s = torch.as_tensor(series)
print(s[-1])

# %%
lo = s.min(dim=0).values
hi = s.max(dim=0).values
print(lo, hi)

# %%
s = (s - lo) / (hi - lo)
print(s.mean(0))

# %%
chunks = [s[i : i + 8] for i in range(0, 32, 6)]
windows = torch.stack(chunks)
print(windows.std())

# %%
windows = windows.permute(0, 2, 1)
print(windows[0, 0])

# %%
enc = nn.Sequential(nn.Conv1d(3, 4, 3, padding=1), nn.Flatten(), nn.Linear(32, 2))
probe = torch.randn(2, 3, 8)
print(probe.mean())

# %%
print(enc(probe))

# %%
codes = enc(windows).detach()
print(codes.numpy().round(2))

# %%
per_step = codes.repeat_interleave(8, dim=0)
rows = windows.transpose(1, 2).reshape(48, 3)
print(torch.cat([rows, per_step], 1).mean(0))

# %%
half = len(s) // 2
print(s[:half].mean() - s[half:].mean())
