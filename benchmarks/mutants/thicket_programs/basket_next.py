# %%
import random
from collections import defaultdict

import torch
import torch.nn.functional as F
from torch import nn

# %% stand-in
random.seed(8)
shelf = [f"sku{i}" for i in range(15)]
history = [random.choices(shelf, k=5) for _ in range(40)]
today = [["sku1", "kiwi", "sku3", "sku2"], ["sku4", "sku9", "mango", "sku0"]]
card_hashes = [random.randint(-(2**31), 2**31) for _ in range(40)]

# %%
item_ids = defaultdict(lambda: len(item_ids))
UNKNOWN = item_ids["<unk>"]
baskets = torch.tensor([[item_ids[item] for item in row] for row in history])
seen, bought = baskets[:, :-1], baskets[:, -1]
BUCKETS = 11
shopper = torch.remainder(torch.tensor(card_hashes), BUCKETS)


class NextItem(nn.Module):
    def __init__(self, n_items, dim):
        super().__init__()
        self.items = nn.Embedding(n_items, dim)
        self.shoppers = nn.Embedding(BUCKETS, dim)
        self.project = nn.Linear(dim, dim)

    def forward(self, seen, shopper):
        catalogue = self.project(self.items.weight)
        taste = self.items(seen).mean(1) + self.shoppers(shopper)
        return taste @ catalogue.T


# %%
rec = NextItem(len(item_ids), 8)
opt = torch.optim.Adagrad(rec.parameters(), lr=0.1)
for epoch in range(8):
    scores = rec(seen, shopper)
    right = scores[torch.arange(len(scores)), bought]
    rival = scores.masked_fill(F.one_hot(bought, scores.size(1)).bool(), -1e4).amax(1)
    gaps = torch.stack([rival, right]).diff(dim=0)
    hinge = torch.clamp(1 - gaps, min=0)
    loss = torch.mean(hinge)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(epoch, round(loss.item(), 4))


# %%
def lookup(row):
    return [item_ids.get(item, UNKNOWN) for item in row]


fresh = torch.tensor([lookup(row) for row in today])
with torch.no_grad():
    print(rec(fresh, shopper[:2]).topk(3).values)
