# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
clips = [np.random.randn(256) for _ in range(18)]
words = [i % 3 for i in range(18)]


# %%
class Clips(Dataset):
    def __len__(self):
        return len(clips)

    def __getitem__(self, i):
        wave = torch.tensor(clips[i], dtype=torch.float32)
        spec = torch.stft(wave, 32, 16, window=torch.hann_window(32), return_complex=True)
        return spec.abs().log1p(), words[i]


class Spotter(nn.Module):
    def __init__(self, n_bins, n_classes):
        super().__init__()
        self.conv = nn.Conv1d(n_bins, 12, 3, stride=2, padding=1)
        self.norm = nn.BatchNorm1d(12)
        self.rnn = nn.GRU(12, 10, batch_first=True)
        self.head = nn.Linear(10, n_classes)

    def forward(self, spec):
        x = F.relu(self.norm(self.conv(spec)))
        x = x.permute(0, 2, 1)
        _, hidden = self.rnn(x)
        last = hidden[-1]
        return self.head(last)


# %%
loader = DataLoader(Clips(), batch_size=6)
model = Spotter(32 // 2 + 1, 3).to(device)
opt = torch.optim.Adam(model.parameters(), 1e-2)
history = []
for spec, word in loader:
    spec = spec.to(device)
    word = word.to(device)
    logits = model(spec)
    loss = F.cross_entropy(logits, word)
    opt.zero_grad()
    loss.backward()
    opt.step()
    history.append(loss.item())
print("mean loss", np.mean(history))
