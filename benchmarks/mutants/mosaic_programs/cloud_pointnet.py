# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
clouds = np.random.randn(12, 20, 3)
shapes = [i % 4 for i in range(12)]


# %%
class PointNet(nn.Module):
    def __init__(self, num_classes):
        super().__init__()
        self.align = nn.Linear(3, 9)
        self.register_buffer("identity", torch.eye(3))
        self.conv = nn.Conv1d(3, 16, 1)
        self.bn = nn.BatchNorm1d(16)
        self.fc = nn.Linear(16, num_classes)

    def forward(self, points):
        centre = points.mean(1)
        turn = self.align(centre).view(points.size(0), 3, 3) + self.identity
        x = points @ turn
        x = x.transpose(1, 2)
        x = F.relu(self.bn(self.conv(x)))
        pooled = x.mean(dim=2)
        return self.fc(pooled)


def jitter(points):
    noise = torch.randn_like(points)
    return points + 0.01 * noise


# %%
xyz = torch.tensor(clouds, dtype=torch.float32)
kind = torch.tensor(shapes)
loader = DataLoader(TensorDataset(xyz, kind), batch_size=6)
model = PointNet(4).to(device)
opt = torch.optim.SGD(model.parameters(), 0.01, momentum=0.9)
guesses = []
model.train()
for points, label in loader:
    points = points.to(device)
    scores = model(jitter(points))
    loss = F.cross_entropy(scores, label.to(device))
    opt.zero_grad()
    loss.backward()
    opt.step()
    guesses.append(scores.argmax(1))
everything = torch.cat(guesses).cpu()
print(loss.item(), (everything == kind).float().mean().item())
