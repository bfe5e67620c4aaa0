# %%
from dataclasses import dataclass

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader


@dataclass
class Args:
    n_songs: int = 31
    audio_dim: int = 13
    width: int = 12
    batch_size: int = 8


args = Args()
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
import random
audio = torch.randn(31, 13)
listens = [(random.sample(range(31), random.randint(1, 6)), random.uniform(15, 60), random.randrange(31)) for _ in range(21)]

# %%
def bag_collate(rows):
    histories, ages, targets = zip(*rows)
    flat = torch.tensor([song for h in histories for song in h])
    sizes = torch.tensor([0] + [len(h) for h in histories])
    offsets = sizes[:-1].cumsum(dim=0)
    age = torch.tensor(ages).unsqueeze(1) / 100
    return flat, offsets, age, torch.tensor(targets)


batches = DataLoader(listens, batch_size=args.batch_size, collate_fn=bag_collate)

# %%
class TwoTower(nn.Module):
    def __init__(self, args):
        super().__init__()
        self.history = nn.EmbeddingBag(args.n_songs, 10, mode="mean")
        self.user_mlp = nn.Linear(10 + 1, args.width)
        self.song_mlp = nn.Sequential(nn.Linear(args.audio_dim, 20), nn.GELU(), nn.Linear(20, args.width))
        self.log_temp = nn.Parameter(torch.tensor(1.0))

    def user(self, flat, offsets, age):
        taste = self.history(flat, offsets)
        return F.normalize(self.user_mlp(torch.cat([taste, age], dim=1)), dim=1)

    def song(self, features):
        return F.normalize(self.song_mlp(features), dim=1)


towers = TwoTower(args).to(device)
catalogue = audio.to(device)
optimiser = torch.optim.Adagrad(towers.parameters(), lr=0.05)

# %%
for epoch in range(2):
    for batch in batches:
        flat, offsets, age, target = (t.to(device) for t in batch)
        u = towers.user(flat, offsets, age)
        s = towers.song(catalogue[target])
        sim = u @ s.T * towers.log_temp.exp()
        diagonal = torch.arange(u.size(0), device=device)
        loss = F.cross_entropy(sim, diagonal)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(f"epoch {epoch}: in-batch loss {loss.item():.4f}")

# %%
index = towers.song(catalogue).detach()
found = []
for batch in batches:
    flat, offsets, age, target = (t.to(device) for t in batch)
    nearest = (towers.user(flat, offsets, age) @ index.T).topk(10, dim=1)[1]
    found.extend((nearest == target.view(-1, 1)).any(dim=1).tolist())
print("recall@10:", sum(found) / len(found))
