# %%
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
rng = np.random.default_rng(4)
tiles = rng.integers(0, 256, (14, 16, 24, 3), dtype=np.uint8)
water = (tiles[..., 2] > 140).astype(np.uint8)


# %%
class PondTiles(Dataset):
    def __init__(self, images, masks):
        self.images = images
        self.masks = masks

    def __len__(self):
        return len(self.images)

    def __getitem__(self, idx):
        image = torch.from_numpy(self.images[idx]).permute(2, 0, 1).float() / 255
        mask = torch.from_numpy(self.masks[idx]).float()
        return image, mask[None]


loader = DataLoader(PondTiles(tiles, water), batch_size=4)


# %%
def block(cin, cout):
    layers = [nn.Conv2d(cin, cout, 3, padding=1), nn.BatchNorm2d(cout), nn.ReLU()]
    return nn.Sequential(*layers)


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.enc = block(3, 6)
        self.down = nn.MaxPool2d(2)
        self.mid = block(6, 10)
        self.up = nn.ConvTranspose2d(10, 6, kernel_size=2, stride=2)
        self.dec = block(12, 6)
        self.head = nn.Conv2d(6, 1, kernel_size=1)

    def forward(self, x):
        skip = self.enc(x)
        deep = self.mid(self.down(skip))
        both = torch.cat([self.up(deep), skip], dim=1)
        return self.head(self.dec(both))


def dice(prob, target):
    overlap = (prob * target).sum(dim=(2, 3))
    size = prob.sum(dim=(2, 3)) + target.sum(dim=(2, 3))
    return ((2 * overlap + 1) / (size + 1)).mean()


# %%
unet = UNet().to(device)
bce = nn.BCEWithLogitsLoss()
opt = torch.optim.Adam(unet.parameters(), lr=5e-3)
for _ in range(2):
    for img, mask in loader:
        img, mask = img.to(device), mask.to(device)
        logits = unet(img)
        loss = bce(logits, mask) + 1 - dice(torch.sigmoid(logits), mask)
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(f"loss {loss.item():.4f}")

# %%
unet.eval()
with torch.no_grad():
    found = unet(img) > 0
truth = mask > 0.5
print("IoU", ((found & truth).sum() / (found | truth).sum()).item())
