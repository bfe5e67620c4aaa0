# %%
import numpy as np
import torch
import torch.nn as nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from torch.utils.data import DataLoader, Dataset

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
stays = [np.random.randn(np.random.randint(3, 12), 7) for _ in range(19)]
outcomes = [i % 3 for i in range(19)]

# %%
class Stays(Dataset):
    def __init__(self, stays, outcomes):
        self.stays, self.outcomes = stays, outcomes

    def __len__(self):
        return len(self.stays)

    def __getitem__(self, i):
        vitals = torch.tensor(self.stays[i], dtype=torch.float32)
        return vitals, self.outcomes[i]


def my_collate(batch):
    batch = sorted(batch, key=lambda pair: len(pair[0]), reverse=True)
    seqs = [s for s, _ in batch]
    lens = torch.tensor([s.size(0) for s in seqs])
    padded = pad_sequence(seqs, batch_first=True)
    return padded, lens, torch.tensor([label for _, label in batch])


dl = DataLoader(Stays(stays, outcomes), batch_size=5, shuffle=True, collate_fn=my_collate)

# %%
class AttnGRU(nn.Module):
    def __init__(self, n_vitals, hidden, n_out):
        super().__init__()
        self.hidden = hidden
        self.gru = nn.GRU(n_vitals, hidden, num_layers=2, batch_first=True)
        self.score = nn.Linear(hidden, 1)
        self.fc = nn.Linear(2 * hidden, n_out)

    def forward(self, x, lens):
        h0 = torch.zeros(2, x.size(0), self.hidden).to(x.device)
        packed = pack_padded_sequence(x, lens, batch_first=True)
        out, hn = self.gru(packed, h0)
        out, _ = pad_packed_sequence(out, batch_first=True)
        real = torch.arange(out.size(1))[None, :] < lens[:, None]
        e = self.score(out).squeeze(2).masked_fill(~real.to(x.device), float("-inf"))
        context = torch.bmm(e.softmax(dim=1).unsqueeze(1), out).squeeze(1)
        return self.fc(torch.cat([context, hn[-1]], dim=1))

# %%
clf = AttnGRU(7, 13, 3).to(device)
ce = nn.CrossEntropyLoss()
sgd = torch.optim.SGD(clf.parameters(), lr=0.1)
for x, lens, y in dl:
    loss = ce(clf(x.to(device), lens), y.to(device))
    sgd.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(clf.parameters(), 1.0)
    sgd.step()
    print(round(loss.item(), 4))

# %%
cm = torch.zeros(3, 3)
with torch.no_grad():
    for x, lens, y in dl:
        _, guess = torch.max(clf(x.to(device), lens), 1)
        for t, p in zip(y, guess.cpu()):
            cm[t, p] += 1
f1 = 2 * cm.diag() / (cm.sum(0) + cm.sum(1))
print("macro F1", f1.mean().item())
