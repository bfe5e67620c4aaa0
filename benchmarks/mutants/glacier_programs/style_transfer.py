"""Gatys-style transfer with a small frozen feature extractor and L-BFGS."""

# %%
import torch
import torch.nn.functional as F
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
content_img = torch.rand(1, 3, 12, 16).to(device)
style_img = torch.rand(1, 3, 14, 10).to(device)


# %%
class Features(nn.Module):
    def __init__(self):
        super().__init__()
        self.blocks = nn.ModuleList([nn.Conv2d(3, 6, 3, padding=1), nn.Conv2d(6, 9, 3, padding=1)])

    def forward(self, image):
        maps = []
        for block in self.blocks:
            image = torch.relu(block(image))
            maps.append(image)
        return maps


def gram_matrix(fmap):
    _, c, h, w = fmap.shape
    flat = fmap.view(c, h * w)
    gram = flat @ flat.t()
    return gram / (c * h * w)


# %%
cnn = Features().to(device).eval()
content_target = cnn(content_img)[-1].detach()
with torch.no_grad():
    style_targets = [gram_matrix(m) for m in cnn(style_img)]
canvas = content_img.clone().requires_grad_(True)
optimizer = torch.optim.LBFGS([canvas], max_iter=3)


# %%
def closure():
    with torch.no_grad():
        canvas.clamp_(0, 1)
    optimizer.zero_grad()
    maps = cnn(canvas)
    score = F.mse_loss(maps[-1], content_target)
    for fmap, target in zip(maps, style_targets, strict=True):
        score = score + 1e4 * F.mse_loss(gram_matrix(fmap), target)
    score.backward()
    return score


for run in range(3):
    value = optimizer.step(closure)
    print(run, value.item())
picture = canvas.detach().cpu().squeeze(0).permute(1, 2, 0).numpy()
print(picture.mean())
