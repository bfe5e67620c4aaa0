# %%
import torch
import torch.nn as nn

device = "cuda" if torch.cuda.is_available() else "cpu"
nz, n_classes, bs = 12, 5, 16

# %% stand-in
pictures = torch.rand(44, 1, 8, 8) * 2 - 1
kinds = torch.arange(44) % 5


# %%
class G(nn.Module):
    def __init__(self):
        super().__init__()
        self.emb = nn.Embedding(n_classes, 6)
        self.fc = nn.Linear(nz + 6, 10 * 4 * 4)
        self.up = nn.Sequential(
            nn.BatchNorm2d(10),
            nn.ReLU(),
            nn.ConvTranspose2d(10, 1, 4, stride=2, padding=1),
            nn.Tanh(),
        )

    def forward(self, z, c):
        h = self.fc(torch.cat((z, self.emb(c)), 1))
        return self.up(h.view(-1, 10, 4, 4))


class D(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Sequential(
            nn.Conv2d(1, 7, 4, stride=2, padding=1), nn.LeakyReLU(0.2), nn.Flatten()
        )
        self.emb = nn.Embedding(n_classes, 6)
        self.out = nn.Sequential(nn.Linear(7 * 16 + 6, 1), nn.Sigmoid())

    def forward(self, img, c):
        return self.out(torch.cat((self.conv(img), self.emb(c)), 1))


netG, netD = G().to(device), D().to(device)
optG = torch.optim.Adam(netG.parameters(), lr=2e-3, betas=(0.5, 0.999))
optD = torch.optim.Adam(netD.parameters(), lr=2e-3, betas=(0.5, 0.999))
adv = nn.BCELoss()

# %%
for ep in range(2):
    for i in range(0, len(pictures), bs):
        real = pictures[i : i + bs].to(device)
        c = kinds[i : i + bs].to(device)
        n = real.size(0)
        valid = torch.full((n, 1), 1.0, device=device)
        bogus = torch.zeros_like(valid)
        z = torch.randn(n, nz, device=device)
        fake = netG(z, c)

        optD.zero_grad()
        errD = adv(netD(real, c), valid) + adv(netD(fake.detach(), c), bogus)
        errD.backward()
        optD.step()

        optG.zero_grad()
        errG = adv(netD(fake, c), valid)
        errG.backward()
        optG.step()
    print(ep, errD.item(), errG.item())

# %%
netG.eval()
fixed = torch.randn(n_classes, nz).to(device)
samples = netG(fixed, torch.arange(n_classes).to(device))
grid = samples.detach().cpu().numpy()
print(grid.mean(), grid.std())
