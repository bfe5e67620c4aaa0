# %%
import glob

import numpy as np
import torch
from torch import nn

WIDTHS = [7, 12, 9]

# %% stand-in
rng = np.random.RandomState(7)
for i in range(3):
    np.save(f"shard_{i}.npy", rng.randn(10, 7).astype("float32"))
np.save("labels.npy", rng.randint(0, 3, 30))
release = {"model.embed.weight": torch.randn(7, 7), "model.embed.bias": torch.zeros(7)}
release["ema_model.embed.weight"] = torch.randn(7, 7)

# %%
files = sorted(glob.glob("shard_*.npy"))
X = torch.cat([torch.from_numpy(np.load(f)) for f in files])
y = torch.from_numpy(np.load("labels.npy"))


# %%
def mlp(n_out):
    sizes = WIDTHS.copy()
    sizes.append(n_out)
    layers = []
    for i in range(len(sizes) - 1):
        layers += [nn.Linear(sizes[i], sizes[i + 1]), nn.Tanh()]
    return nn.Sequential(*layers[:-1])


class Stem(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Linear(7, 7)
        self.register_buffer("gain", torch.ones(7), persistent=False)

    def forward(self, x):
        return self.embed(x) * self.gain


# %%
wanted = {k: v for k, v in release.items() if k.startswith("model.")}
weights = {k.removeprefix("model."): v for k, v in wanted.items()}
stem = Stem()
stem.load_state_dict(weights)
stem.gain[:] = torch.tensor(0.5)
head = mlp(3)
opt = torch.optim.Adam(head.parameters(), lr=0.02)

for epoch in range(8):
    loss = nn.functional.cross_entropy(head(stem(X)), y)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(epoch, loss.item())

# %%
served = mlp(3)
served.load_state_dict(head.state_dict())
print("accuracy", (served(stem(X)).argmax(1) == y).float().mean().item())
