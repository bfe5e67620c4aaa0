# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

dev = torch.device("cuda:0" if torch.cuda.is_available() else "cpu")

# %% stand-in
roi_feats = torch.randn(37, 18)
proposals = torch.cat([torch.rand(37, 2) * 60 + 20, torch.rand(37, 2) * 20 + 20], 1)
roi_labels = torch.randint(0, 3, (37,))
roi_deltas = torch.randn(37, 4) * 0.1

# %%
def decode(rois, deltas):
    """rois are cx, cy, w, h; returns corners"""
    xy = rois[:, :2] + deltas[:, :2] * rois[:, 2:]
    wh = rois[:, 2:] * torch.exp(deltas[:, 2:])
    return torch.cat((xy - wh / 2, xy + wh / 2), dim=1)


def nms(boxes, scores, thresh=0.3):
    x1, y1, x2, y2 = boxes.unbind(dim=1)
    areas = (x2 - x1) * (y2 - y1)
    order = scores.argsort(descending=True)
    keep = []
    while order.numel() > 0:
        i = order[0]
        keep.append(i)
        rest = order[1:]
        w = (torch.minimum(x2[i], x2[rest]) - torch.maximum(x1[i], x1[rest])).clamp(min=0)
        h = (torch.minimum(y2[i], y2[rest]) - torch.maximum(y1[i], y1[rest])).clamp(min=0)
        ovr = w * h / (areas[i] + areas[rest] - w * h)
        inds = torch.where(ovr <= thresh)[0]
        order = rest[inds]
    return torch.stack(keep)

# %%
class BoxHead(nn.Module):
    def __init__(self, in_dim, n_cls):
        super().__init__()
        self.n_cls = n_cls
        self.fc = nn.Linear(in_dim, 24)
        self.score = nn.Linear(24, n_cls)
        self.bbox = nn.Linear(24, n_cls * 4)

    def forward(self, f):
        f = F.relu(self.fc(f))
        return self.score(f), self.bbox(f).view(-1, self.n_cls, 4)


head = BoxHead(roi_feats.shape[1], 3).to(dev)
optim = torch.optim.AdamW(head.parameters(), lr=0.01)
f, lab, tgt = roi_feats.to(dev), roi_labels.to(dev), roi_deltas.to(dev)
rows = torch.arange(len(lab), device=dev)
for it in range(4):
    logits, reg = head(f)
    own = reg[rows, lab]
    loss = F.cross_entropy(logits, lab) + F.l1_loss(own, tgt)
    optim.zero_grad()
    loss.backward()
    optim.step()
    print(it, round(loss.item(), 4))

# %%
with torch.no_grad():
    logits, reg = head(f)
    conf, cls = logits.softmax(dim=1).max(dim=1)
    boxes = decode(proposals.to(dev), reg[rows, cls])
    good = (cls > 0) & (conf > 0.3)
    boxes, conf = boxes[good], conf[good]
    kept = nms(boxes, conf)
    dets = torch.cat([boxes[kept], conf[kept].unsqueeze(1)], dim=1)
print(len(dets), dets.cpu().numpy().mean(axis=0).round(2))
