# %%
import numpy as np
import torch
import torch.nn as nn

device = "cuda" if torch.cuda.is_available() else "cpu"
ALPHABET = "ABC123"
n_classes = len(ALPHABET) + 1

# %% stand-in
plates = np.random.rand(5, 8, 20)
texts = ["AB1", "C23", "A3", "BC12", "31"]


# %%
class CRNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 3, 3, stride=2, padding=1)
        self.act = nn.LeakyReLU()
        self.rnn = nn.GRU(12, 14, batch_first=True)
        self.fc = nn.Linear(14, n_classes)

    def forward(self, x):
        maps = self.act(self.conv(x))
        maps = maps.permute(0, 3, 1, 2)
        columns = maps.reshape(x.size(0), 10, 12)
        seq, _ = self.rnn(columns)
        return self.fc(seq)


def encode(texts):
    flat, lengths = [], []
    for text in texts:
        flat.extend([ALPHABET.index(c) + 1 for c in text])
        lengths.append(len(text))
    return torch.tensor(flat), torch.tensor(lengths, dtype=torch.long)


# %%
images = torch.from_numpy(plates).float()
images = images.unsqueeze(1)
targets, target_lengths = encode(texts)
frames = torch.full((5,), 20 // 2)
model = CRNN().to(device)
ctc = nn.CTCLoss()
opt = torch.optim.Adam(model.parameters())
for step in range(2):
    logits = model(images.to(device))
    log_probs = logits.log_softmax(2).transpose(0, 1)
    loss = ctc(log_probs.cpu(), targets, frames, target_lengths)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(step, loss.item())
path = logits.argmax(2)
print("blanks", (path == 0).sum().item())
