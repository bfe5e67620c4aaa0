# %%
import itertools
from collections import defaultdict

import torch
import torch.distributions as td
from torch import nn
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence

ROOTS = ["C", "F", "G", "A"]
QUALITIES = ["maj", "min"]

# %% stand-in
songbook = "Cmaj Fmaj Gmaj Cmaj\n# verse\nAmin Fmaj Cmaj\nGmin Cmin Fmin Amaj Gmaj\n"
request = "Cmaj Dsus Gmaj"
mood = torch.tensor([0, 1, 1])

# %%
chords = [r + q for r, q in itertools.product(ROOTS, QUALITIES)]
index = defaultdict(lambda: len(index))
index["?"] = 0
for chord in chords:
    index[chord] = len(index)
n_symbols = len(index)

songs = []
for line in songbook.splitlines():
    if line[:1] == "#":
        continue
    songs.append(torch.tensor([index[c] for c in line.split()], dtype=torch.long))


# %%
class Listener(nn.Module):
    def __init__(self):
        super().__init__()
        self.emb = nn.Embedding(n_symbols, 5)
        self.rnn = nn.LSTM(self.emb.embedding_dim, 12)
        self.mood = nn.Linear(12, 2)

    def forward(self, batch):
        packed = pack_sequence([self.emb(s) for s in batch], enforce_sorted=False)
        out, lengths = pad_packed_sequence(self.rnn(packed)[0])
        return td.Categorical(logits=self.mood(out.sum(0) / lengths[:, None]))


listener = Listener()
opt = torch.optim.Adam(listener.parameters(), lr=0.05)

# %%
for n in range(8):
    guess = listener(songs)
    loss = nn.functional.nll_loss(guess.logits, mood) - 0.01 * guess.entropy().mean()
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(n, loss.item(), guess.log_prob(mood).mean().item())

# %%
asked = torch.tensor([index.get(c, 0) for c in request.split()])
print(listener([asked]).probs.tolist())
