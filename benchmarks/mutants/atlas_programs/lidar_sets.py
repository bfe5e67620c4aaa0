# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
PARTS = 4

# %% stand-in
clouds = [(np.random.randn(n, 3), np.arange(n) % 4) for n in (17, 23, 11, 19, 26, 14, 21)]

# %%
def pad_clouds(samples):
    longest = max(len(p) for p, _ in samples)
    pts = torch.zeros(len(samples), longest, 3)
    seg = torch.full((len(samples), longest), -100, dtype=torch.long)
    for b, (p, s) in enumerate(samples):
        n = p.shape[0]
        p = p - p.mean(axis=0)
        pts[b, :n] = torch.from_numpy(p)
        seg[b, :n] = torch.from_numpy(s)
    return pts, seg


data = torch.utils.data.DataLoader(clouds, batch_size=5, collate_fn=pad_clouds)

# %%
class PointSeg(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv1d(3, 10, 1)
        self.conv2 = nn.Conv1d(10, 20, 1)
        self.bn1 = nn.BatchNorm1d(10)
        self.conv3 = nn.Conv1d(30, PARTS, 1)

    def forward(self, pts, valid):
        x = pts.transpose(1, 2)
        local = F.relu(self.bn1(self.conv1(x)))
        g = self.conv2(local).masked_fill(~valid[:, None, :], -1e4)
        g = torch.max(g, dim=2, keepdim=True)[0]
        g = g.expand(-1, -1, local.size(2))
        return self.conv3(torch.cat([local, g], 1))


seg_net = PointSeg().to(device)
optimizer = torch.optim.Adam(seg_net.parameters(), lr=0.01)

# %%
for epoch in range(3):
    for pts, seg in data:
        pts, seg = pts.to(device), seg.to(device)
        valid = seg >= 0
        per_point = F.cross_entropy(seg_net(pts, valid), seg, reduction="none")
        loss = (per_point.sum(dim=1) / valid.sum(dim=1)).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print("epoch %d: %.4f" % (epoch, loss.item()))

# %%
seg_net.eval()
inter = torch.zeros(PARTS, device=device)
union = torch.zeros(PARTS, device=device)
for pts, seg in data:
    pts, seg = pts.to(device), seg.to(device)
    valid = seg >= 0
    choice = seg_net(pts, valid).argmax(1)
    a = F.one_hot(choice[valid], num_classes=PARTS).bool()
    b = F.one_hot(seg[valid], num_classes=PARTS).bool()
    inter += (a & b).sum(0)
    union += (a | b).sum(0)
print("part IoU", (inter / union).cpu().numpy().round(3))
