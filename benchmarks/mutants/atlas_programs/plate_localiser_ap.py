# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

device = torch.device('cuda') if torch.cuda.is_available() else torch.device('cpu')
IMG = 16

# %% stand-in
records = []
for i in range(11):
    h, w = 18 + i % 4, 25 + i % 3
    records.append((np.random.rand(h, w, 3).astype('float32'), [2 + i % 3, 3, w - 4, h - 2 - i % 5], i % 3 > 0))

# %%
def prepare(record):
    img, box, has_plate = record
    h, w = img.shape[:2]
    img = torch.from_numpy(img).permute(2, 0, 1)
    img = F.interpolate(img.unsqueeze(0), size=(IMG, IMG), mode='bilinear').squeeze(0)
    box = torch.tensor(box, dtype=torch.float32)
    box /= torch.tensor([w, h, w, h])
    return img, box, torch.tensor([float(has_plate)])

dataLoader = DataLoader([prepare(r) for r in records], batch_size=5)

# %%
class PlateNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(3, 6, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(2))
        self.boxHead = nn.Linear(24, 4)
        self.objHead = nn.Linear(24, 1)

    def forward(self, x):
        x = self.features(x)
        x = x.view(x.size(0), -1)
        centre, size = torch.sigmoid(self.boxHead(x)).split(2, dim=1)
        return torch.cat([centre - size / 2, centre + size / 2], dim=1), self.objHead(x)

def pairedIoU(p, g):
    wh = (torch.min(p[:, 2:], g[:, 2:]) - torch.max(p[:, :2], g[:, :2])).clamp(min=0)
    inter = wh.prod(dim=1)
    union = (p[:, 2:] - p[:, :2]).prod(dim=1) + (g[:, 2:] - g[:, :2]).prod(dim=1) - inter
    return inter / union

# %%
plateNet = PlateNet().to(device)
objLoss = nn.BCEWithLogitsLoss()
opt = torch.optim.RMSprop(plateNet.parameters(), lr=0.005)
for e in range(2):
    for imgs, boxes, present in dataLoader:
        imgs, boxes, present = imgs.to(device), boxes.to(device), present.to(device)
        predBoxes, predObj = plateNet(imgs)
        totalLoss = (1 - pairedIoU(predBoxes, boxes)).mean() + objLoss(predObj, present)
        opt.zero_grad()
        totalLoss.backward()
        opt.step()
    print('[INFO] epoch', e, totalLoss.item())

# %%
confs, matches = [], []
with torch.no_grad():
    for imgs, boxes, present in dataLoader:
        predBoxes, predObj = plateNet(imgs.to(device))
        ious = pairedIoU(predBoxes.cpu(), boxes)
        confs.append(predObj.squeeze(1).cpu())
        matches.append((ious > 0.4) & (present[:, 0] == 1))
order = torch.cat(confs).argsort(descending=True)
tp = torch.cat(matches)[order].cumsum(0)
precision = tp / torch.arange(1, len(tp) + 1)
recall = torch.cat([torch.zeros(1), tp / sum(r[2] for r in records)])
print('AP', ((recall[1:] - recall[:-1]) * precision).sum().item())
