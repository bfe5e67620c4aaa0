# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"
H, W, STRIDE, K = 24, 40, 2, 6

# %% stand-in
frames = torch.rand(5, 1, 24, 40)
centres = torch.stack([torch.randint(0, 40, (5, 3)), torch.randint(0, 24, (5, 3))], -1)
extents = torch.rand(5, 3, 2) * 4 + 2

# %%
out_h, out_w = H // STRIDE, W // STRIDE


def draw_heatmap(points, sigma=1.2):
    ys = torch.arange(out_h).view(1, -1, 1)
    xs = torch.arange(out_w).view(1, 1, -1)
    d2 = (xs - points[:, 0, None, None]) ** 2 + (ys - points[:, 1, None, None]) ** 2
    return torch.exp(-d2 / (2 * sigma**2)).max(dim=0).values


cells = centres // STRIDE
heat = torch.stack([draw_heatmap(p) for p in cells]).unsqueeze(1).to(device)
flat_idx = (cells[..., 1] * out_w + cells[..., 0]).to(device)

# %%
class CenterNet(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        self.stem = nn.Conv2d(1, width, kernel_size=5, stride=2, padding=2)
        self.hm = nn.Conv2d(width, 1, kernel_size=3, padding=1)
        self.wh = nn.Conv2d(width, 2, kernel_size=1)

    def forward(self, x):
        x = F.relu(self.stem(x))
        return {"hm": torch.sigmoid(self.hm(x)), "wh": self.wh(x)}


def gather_feat(fmap, ind):
    b, c, h, w = fmap.shape
    fmap = fmap.view(b, c, h * w).transpose(1, 2)
    ind = ind.unsqueeze(2).expand(-1, -1, c)
    return fmap.gather(1, ind)


def focal(p, gt):
    is_peak = gt == 1
    pos = -torch.log(p) * (1 - p) ** 2
    neg = -torch.log(1 - p) * p**2 * (1 - gt) ** 4
    return torch.where(is_peak, pos, neg).sum() / is_peak.sum()

# %%
model = CenterNet().to(device)
opt = torch.optim.Adam(model.parameters(), 5e-3)
for i in range(4):
    out = model(frames.to(device))
    size_loss = F.l1_loss(gather_feat(out["wh"], flat_idx), extents.to(device))
    total = focal(out["hm"], heat) + 0.1 * size_loss
    opt.zero_grad()
    total.backward()
    opt.step()
    print("iter %d  loss %.3f" % (i, total.item()))

# %%
hm = model(frames.to(device))["hm"].detach()
pooled = F.max_pool2d(hm, 3, stride=1, padding=1)
peaks = hm * (pooled == hm).float()
scores, inds = peaks.flatten(1).topk(K, dim=1)
found = torch.stack([inds % out_w, inds // out_w], dim=2) * STRIDE
dist = torch.cdist(centres.float().to(device), found.float())
print("mean distance to nearest peak", dist.min(dim=2)[0].mean().item())
