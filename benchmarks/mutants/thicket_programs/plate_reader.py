# %%
import torch
import torch.nn as nn
from torch.utils.data import BatchSampler, DataLoader, SequentialSampler, TensorDataset

# %% stand-in
torch.manual_seed(7)
photos = torch.rand(16, 1, 12, 32)
plates = [7, 4312, 88, 905, 1200, 64, 3, 7781, 450, 19, 2024, 300, 5, 61, 9999, 802]

# %%
DIGITS = 4
texts = [str(number).zfill(DIGITS) for number in plates]
digits = torch.stack([torch.tensor([int(ch) for ch in text]) for text in texts])
dataset = TensorDataset(photos, digits)
batches = BatchSampler(SequentialSampler(dataset), 8, drop_last=False)
loader = DataLoader(dataset, batch_sampler=batches)


# %%
class Crnn(nn.Module):
    def __init__(self, classes):
        super().__init__()
        self.stem = nn.Conv2d(3, 6, 3, padding=1)
        self.shrink = nn.MaxPool2d((2, 8))
        self.columns = nn.AdaptiveAvgPool2d((1, None))
        self.rnn = nn.GRU(6, 10, batch_first=True)
        self.fc = nn.Linear(10, classes)

    def forward(self, img):
        maps = self.shrink(torch.relu(self.stem(img)))
        seq = self.columns(maps).squeeze(2).transpose(1, 2)
        return self.fc(self.rnn(seq)[0])


# built for colour pictures of six symbols; ours are grey, with ten
crnn = Crnn(6)
crnn.stem = nn.Conv2d(1, 6, 3, padding=1)
crnn.fc = nn.Linear(10, 10)

# %%
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.RMSprop(crnn.parameters(), lr=0.01)
for epoch in range(3):
    running = 0.0
    for img, want in loader:
        scores = crnn(img)
        loss = loss_fn(scores.transpose(1, 2), want)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        running += loss.item()
    print(f"epoch {epoch} loss {running / len(loader):.4f}")

# %%
crnn.eval()
with torch.no_grad():
    read = crnn(photos).argmax(-1)
print("digits right", (read == digits).float().mean().item())
print("plates right", (read == digits).all(1).float().mean().item())
