# %%
"""A convolutional beta-VAE, and a walk through its latent space."""

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

# %% stand-in
dataset = TensorDataset(torch.rand(22, 1, 20, 28), torch.randint(0, 3, (22,)))

# %%
batch_size = 9
latent_dim = 4


class VAE(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Conv2d(1, 6, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Conv2d(6, 12, 3, stride=2, padding=1),
            nn.ReLU(),
        )
        self.to_stats = nn.Linear(12 * 5 * 7, latent_dim * 2)
        self.from_z = nn.Linear(latent_dim, 12 * 5 * 7)
        self.decoder = nn.Sequential(
            nn.ConvTranspose2d(12, 6, 3, stride=2, padding=1, output_padding=1),
            nn.ReLU(),
            nn.ConvTranspose2d(6, 1, 3, stride=2, padding=1, output_padding=1),
        )

    def encode(self, x):
        h = self.encoder(x).view(x.size(0), -1)
        return self.to_stats(h).chunk(2, dim=-1)

    def decode(self, z):
        h = self.from_z(z).view(-1, 12, 5, 7)
        return torch.sigmoid(self.decoder(h))

    def forward(self, x):
        mu, logvar = self.encode(x)
        std = torch.exp(0.5 * logvar)
        z = mu + std * torch.randn_like(std)
        return self.decode(z), mu, logvar


def elbo(recon, x, mu, logvar, beta=2.0):
    bce = F.binary_cross_entropy(recon, x, reduction="none").sum(dim=(1, 2, 3))
    kld = -0.5 * torch.sum(1 + logvar - mu.pow(2) - logvar.exp(), dim=1)
    return (bce + beta * kld).mean()


# %%
vae = VAE()
optimizer = torch.optim.Adam(vae.parameters(), lr=1e-3)
loader = DataLoader(dataset, batch_size=batch_size, shuffle=True)
for x, _ in loader:
    recon, mu, logvar = vae(x)
    loss = elbo(recon, x, mu, logvar)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"ELBO: {loss.item():.3f}")

# %%
with torch.no_grad():
    ends = torch.randn(2, latent_dim)
    weights = torch.linspace(0, 1, 11).unsqueeze(1)
    walk = vae.decode((1 - weights) * ends[0] + weights * ends[1])
print(walk.numpy().mean())
