# %%
import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
reviews = ["good fun film", "bad slow dull plot", "great cast", "dull and bad", "fun plot"] * 2
stars = [1, 0, 1, 0, 1] * 2

# %%
word2id = {w: i + 1 for i, w in enumerate(sorted(set(" ".join(reviews).split())))}
vocab_size = len(word2id) + 1


def collate(rows):
    seqs = [torch.tensor([word2id[w] for w in text.split()]) for text, _ in rows]
    padded = nn.utils.rnn.pad_sequence(seqs, batch_first=True)
    labels = torch.tensor([star for _, star in rows]).float()
    return padded, labels


class Sentiment(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, 6)
        self.lstm = nn.LSTM(6, 9, batch_first=True)
        self.dropout = nn.Dropout()
        self.fc = nn.Linear(9, 1)

    def forward(self, x):
        h0 = torch.zeros(1, x.size(0), 9).to(device)
        c0 = torch.zeros_like(h0)
        states, _ = self.lstm(self.embedding(x), (h0, c0))
        last = states[:, -1]
        return self.fc(self.dropout(last)).squeeze(1)


# %%
loader = DataLoader(list(zip(reviews, stars, strict=True)), batch_size=5, collate_fn=collate)
model = Sentiment().to(device)
criterion = nn.BCEWithLogitsLoss()
optimizer = torch.optim.Adam(model.parameters())
losses = []
model.train()
for text, label in loader:
    text = text.to(device)
    label = label.to(device)
    optimizer.zero_grad()
    out = model(text)
    loss = criterion(out, label)
    loss.backward()
    optimizer.step()
    losses.append(loss.item())
print("train loss", np.mean(losses))
