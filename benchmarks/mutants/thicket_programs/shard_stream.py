# %%
import torch
import torch.utils.data as data
from torch import nn

# %% stand-in
torch.manual_seed(6)
shards = [(torch.randn(24, 2, 16), torch.randint(0, 3, (24,))) for _ in range(3)]


# %%
class Shards(data.IterableDataset):
    """Serves whole minibatches, shard after shard."""

    def __init__(self, shards, size):
        self.shards, self.size = shards, size

    def cut(self, x, y):
        for i in range(0, len(x), self.size):
            yield x[i : i + self.size], y[i : i + self.size]

    def __iter__(self):
        for x, y in self.shards:
            yield from self.cut(x, y)


loader = data.DataLoader(Shards(shards, 12), batch_size=None)

# %%
net = nn.Sequential(
    nn.Conv1d(2, 6, 3),
    nn.ReLU(),
    nn.MaxPool1d(2),
    nn.Flatten(),
    nn.LazyLinear(3),
)
net(torch.zeros(1, 2, 16))
for p in net.parameters():
    if p.numel() > 10:
        nn.init.normal_(p, std=0.1)

criterion = nn.CrossEntropyLoss()
opt = torch.optim.SGD(net.parameters(), lr=0.1, momentum=0.9)
schedule = torch.optim.lr_scheduler.StepLR(opt, 1, 0.5)


def run_epoch(optimizer):
    total = 0.0
    for x, y in loader:
        optimizer.zero_grad()
        loss = criterion(net(x), y)
        loss.backward()
        optimizer.step()
        total += loss.item()
    return total


# %%
for _ in range(2):
    print("sgd", run_epoch(opt))
    schedule.step()

last_rate = schedule.get_last_lr()[0]
polish = torch.optim.Adam(net.parameters(), lr=last_rate)
print("adam", run_epoch(polish))
