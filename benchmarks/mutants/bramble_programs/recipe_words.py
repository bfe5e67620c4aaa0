# %%
from collections import defaultdict

import torch
from torch import nn

WIDTH = 6

# %% stand-in
train_text = "whisk eggs sugar\nfry onion garlic in oil\nbake flour sugar butter\nboil rice\n"
test_text = "fry leek in butter\nwhisk cream\n"
sweet = torch.tensor([1, 0, 1, 0])
glove = torch.randn(15, 10)

# %%
vocab = defaultdict(lambda: len(vocab))
vocab["<unk>"] = 0


def pad(ids):
    while len(ids) < WIDTH:
        ids.append(0)
    return torch.tensor(ids)


train_lines = train_text.splitlines()
train_ids = torch.stack([pad([vocab[w] for w in s.split()]) for s in train_lines])
print(len(vocab), "words")


# %%
class Bag(nn.Module):
    def __init__(self, vectors):
        super().__init__()
        self.words = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.out = nn.Linear(self.words.embedding_dim, 2)

    def forward(self, ids):
        keep = ids > 0
        vectors = self.words(ids)
        vectors = vectors * keep[:, :, None]
        return self.out(vectors.sum(1) / keep.sum(1, keepdim=True))


bag = Bag(glove)
sgd = torch.optim.SGD(bag.parameters(), lr=0.3)

# %%
for _ in range(8):
    sgd.zero_grad()
    loss = nn.functional.cross_entropy(bag(train_ids), sweet)
    loss.backward()
    drift = torch.linalg.norm(bag.words.weight.grad)
    sgd.step()
    print(f"{loss.item():.4f} {drift.item():.4f}")

# %%
rows = []
for sentence in test_text.splitlines():
    rows.append(pad([vocab.get(w, 0) for w in sentence.split()]))
print(bag(torch.stack(rows)).softmax(1)[:, 1].tolist())
