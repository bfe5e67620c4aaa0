# %%
import math

import torch
import torch.distributions as td
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"
K = 5  # importance samples
LATENT = 3

# %% stand-in
rows = torch.rand(72, 7, 1) < 0.25
cols = torch.rand(72, 1, 7) < 0.25
images = ((rows | cols) * 255).to(torch.uint8)

# %%
pixels = images.float() / 255
data = pixels.flatten(1)
loader = torch.utils.data.DataLoader(data, batch_size=16, shuffle=True)


class IWAE(nn.Module):
    def __init__(self, d_in, d_hid):
        super().__init__()
        self.enc = nn.Sequential(nn.Linear(d_in, d_hid), nn.Tanh(), nn.Linear(d_hid, 2 * LATENT))
        self.dec = nn.Sequential(nn.Linear(LATENT, d_hid), nn.Tanh(), nn.Linear(d_hid, d_in))
        self.register_buffer("prior_loc", torch.zeros(LATENT))

    def posterior(self, x):
        loc, raw = self.enc(x).chunk(2, dim=-1)
        scale = F.softplus(raw)
        return td.Independent(td.Normal(loc, scale), 1)

    def forward(self, x):
        q = self.posterior(x)
        z = q.rsample((K,))
        prior = td.Normal(self.prior_loc, 1.0)
        log_pz = prior.log_prob(z).sum(-1)
        lik = td.Bernoulli(logits=self.dec(z))
        log_px = lik.log_prob(x).sum(-1)
        log_w = log_px + log_pz - q.log_prob(z)
        return torch.logsumexp(log_w, dim=0) - math.log(K)


model = IWAE(49, 28).to(device)
opt = torch.optim.Adam(model.parameters(), lr=5e-3)

# %%
for epoch in range(3):
    total = 0.0
    for x in loader:
        x = x.to(device)
        loss = -model(x).mean()
        opt.zero_grad()
        loss.backward()
        opt.step()
        total += loss.item() * len(x)
    print(f"epoch {epoch}: bound {-total / len(data):.3f}")

# %%
with torch.no_grad():
    z = torch.randn(8, LATENT, device=device)
    dreams = torch.sigmoid(model.dec(z)).view(-1, 7, 7)
    codes = model.posterior(data.to(device)).mean
print(dreams.mean(dim=(1, 2)).cpu().numpy().round(3))
print(codes.std(dim=0).cpu().numpy().round(3))
