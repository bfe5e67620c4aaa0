# %%
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
S, C = 4, 6

# %% stand-in
pictures = np.random.randint(0, 255, (10, 32, 32, 3), dtype=np.uint8)
label_files = [
    [[np.random.randint(6), *np.random.uniform(0.1, 0.9, 2).tolist(), 0.3, 0.2] for _ in range(1 + i % 3)]
    for i in range(10)
]

# %%
class FruitDataset(Dataset):
    def __init__(self, pictures, labels):
        self.pictures = pictures
        self.labels = labels

    def __len__(self):
        return len(self.pictures)

    def __getitem__(self, idx):
        img = self.pictures[idx].astype(np.float32) / 255
        img = torch.from_numpy(img).permute(2, 0, 1)
        grid = torch.zeros(S, S, 5 + C)
        for cls, x, y, w, h in self.labels[idx]:
            i, j = int(S * y), int(S * x)
            grid[i, j, 0] = 1
            grid[i, j, 1:5] = torch.tensor([S * x - j, S * y - i, w, h])
            grid[i, j, 5 + cls] = 1
        return img, grid


train_loader = DataLoader(FruitDataset(pictures, label_files), batch_size=7, shuffle=True)

# %%
def block(cin, cout):
    return nn.Sequential(nn.Conv2d(cin, cout, 3, padding=1), nn.BatchNorm2d(cout), nn.LeakyReLU(0.1), nn.MaxPool2d(2))


class Yolo(nn.Module):
    def __init__(self):
        super().__init__()
        self.darknet = nn.Sequential(block(3, 8), block(8, 12))
        self.fcs = nn.Sequential(nn.Flatten(), nn.Linear(12 * 8 * 8, 40), nn.LeakyReLU(0.1), nn.Linear(40, S * S * (5 + C)))

    def forward(self, x):
        out = self.fcs(self.darknet(x))
        return out.view(-1, S, S, 5 + C)


def yolo_loss(pred, target):
    obj = target[..., 0] == 1
    conf = torch.sigmoid(pred[..., 0])
    conf_loss = nn.functional.binary_cross_entropy(conf, target[..., 0])
    box_pred = torch.sigmoid(pred[..., 1:5])
    box_loss = ((box_pred[obj] - target[..., 1:5][obj]) ** 2).sum(dim=1)
    classes = target[obj][:, 5:].argmax(dim=1)
    class_loss = nn.functional.cross_entropy(pred[obj][:, 5:], classes)
    return conf_loss + 5 * box_loss.mean() + class_loss

# %%
model = Yolo().to(DEVICE)
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
for epoch in range(2):
    mean_loss = []
    for x, y in train_loader:
        x, y = x.to(DEVICE), y.to(DEVICE)
        loss = yolo_loss(model(x), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        mean_loss.append(loss.item())
    print("Mean loss was", np.mean(mean_loss))
