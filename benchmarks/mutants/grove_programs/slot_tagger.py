# %%
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

# %% stand-in
cities, days = ["oslo", "lima", "pune"], ["monday", "friday"]
corpus = []
for k in range(17):
    words = ["please"] * (k % 4) + ["fly", "to", cities[k % 3], "on", days[k % 2]]
    corpus.append((words, ["O"] * (k % 4 + 2) + ["CITY", "O", "DAY"]))

# %%
vocab = {w: i + 1 for i, w in enumerate(sorted({w for s, _ in corpus for w in s}))}
slots = {"O": 0, "CITY": 1, "DAY": 2}


def collate(rows):
    xs = [torch.tensor([vocab[w] for w in s]) for s, _ in rows]
    ys = [torch.tensor([slots[t] for t in ts]) for _, ts in rows]
    x = pad_sequence(xs, batch_first=True, padding_value=0)
    y = pad_sequence(ys, batch_first=True, padding_value=-100)
    return x, y


batches = DataLoader(corpus, batch_size=5, collate_fn=collate)


# %%
class SlotFiller(nn.Module):
    def __init__(self, n_words, n_slots, hidden=11, layers=2):
        super().__init__()
        self.hidden, self.layers = hidden, layers
        self.embed = nn.Embedding(n_words, 9, padding_idx=0)
        self.rnn = nn.LSTM(9, hidden, num_layers=layers, batch_first=True, bidirectional=True)
        self.out = nn.Linear(2 * hidden, n_slots)

    def init_state(self, n):
        h0 = torch.zeros(self.layers * 2, n, self.hidden)
        c0 = torch.zeros(self.layers * 2, n, self.hidden)
        return h0, c0

    def forward(self, x):
        state = self.init_state(x.size(0))
        seq, _ = self.rnn(self.embed(x), state)
        return self.out(seq)


tagger = SlotFiller(len(vocab) + 1, len(slots))
xent = nn.CrossEntropyLoss()
adam = torch.optim.Adam(tagger.parameters(), lr=0.02)

# %%
for epoch in range(3):
    for x, y in batches:
        scores = tagger(x)
        loss = xent(scores.reshape(-1, len(slots)), y.reshape(-1))
        adam.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(tagger.parameters(), 1.0)
        adam.step()
    print(epoch, round(loss.item(), 4))

# %%
with torch.no_grad():
    guess = tagger(x).argmax(-1)
keep = y != -100
print("token acc", (guess[keep] == y[keep]).float().mean().item())
