# %%
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
MAXLEN = 9

# %% stand-in
import random
sessions = [[random.randint(1, 26) for _ in range(random.randint(3, 14))] for _ in range(17)]
sessions[0][-2:] = [26, 26]

# %%
item_num = max(max(s) for s in sessions)


def pad_right(seq):
    seq = torch.tensor(seq[-MAXLEN:])
    return F.pad(seq, (0, MAXLEN - len(seq)))


def collate(batch):
    inputs = torch.stack([pad_right(s[:-1]) for s in batch])
    targets = torch.stack([pad_right(s[1:]) for s in batch])
    return inputs, targets


loader = DataLoader(sessions, batch_size=6, collate_fn=collate)

# %%
class SASRec(nn.Module):
    def __init__(self, item_num, d=16):
        super().__init__()
        self.item_emb = nn.Embedding(item_num + 1, d, padding_idx=0)
        self.pos_emb = nn.Embedding(MAXLEN, d)
        self.block = nn.TransformerEncoderLayer(d, 2, 24, dropout=0.0, batch_first=True)
        self.register_buffer("future", torch.ones(MAXLEN, MAXLEN).triu(1).bool())

    def forward(self, seq):
        positions = torch.arange(seq.size(1), device=seq.device)
        h = self.item_emb(seq) + self.pos_emb(positions)
        padding = seq == 0
        h = self.block(h, src_mask=self.future, src_key_padding_mask=padding)
        return h @ self.item_emb.weight.T

# %%
model = SASRec(item_num).to(device)
adam = torch.optim.Adam(model.parameters(), lr=0.01, betas=(0.9, 0.98))
for epoch in range(2):
    running = 0.0
    for seq, nxt in loader:
        seq, nxt = seq.to(device), nxt.to(device)
        logits = model(seq)
        loss = F.cross_entropy(logits.transpose(1, 2), nxt, ignore_index=0)
        adam.zero_grad()
        loss.backward()
        adam.step()
        running += loss.item()
    print("epoch", epoch, "loss", running / len(loader))

# %%
hit = 0
with torch.no_grad():
    for seq, nxt in loader:
        last = (seq != 0).sum(dim=1) - 1
        rows = torch.arange(seq.size(0))
        scores = model(seq.to(device)).cpu()[rows, last]
        top5 = scores.topk(5, dim=-1).indices
        hit += (top5 == nxt[rows, last].unsqueeze(1)).sum().item()
print("HR@5", hit / len(sessions))
