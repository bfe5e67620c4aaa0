# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
NUM_CLASSES = 5  # including background
SIZES = [0.25, 0.4, 0.6]

# %% stand-in
images = torch.rand(6, 3, 28, 28)
annotations = []
for n in [2, 1, 3, 2, 1, 3]:
    corner = torch.rand(n, 2) * 0.5
    annotations.append({"boxes": torch.cat([corner, corner + 0.25 + torch.rand(n, 2) * 0.2], 1), "labels": torch.randint(1, 5, (n,))})

# %%
def make_anchors(fmap):
    steps = (torch.arange(fmap) + 0.5) / fmap
    cy, cx = torch.meshgrid(steps, steps, indexing="ij")
    centers = torch.stack([cx, cy], dim=-1).reshape(-1, 1, 2)
    half = torch.tensor(SIZES).view(1, -1, 1) / 2
    return torch.cat([centers - half, centers + half], dim=-1).reshape(-1, 4)


def box_iou(a, b):
    area_a = (a[:, 2] - a[:, 0]) * (a[:, 3] - a[:, 1])
    area_b = (b[:, 2] - b[:, 0]) * (b[:, 3] - b[:, 1])
    lt = torch.max(a[:, None, :2], b[:, :2])
    rb = torch.min(a[:, None, 2:], b[:, 2:])
    wh = (rb - lt).clamp(min=0)
    inter = wh[..., 0] * wh[..., 1]
    return inter / (area_a[:, None] + area_b - inter)


def match(anchors, boxes, labels):
    iou = box_iou(anchors, boxes)
    best_iou, best_gt = iou.max(dim=1)
    cls = labels[best_gt]
    cls[best_iou < 0.35] = 0
    return cls, boxes[best_gt] - anchors

# %%
class TinySSD(nn.Module):
    def __init__(self):
        super().__init__()
        self.backbone = nn.Sequential(
            nn.Conv2d(3, 8, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2),
            nn.Conv2d(8, 16, 3, stride=2, padding=1), nn.ReLU(),
        )
        self.cls_head = nn.Conv2d(16, len(SIZES) * NUM_CLASSES, 3, padding=1)
        self.box_head = nn.Conv2d(16, len(SIZES) * 4, 3, padding=1)

    def forward(self, x):
        feat = self.backbone(x)
        cls = self.cls_head(feat).permute(0, 2, 3, 1).reshape(x.size(0), -1, NUM_CLASSES)
        loc = self.box_head(feat).permute(0, 2, 3, 1).reshape(x.size(0), -1, 4)
        return cls, loc


net = TinySSD().to(device)
anchors = make_anchors(7).to(device)
opt = torch.optim.SGD(net.parameters(), lr=0.05, momentum=0.9)

# %%
for step in range(3):
    cls_t, loc_t = [], []
    for ann in annotations:
        c, offsets = match(anchors, ann["boxes"].to(device), ann["labels"].to(device))
        cls_t.append(c)
        loc_t.append(offsets)
    cls_t = torch.stack(cls_t)
    loc_t = torch.stack(loc_t)
    cls_p, loc_p = net(images.to(device))
    pos = cls_t > 0
    loss_cls = F.cross_entropy(cls_p.view(-1, NUM_CLASSES), cls_t.view(-1))
    loss_loc = F.smooth_l1_loss(loc_p[pos], loc_t[pos])
    loss = loss_cls + loss_loc
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(f"step {step} cls {loss_cls.item():.4f} loc {loss_loc.item():.4f}")
