# %%
import random

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils import data

# %% stand-in
random.seed(14)
fasta = ["".join(random.choices("ACGTacgt", k=random.randint(14, 22))) + "\n" for _ in range(24)]
fasta[0] = "TTTTTTTTTTACGT\n"
binds = [i % 2 for i in range(24)]

# %%
reads = [row.rstrip() for row in fasta]
reads = [read.upper() for read in reads]  # repeats are soft-masked in the file
WIDTH = len(max(reads, key=len))


def one_hot(read):
    codes = torch.tensor(["ACGTN".find(base) for base in read.ljust(WIDTH, "N")])
    return F.one_hot(codes, 5).T.float()


class Reads(data.IterableDataset):
    def strands(self, read, label):
        x = one_hot(read)
        return [(x, label), (x.flip(1), label)]

    def __iter__(self):
        for read, label in zip(reads, binds, strict=True):
            yield from self.strands(read, label)


loader = data.DataLoader(Reads(), batch_size=16)

# %%
scanner = nn.Sequential(
    nn.Conv1d(5, 8, 5),
    nn.ReLU(),
    nn.Flatten(),
    nn.LazyLinear(2),
)
scanner(torch.zeros(2, 5, WIDTH))
print("weights", sum(p.numel() for p in scanner.parameters()))
opt = torch.optim.Adam(scanner.parameters(), lr=0.01)

# %%
for epoch in range(3):
    losses = []
    for batch in loader:
        loss = F.cross_entropy(scanner(batch[0]), batch[1])
        opt.zero_grad()
        loss.backward()
        opt.step()
        losses.append(loss.item())
    print(epoch, sum(losses) / len(losses))

print("strongest motif", scanner[0].weight.abs().sum((1, 2)).max().item())
