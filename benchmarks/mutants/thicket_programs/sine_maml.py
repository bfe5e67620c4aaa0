# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.func import functional_call, jacrev, vmap

# %% stand-in
torch.manual_seed(10)
GRID = torch.linspace(-3, 3, 14)
tasks = [(1 + 0.3 * i) * torch.sin(GRID + i)[:, None] for i in range(3)]


# %%
def make_mlp(n_in, hidden):
    widths = [n_in] + hidden.tolist()
    layers = []
    for i in range(len(widths) - 1):
        layers += [nn.Linear(widths[i], widths[i + 1]), nn.Tanh()]
    return nn.Sequential(*layers, nn.Dropout(0.05), nn.Linear(widths[-1], 1))


learner = make_mlp(1, np.full(2, 16))
outer = torch.optim.Adam(learner.parameters(), lr=0.01)
cosine = torch.optim.lr_scheduler.CosineAnnealingLR(outer, 8)


def adapt(x, y):
    weights = dict(learner.named_parameters())
    loss = F.mse_loss(functional_call(learner, weights, (x,)), y)
    grads = torch.autograd.grad(loss, list(weights.values()), create_graph=True)
    return {k: w - 0.05 * g for (k, w), g in zip(weights.items(), grads, strict=True)}


# %%
for round_ in range(4):
    x = GRID.unsqueeze(1)
    meta_loss = 0
    for y in tasks:
        fast = adapt(x[::2], y[::2])
        guess = functional_call(learner, fast, (x[1::2],))
        meta_loss = meta_loss + torch.cat([guess, -y[1::2]], 1).sum(1).square().mean()
    outer.zero_grad()
    meta_loss.backward()
    outer.step()
    cosine.step()
    print(round_, meta_loss.item())


# %%
def curve(point):
    value = learner(point)
    return value, value.detach()


slope_at = jacrev(curve, has_aux=True)
slopes_at = vmap(slope_at, randomness="same")
slopes, values = slopes_at(torch.linspace(-1, 1, 5)[:, None])
print("steepest", slopes.abs().max().item())
print("highest", values.max().item())
