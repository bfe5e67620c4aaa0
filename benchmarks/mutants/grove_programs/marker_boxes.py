# %%
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
records = [
    {
        "image": torch.rand(3, 14 + k % 3, 18 + k % 4),
        "box": [1 + k % 3, 2, 9, 8 + k % 5],
        "kind": k % 3,
    }
    for k in range(15)
]


# %%
def collate_fn(items):
    """Resize to a common size and scale the boxes to [0, 1]."""
    images, boxes = [], []
    for item in items:
        _, h, w = item["image"].shape
        resized = F.interpolate(item["image"][None], size=(16, 16), mode="bilinear")
        images.append(resized[0])
        boxes.append(torch.tensor(item["box"]) / torch.tensor([w, h, w, h]))
    kinds = torch.tensor([item["kind"] for item in items])
    return torch.stack(images), torch.stack(boxes), kinds


class Localizer(nn.Module):
    def __init__(self, num_kinds: int):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(3, 5, 3, padding=1), nn.ReLU(), nn.MaxPool2d(4))
        self.box_head = nn.Linear(5 * 4 * 4, 4)
        self.kind_head = nn.Linear(5 * 4 * 4, num_kinds)

    def forward(self, images):
        flat = torch.flatten(self.features(images), 1)
        return self.box_head(flat).sigmoid(), self.kind_head(flat)


def iou(a, b):
    top_left = torch.maximum(a[:, :2], b[:, :2])
    bottom_right = torch.minimum(a[:, 2:], b[:, 2:])
    inter = (bottom_right - top_left).clamp(min=0).prod(dim=1)
    areas = (a[:, 2:] - a[:, :2]).abs().prod(dim=1) + (b[:, 2:] - b[:, :2]).prod(dim=1)
    return inter / (areas - inter)


# %%
loader = DataLoader(records, batch_size=6, collate_fn=collate_fn)
model = Localizer(num_kinds=3).to(device)
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(3):
    for batch in loader:
        images, boxes, kinds = (part.to(device) for part in batch)
        pred_boxes, pred_kinds = model(images)
        loss = F.l1_loss(pred_boxes, boxes) + F.cross_entropy(pred_kinds, kinds)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(epoch, loss.item(), iou(pred_boxes, boxes).mean().item())

# %%
# Saliency of the winning class
probe = images[:1].clone()
probe.requires_grad = True
_, scores = model(probe)
scores.max().backward()
print(probe.grad.abs().sum().item())
