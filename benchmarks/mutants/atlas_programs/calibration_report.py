# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn.metrics import f1_score
from torch.utils.data import DataLoader, TensorDataset

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
y_np = np.arange(75) % 6
X_np = np.random.randn(75, 11) + np.eye(11)[y_np] * 2

# %%
X = torch.from_numpy(X_np).float()
y = torch.from_numpy(y_np)
X_train, X_val = X[:50], X[50:]
y_train, y_val = y[:50], y[50:]
val_loader = DataLoader(TensorDataset(X_val, y_val), batch_size=8)

net = nn.Sequential(nn.Linear(11, 24), nn.ReLU(), nn.Linear(24, 6)).to(device)
opt = torch.optim.Adam(net.parameters(), lr=0.05)
for _ in range(6):
    loss = F.cross_entropy(net(X_train.to(device)), y_train.to(device))
    opt.zero_grad()
    loss.backward()
    opt.step()

# %%
def topk_accuracy(output, target, ks=(1, 3)):
    _, pred = output.topk(max(ks), 1, True, True)
    pred = pred.t()
    correct = pred.eq(target.view(1, -1).expand_as(pred))
    return [correct[:k].reshape(-1).float().sum().item() / target.size(0) for k in ks]


def expected_calibration_error(logits, target, n_bins=7):
    conf, pred = F.softmax(logits, dim=1).max(dim=1)
    right = (pred == target).float()
    edges = torch.linspace(0, 1, n_bins + 1, device=logits.device)
    ece = torch.zeros(1, device=logits.device)
    for lo, hi in zip(edges[:-1], edges[1:]):
        in_bin = (conf > lo) & (conf <= hi)
        if in_bin.any():
            ece += (conf[in_bin].mean() - right[in_bin].mean()).abs() * in_bin.float().mean()
    return ece.item()


def brier(logits, target):
    onehot = F.one_hot(target, logits.size(1))
    return (logits.softmax(1) - onehot).pow(2).sum(1).mean().item()

# %%
all_logits, all_labels = [], []
with torch.no_grad():
    for xb, yb in val_loader:
        all_logits.append(net(xb.to(device)))
        all_labels.append(yb)
logits = torch.cat(all_logits)
labels = torch.cat(all_labels).to(device)
print(topk_accuracy(logits, labels), expected_calibration_error(logits, labels), brier(logits, labels))

# %%
temperature = torch.ones(1, device=device, requires_grad=True)
t_opt = torch.optim.SGD([temperature], lr=0.1)
for _ in range(5):
    nll = F.cross_entropy(logits / temperature, labels)
    t_opt.zero_grad()
    nll.backward()
    t_opt.step()
scaled = (logits / temperature).detach()
print("T", temperature.item(), "ECE", expected_calibration_error(scaled, labels))
print("macro F1", f1_score(y_val.numpy(), scaled.argmax(1).cpu().numpy(), average="macro"))
