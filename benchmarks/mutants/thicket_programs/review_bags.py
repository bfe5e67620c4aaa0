# %%
import random
from collections import defaultdict

import pandas as pd
import torch
import torch.nn as nn

# %% stand-in
random.seed(17)
words = ["good", "bad", "slow", "tasty", "cold", "kind", "loud", "cheap"]
reviews = pd.DataFrame({"text": [" ".join(random.choices(words, k=4)) for _ in range(40)]})
reviews["stars"] = [random.randint(1, 5) for _ in range(40)]
reviews["posted"] = pd.date_range("2024-05-01", periods=40)
new_reviews = ["good but pricey", "cold soup"]

# %%
reviews = reviews.sample(frac=1, random_state=1)
reviews = reviews[reviews.stars != 3].reset_index(drop=True)
vocab = defaultdict(lambda: len(vocab))
UNK = vocab["?"]
tokens = [[vocab[w] for w in text.split()] for text in reviews.text]
V = len(vocab)


def bag_of(docs):
    where = torch.tensor([(row, tok) for row, doc in enumerate(docs) for tok in doc]).T
    n = len(docs)
    counts = torch.sparse_coo_tensor(where, torch.ones(where.size(1)), size=(n, V))
    return counts.coalesce()


extra = pd.concat([reviews.stars > 3, pd.Series([len(t) for t in tokens], name="n")], axis=1)
liked = torch.tensor(extra["stars"].astype(float).values).float()
day = torch.tensor(reviews.posted.dt.dayofweek.values).long()
bags = bag_of(tokens)


# %%
class Sentiment(nn.Module):
    def __init__(self):
        super().__init__()
        self.table = nn.Parameter(torch.randn(V, 6) * 0.1)
        self.day = nn.Embedding(7, 6)
        self.top = nn.Sequential(nn.BatchNorm1d(6), nn.Linear(6, 1))

    def forward(self, bags, day):
        damped = torch.sparse_coo_tensor(bags.indices(), bags.values().log1p(), bags.shape)
        return self.top(damped.to_dense() @ self.table + self.day(day)).squeeze(1)


clf = Sentiment()
opt = torch.optim.Adam(clf.parameters(), lr=0.05)
for epoch in range(6):
    opt.zero_grad()
    loss = nn.functional.binary_cross_entropy_with_logits(clf(bags, day), liked)
    loss.backward()
    opt.step()
    print(epoch, loss.item())

# %%
clf.eval()
unseen = [[vocab.get(w, UNK) for w in text.split()] for text in new_reviews]
print(clf(bag_of(unseen), torch.tensor([0, 5])).sigmoid().tolist())
