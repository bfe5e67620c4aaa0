# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
patients = np.random.randn(9, 5)
outcome = [0, 1, 1, 0, 1, 0, 0, 1, 1]

# %%
clf = nn.Sequential(nn.Linear(5, 8), nn.BatchNorm1d(8), nn.Dropout(0.3), nn.Linear(8, 1))
clf.to(device)
clf.eval()

# %%
X = torch.from_numpy(patients).float().to(device)
print(X.std())

# %%
print("first patient", clf(X[:1]).item())

# %%
noise = torch.randn_like(X)
print(noise.std())

# %%
print((clf(X + 0.1 * noise) - clf(X)).abs().max())

# %%
clf[2].train()
with torch.no_grad():
    draws = [clf(X).squeeze(1) for _ in range(6)]

# %%
runs = torch.stack(draws)
print(runs.std(0))

# %%
risk = torch.sigmoid(runs.mean(0))
print(risk.tolist())

# %%
y = torch.tensor(outcome).float().to(device)
print(F.binary_cross_entropy(risk.cpu(), y.cpu()))

# %%
bins = (risk * 4).long()
print(F.one_hot(bins, 4).sum(0))

# %%
print(np.percentile(risk.cpu().numpy(), [25, 75]))
