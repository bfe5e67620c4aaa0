# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
n_classes = 5
VOID = 255

# %% stand-in
raw_images = np.random.rand(10, 20, 28, 3)
raw_masks = np.random.randint(0, 5, (10, 20, 28)).astype(np.uint8)
raw_masks[:, :2] = 255

# %%
X = torch.tensor(raw_images, dtype=torch.float32).permute(0, 3, 1, 2)
mean = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
X = X - mean
Y = torch.from_numpy(raw_masks).long()
loader = DataLoader(TensorDataset(X, Y), batch_size=4)

# %%
class FCN(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.enc1 = nn.Conv2d(3, 8, 3, padding=1)
        self.enc2 = nn.Conv2d(8, 12, 3, padding=1)
        self.pool = nn.MaxPool2d(2)
        self.up = nn.ConvTranspose2d(12, 6, kernel_size=2, stride=2)
        self.classifier = nn.Conv2d(14, n_classes, 1)

    def forward(self, x):
        skip = F.relu(self.enc1(x))
        deep = F.relu(self.enc2(self.pool(skip)))
        merged = torch.cat([self.up(deep), skip], dim=1)
        return self.classifier(merged)


model = FCN(n_classes).to(device)
class_weights = torch.tensor([0.5, 1.0, 1.0, 2.0, 2.0]).to(device)
criterion = nn.CrossEntropyLoss(weight=class_weights, ignore_index=VOID)
optimizer = torch.optim.Adam(model.parameters(), lr=0.003)

# %%
for epoch in range(2):
    for imgs, masks in loader:
        imgs = imgs.to(device)
        masks = masks.to(device)
        optimizer.zero_grad()
        loss = criterion(model(imgs), masks)
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch}: {loss.item():.4f}")

# %%
def fast_hist(pred, label, n):
    valid = (label >= 0) & (label < n)
    pairs = n * label[valid] + pred[valid]
    return torch.bincount(pairs, minlength=n**2).reshape(n, n)


hist = torch.zeros(n_classes, n_classes, dtype=torch.long)
model.eval()
with torch.no_grad():
    for imgs, masks in loader:
        pred = model(imgs.to(device)).argmax(dim=1).cpu()
        hist += fast_hist(pred, masks, n_classes)
iou = hist.diag() / (hist.sum(0) + hist.sum(1) - hist.diag())
print("mIoU", iou.mean().item(), "pixel acc", (hist.trace() / hist.sum()).item())
