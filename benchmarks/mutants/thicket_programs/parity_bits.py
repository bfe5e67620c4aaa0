# %%
import numpy as np
import torch
from torch import nn
from torch.utils.data import BatchSampler, DataLoader, RandomSampler, TensorDataset

# %% stand-in
numbers = list(range(1, 64))
cfg = {"momentum": "0.9", "rate": 0.1}

# %%
BITS = 6


def to_bits(n):
    text = bin(n)[2:].zfill(BITS)
    return torch.tensor([float(b) for b in text])


inputs = torch.stack([to_bits(n) for n in numbers])
parity = inputs.sum(1).long() % 2
pairs = TensorDataset(inputs, parity)
# the data set is indexed with a whole list of rows at a time
rows = BatchSampler(RandomSampler(pairs), 21, drop_last=True)
loader = DataLoader(pairs, sampler=rows, batch_size=None)


# %%
@torch.jit.script
def leaky(x, slope: float):
    return torch.where(x > 0, x, x * slope)


class Parity(nn.Module):
    def __init__(self, hidden):
        super().__init__()
        dims = [BITS] + hidden.tolist()
        self.stack = nn.ModuleList(nn.Linear(dims[i], dims[i + 1]) for i in range(len(dims) - 1))
        self.last = nn.Linear(dims[-1], 2)

    def forward(self, x):
        for layer in self.stack:
            x = leaky(layer(x), 0.1)
        return self.last(x)


net = Parity(np.array([24, 12]))
momentum = float(cfg["momentum"])
opt = torch.optim.SGD(net.parameters(), lr=cfg["rate"], momentum=momentum)
warm = torch.optim.lr_scheduler.LinearLR(opt, 0.2, total_iters=4)

# %%
for epoch in range(4):
    for bits, odd in loader:
        opt.zero_grad()
        loss = nn.functional.cross_entropy(net(bits), odd)
        loss.backward()
        opt.step()
    warm.step()
    if epoch == 2:  # go on without momentum
        rate = warm.get_last_lr()[0]
        opt = torch.optim.SGD(net.parameters(), lr=rate)
    print(epoch, loss.item())
