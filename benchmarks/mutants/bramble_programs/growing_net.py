# %%
import numpy as np
import torch
from torch import nn

VAL_SHARE = 0.2

# %% stand-in
rng = np.random.RandomState(14)
readings = rng.randn(60, 16).astype("float32")
readings[5, 2] = readings[17, 9] = np.nan
wear = rng.rand(60).astype("float32")
# a chain of 11 pretrained layers, saved by position
exported = {str(i): torch.randn(15 - i, 16 - i) / 3 for i in range(11)}

# %%
broken = np.isnan(readings).any(axis=1)
good = np.flatnonzero(~broken)
x = torch.from_numpy(readings[good])
y = torch.from_numpy(wear[good])
n_val = int(VAL_SHARE * len(x))
n_fit = len(x) - n_val
x_fit, y_fit = x.narrow(0, 0, n_fit), y[:n_fit]
x_val, y_val = x[n_fit:], y[n_fit:]


# %%
def layer_from(weight):
    layer = nn.Linear(weight.size(1), weight.size(0), bias=False)
    with torch.no_grad():
        layer.weight.copy_(weight)
    return layer


order = sorted(exported, key=int)
trunk = nn.Sequential(*[layer_from(exported[k]) for k in order])
width = trunk[-1].in_features
trunk[-1] = nn.Linear(width, 1)
model = nn.Sequential(trunk, nn.Sigmoid(), nn.Flatten(0))
optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
criterion = nn.BCELoss()


# %%
def evaluate():
    with torch.no_grad():
        return criterion(model(x_val), y_val).item()


for epoch in range(6):
    optimizer.zero_grad()
    loss = criterion(model(x_fit), y_fit)
    loss.backward()
    optimizer.step()
    print(f"epoch {epoch}: train {loss.item():.4f} val {evaluate():.4f}")

# %%
early = nn.Sequential(*list(trunk.children())[:3])
with torch.no_grad():
    print("early activations", early(x_val).std().item())
