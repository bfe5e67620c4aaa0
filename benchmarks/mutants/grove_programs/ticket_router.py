# %%
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

device = "cuda" if torch.cuda.is_available() else "cpu"
MAX_LEN = 9

# %% stand-in
tickets = [torch.randint(1, 40, (4 + k % 8,)).tolist() for k in range(23)]
queues = [k % 3 for k in range(23)]


# %%
class TicketDataset(Dataset):
    def __init__(self, texts, labels):
        self.texts, self.labels = texts, labels

    def __len__(self):
        return len(self.texts)

    def __getitem__(self, i):
        ids = self.texts[i][:MAX_LEN]
        ids = ids + [0] * (MAX_LEN - len(ids))
        return {"input_ids": torch.tensor(ids), "label": torch.tensor(self.labels[i])}


class Router(nn.Module):
    def __init__(self, vocab_size, d_model, num_labels):
        super().__init__()
        self.tok = nn.Embedding(vocab_size, d_model)
        self.register_buffer("pe", torch.randn(32, d_model) * 0.1)
        self.encoder = nn.TransformerEncoderLayer(d_model, 2, 28, dropout=0.0, batch_first=True)
        self.classifier = nn.Linear(d_model, num_labels)

    def forward(self, input_ids):
        pad = input_ids == 0
        x = self.tok(input_ids) + self.pe[: input_ids.size(1)]
        x = self.encoder(x, src_key_padding_mask=pad)
        keep = (~pad).unsqueeze(-1).float()
        pooled = (x * keep).sum(dim=1) / keep.sum(dim=1)
        return self.classifier(pooled)


# %%
dl = DataLoader(TicketDataset(tickets, queues), batch_size=6)
model = Router(40, 16, 3).to(device)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.AdamW(model.parameters(), lr=5e-3)


def train_fn():
    seen = []
    for batch in dl:
        batch = {k: v.to(device) for k, v in batch.items()}
        loss = criterion(model(batch["input_ids"]), batch["label"])
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        seen.append(loss.item())
    return sum(seen) / len(seen)


for epoch in range(2):
    print(epoch, train_fn())

# %%
chunks = []
with torch.no_grad():
    for batch in dl:
        chunks.append(model(batch["input_ids"].to(device)).softmax(dim=1))
submission = torch.cat(chunks).cpu().numpy()
print(submission.mean(axis=0))
