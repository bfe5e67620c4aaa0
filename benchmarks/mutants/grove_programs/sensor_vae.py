# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"
latent_dim = 5

# %% stand-in
frames = np.random.default_rng(1).normal(3, 2, (38, 6, 7))

# %%
lo, hi = frames.min(), frames.max()
dataset = torch.tensor((frames - lo) / (hi - lo), dtype=torch.float32)
loader = torch.utils.data.DataLoader(dataset, batch_size=16, shuffle=True)


class VAE(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Flatten(), nn.Linear(42, 24), nn.ReLU(), nn.Linear(24, 2 * latent_dim)
        )
        self.decoder = nn.Sequential(nn.Linear(latent_dim, 24), nn.ReLU(), nn.Linear(24, 42))

    def decode(self, z):
        flat = torch.sigmoid(self.decoder(z))
        return flat.view(-1, 6, 7)

    def forward(self, x):
        mu, logvar = self.encoder(x).chunk(2, dim=1)
        std = torch.exp(0.5 * logvar)
        eps = torch.randn_like(std)
        return self.decode(mu + eps * std), mu, logvar


def elbo(recon, x, mu, logvar):
    rec = F.binary_cross_entropy(recon, x, reduction="sum")
    kld = -0.5 * torch.sum(1 + logvar - mu.pow(2) - logvar.exp())
    return (rec + kld) / x.size(0)


# %%
vae = VAE().to(device)
optimizer = torch.optim.Adam(vae.parameters(), lr=4e-3)
curve = []
for _ in range(3):
    for x in loader:
        x = x.to(device)
        recon, mu, logvar = vae(x)
        loss = elbo(recon, x, mu, logvar)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        curve.append(loss.item())
print("ELBO", np.round(curve, 3))

# %%
with torch.no_grad():
    everything = dataset.to(device)
    rebuilt = vae(everything)[0]
    score = (rebuilt - everything).abs().mean(dim=(1, 2))
cutoff = torch.quantile(score, 0.9)
odd = torch.where(score > cutoff)[0]
print("anomalies", odd.tolist(), cutoff.item())
