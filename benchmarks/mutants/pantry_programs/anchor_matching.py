# %%
# SSD-style detector head: anchors, IoU matching, box regression
import torch
import torch.nn.functional as F
from torch import nn

NUM_CLASSES = 5
SIZES = [0.25, 0.4, 0.6]

# %% stand-in
scenes = torch.rand(2, 3, 20, 28)
corners = [torch.rand(n, 2) * 0.5 for n in (7, 9)]
all_boxes = [torch.cat([c, c + 0.2 + 0.3 * torch.rand_like(c)], 1) for c in corners]
all_labels = [torch.randint(1, NUM_CLASSES + 1, (len(c),)) for c in corners]


# %%
def make_anchors(rows, cols):
    cy, cx = torch.meshgrid(torch.arange(rows), torch.arange(cols), indexing="ij")
    centres = torch.stack([(cx + 0.5) / cols, (cy + 0.5) / rows], dim=-1).reshape(-1, 2)
    centres = centres.repeat_interleave(len(SIZES), dim=0)
    half = torch.tensor(SIZES).repeat(rows * cols)[:, None] / 2
    return torch.cat([centres - half, centres + half], dim=1)


def box_iou(a, b):
    area_a = (a[:, 2] - a[:, 0]) * (a[:, 3] - a[:, 1])
    area_b = (b[:, 2] - b[:, 0]) * (b[:, 3] - b[:, 1])
    lt = torch.max(a[:, None, :2], b[:, :2])
    rb = torch.min(a[:, None, 2:], b[:, 2:])
    wh = (rb - lt).clamp(min=0)
    inter = wh[..., 0] * wh[..., 1]
    return inter / (area_a[:, None] + area_b - inter)


def match(anchors, boxes, labels):
    overlap, which = box_iou(anchors, boxes).max(dim=1)
    positive = (overlap > 0.4) & (labels[which] > 0)
    classes = torch.where(positive, labels[which], 0)
    return classes, boxes[which] - anchors


class Head(nn.Module):
    def __init__(self, width=16):
        super().__init__()
        self.body = nn.Conv2d(3, width, 4, stride=4)
        self.conf = nn.Conv2d(width, len(SIZES) * (NUM_CLASSES + 1), 3, padding=1)
        self.loc = nn.Conv2d(width, len(SIZES) * 4, 3, padding=1)

    def forward(self, x):
        f = F.relu(self.body(x))
        conf = self.conf(f).permute(0, 2, 3, 1).reshape(x.size(0), -1, NUM_CLASSES + 1)
        loc = self.loc(f).permute(0, 2, 3, 1).reshape(x.size(0), -1, 4)
        return conf, loc


# %%
anchors = make_anchors(5, 7)
matched = [match(anchors, b, c) for b, c in zip(all_boxes, all_labels, strict=True)]
conf_t = torch.stack([m[0] for m in matched])
loc_t = torch.stack([m[1] for m in matched])
head = Head()
optimizer = torch.optim.SGD(head.parameters(), lr=0.05)
for _ in range(4):
    conf, loc = head(scenes)
    pos = conf_t > 0
    loss_l = F.smooth_l1_loss(loc[pos], loc_t[pos])
    loss_c = F.cross_entropy(conf.flatten(0, 1), conf_t.flatten())
    optimizer.zero_grad()
    (loss_l + loss_c).backward()
    optimizer.step()
    print(loss_l.item(), loss_c.item(), pos.sum().item())
