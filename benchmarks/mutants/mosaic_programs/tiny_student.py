# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
features = np.random.randn(36, 10)
classes = np.arange(36) % 4


# %%
class MLP(nn.Module):
    def __init__(self, width, depth, n_classes=4):
        super().__init__()
        self.stem = nn.Linear(10, width)
        self.blocks = nn.ModuleList([nn.Linear(width, width) for _ in range(depth)])
        self.head = nn.Linear(width, n_classes)

    def forward(self, x):
        x = self.stem(x)
        for block in self.blocks:
            x = x + torch.tanh(block(x))
        return self.head(x)


def fit(model, objective):
    opt = torch.optim.SGD(model.parameters(), 0.05)
    model.train()
    for x, y in loader:
        x = x.to(device)
        y = y.to(device)
        logits = model(x)
        loss = objective(logits, x, y)
        opt.zero_grad()
        loss.backward()
        opt.step()
    return loss.item()


def distil(logits, x, y):
    with torch.no_grad():
        soft = (teacher(x) / 2).softmax(1)
    kl = F.kl_div((logits / 2).log_softmax(1), soft, reduction="batchmean")
    return 4 * kl + hard(logits, y)


# %%
data = TensorDataset(torch.FloatTensor(features), torch.tensor(classes).long())
loader = DataLoader(data, batch_size=18)
hard = nn.CrossEntropyLoss()
teacher = MLP(24, 2).to(device)
print("teacher", fit(teacher, lambda logits, x, y: hard(logits, y)))
student = MLP(24 // 3, 1).to(device)
print("student", fit(student, distil))
