# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn.metrics import f1_score

# %% stand-in
gen = np.random.default_rng(2)
beats = gen.normal(size=(33, 40, 2))  # recording, time, lead
rhythm = np.arange(33) % 4

# %%
sig = torch.from_numpy(beats).float().permute(0, 2, 1)
lab = torch.from_numpy(rhythm)
mu = sig.mean(dim=2, keepdim=True)
sig = (sig - mu) / sig.std(dim=2, keepdim=True)
ds = torch.utils.data.TensorDataset(sig, lab)
dl = torch.utils.data.DataLoader(ds, batch_size=8, shuffle=True)


# %%
class Res1d(nn.Module):
    def __init__(self, ch):
        super().__init__()
        self.c = nn.Conv1d(ch, ch, kernel_size=5, padding=2)
        self.n = nn.BatchNorm1d(ch)

    def forward(self, x):
        return F.relu(x + self.n(self.c(x)))


class ECGNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv1d(2, 10, kernel_size=7, stride=2, padding=3)
        self.res = Res1d(10)
        self.gap = nn.AdaptiveAvgPool1d(1)
        self.fc = nn.Linear(10, 4)

    def forward(self, x):
        x = self.res(self.stem(x))
        x = self.gap(x).squeeze(-1)
        return F.log_softmax(self.fc(x), dim=1)


ecg = ECGNet()
sgd = torch.optim.SGD(ecg.parameters(), lr=0.05)

# %%
for e in range(2):
    for xb, yb in dl:
        sgd.zero_grad()
        nll = F.nll_loss(ecg(xb), yb)
        nll.backward()
        sgd.step()
    print(e, nll.item())

# %%
ecg.eval()
y_hat = []
with torch.no_grad():
    for part in sig.split(8):
        y_hat.extend(ecg(part).argmax(dim=1).tolist())
print("macro F1", f1_score(rhythm, y_hat, average="macro"))
