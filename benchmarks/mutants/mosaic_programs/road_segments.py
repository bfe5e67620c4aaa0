# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

device = "cuda" if torch.cuda.is_available() else "cpu"
N_CLASSES = 3

# %% stand-in
tiles = np.random.rand(6, 12, 12, 3)
masks = np.random.randint(0, 3, (6, 12, 12))


# %%
class Roads(Dataset):
    def __len__(self):
        return len(tiles)

    def __getitem__(self, i):
        image = torch.from_numpy(tiles[i].astype(np.float32))
        image = image.permute(2, 0, 1)
        mask = torch.from_numpy(masks[i]).long()
        return image, mask


class SegNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.enc = nn.Conv2d(3, 6, 3, padding=1)
        self.norm = nn.BatchNorm2d(6)
        self.down = nn.Conv2d(6, 8, 3, stride=2, padding=1)
        self.up = nn.ConvTranspose2d(8, 6, 2, stride=2)
        self.final = nn.Conv2d(12, N_CLASSES, 1)

    def forward(self, x):
        skip = F.relu(self.norm(self.enc(x)))
        deep = self.up(F.relu(self.down(skip)))
        both = torch.cat([skip, deep], dim=1)
        return self.final(both)


def iou(pred, mask, c):
    overlap = (pred == c) & (mask == c)
    union = (pred == c) | (mask == c)
    return (overlap.sum() / union.sum()).item()


# %%
loader = DataLoader(Roads(), batch_size=4)
model = SegNet().to(device)
criterion = nn.CrossEntropyLoss()
opt = torch.optim.Adam(model.parameters())
for image, mask in loader:
    image = image.to(device)
    mask = mask.to(device)
    logits = model(image)
    loss = criterion(logits, mask)
    opt.zero_grad()
    loss.backward()
    opt.step()
    pred = logits.argmax(dim=1)
    print(loss.item(), iou(pred, mask, 1))
