# %%
import copy
import json

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

# %% stand-in
rng = np.random.default_rng(13)
shapes = {"2": (7, 14), "6": (14, 9), "10": (9, 3)}
exported = {name: rng.normal(size=shape) * 0.3 for name, shape in shapes.items()}
samples = torch.randn(36, 7)
species = rng.choice([101, 102, 205, 310, 311], 36).tolist()
class_file = json.dumps({101: 0, 102: 1, 205: 2, 310: 3, 311: 4})

# %%
# the kernels were exported under the number of their layer
order = sorted(exported, key=int)
layers = []
for name in order:
    kernel = exported[name]
    dense = nn.Linear(*kernel.shape)
    dense.weight.data.copy_(torch.tensor(kernel.T))
    layers += [dense, nn.ReLU()]
ported = nn.Sequential(*layers[:-1])

classes = {int(key): index for key, index in json.loads(class_file).items()}
targets = torch.tensor([classes.get(code, -1) for code in species])

# %%
ported[4] = nn.Linear(9, 5)
nn.utils.parametrizations.weight_norm(ported[2])
opt = torch.optim.Adam(ported.parameters(), lr=0.02)


def fit(epochs):
    for epoch in range(epochs):
        opt.zero_grad()
        loss = F.cross_entropy(ported(samples), targets)
        loss.backward()
        opt.step()
        print("epoch", epoch, "loss", loss.item())


fit(6)

# %%
extractor = copy.deepcopy(ported)
extractor[4] = nn.Identity()
with torch.no_grad():
    embedded = extractor(samples)

centres = torch.stack([embedded[targets == c].mean(0) for c in targets.unique()])
nearest = targets.unique()[torch.cdist(embedded, centres).argmin(1)]
print("nearest centre accuracy", (nearest == targets).float().mean().item())

# %%
with torch.no_grad():
    print("softmax accuracy", (ported(samples).argmax(1) == targets).float().mean().item())
