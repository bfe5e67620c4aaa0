# %%
import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
scans = np.random.rand(12, 8, 8, 1)


# %%
class Denoiser(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Conv2d(1, 4, 3, padding=1),
            nn.BatchNorm2d(4),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Flatten(),
            nn.Linear(64, 10),
        )
        self.expand = nn.Linear(10, 64)
        self.up = nn.ConvTranspose2d(4, 1, 4, stride=2, padding=1)
        self.squash = nn.Sigmoid()

    def forward(self, x):
        code = self.encoder(x)
        maps = self.expand(code)
        maps = maps.view(x.size(0), 4, 4, 4)
        return self.squash(self.up(maps))


def corrupt(clean):
    noise = torch.randn_like(clean)
    return (clean + 0.2 * noise).clamp(0, 1)


# %%
pages = torch.from_numpy(scans).float()
pages = pages.permute(0, 3, 1, 2)
loader = DataLoader(pages, batch_size=6)
model = Denoiser().to(device)
criterion = nn.BCELoss()
opt = torch.optim.Adam(model.parameters())
model.train()
for clean in loader:
    clean = clean.to(device)
    out = model(corrupt(clean))
    loss = criterion(out, clean)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(loss.item())
checkpoint = {"model": model.state_dict(), "epoch": 1}

# %%
restored = Denoiser().to(device)
restored.load_state_dict(checkpoint["model"])
print(restored(clean).mean().item())
