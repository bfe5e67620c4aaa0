# %%
import random
import string

import torch
import torch.nn as nn
import torch.nn.functional as F

# %% stand-in
random.seed(3)
lines, origins = [], []
for i in range(48):
    stem = "".join(random.choices("abcdefgh", k=random.randint(2, 6)))
    lines.append((stem + ["ov", "son", "elli"][i % 3]).capitalize() + "\n")
    origins.append(i % 3)
lines[0] = "Zov\n"

# %%
ALPHABET = "_" + string.ascii_lowercase
names = [line.strip() for line in lines]
names = [name.lower() for name in names]
longest = len(max(names, key=len))


def encode(name):
    ids = torch.tensor([ALPHABET.find(ch) for ch in name])
    return torch.cat([ids, ids.new_zeros(max(0, longest - len(name)))])


letters = torch.stack([encode(name) for name in names])
lengths = torch.tensor([len(name) for name in names])
y = torch.tensor(origins)


# %%
class Reader(nn.Module):
    def __init__(self, hidden=16, train=True):
        super().__init__()
        self.is_train = train
        self.emb = nn.Embedding(len(ALPHABET), 8, padding_idx=0)
        self.gru = nn.GRU(8, hidden, batch_first=True)
        self.out = nn.Linear(hidden, 3)

    def forward(self, x, lens):
        states, _ = self.gru(self.emb(x))
        last = states[torch.arange(len(x)), lens - 1]
        return self.out(F.dropout(last, 0.1, self.training))


reader = Reader()
optim = torch.optim.Adam(reader.parameters(), 0.02)

# %%
for step in range(10):
    logits = reader(letters, lengths)
    loss = F.cross_entropy(logits, y)
    optim.zero_grad()
    loss.backward()
    optim.step()
    print(f"step {step}: {loss.item():.3f}")

reader.eval()
print("accuracy", (reader(letters, lengths).argmax(1) == y).float().mean().item())
