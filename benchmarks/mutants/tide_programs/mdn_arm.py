# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.distributions import Categorical, Independent, MixtureSameFamily, Normal

n_gaussians = 5
n_out = 2

# %% stand-in
rng = np.random.default_rng(3)
angles = rng.uniform([0.3, -2.0], [1.2, 2.0], size=(90, 2))
a, b = angles[:, 0], angles.sum(1)
hand = np.stack([np.cos(a) + np.cos(b), np.sin(a) + np.sin(b), rng.normal(size=90)], 1)

# %%
x_train = torch.from_numpy(hand).float()
y_train = torch.tensor(angles, dtype=torch.float32)


class MDN(nn.Module):
    def __init__(self, n_hidden):
        super().__init__()
        self.z_h = nn.Sequential(nn.Linear(3, n_hidden), nn.Tanh())
        self.z_pi = nn.Linear(n_hidden, n_gaussians)
        self.z_mu = nn.Linear(n_hidden, n_gaussians * n_out)
        self.z_sigma = nn.Linear(n_hidden, n_gaussians * n_out)

    def forward(self, x):
        h = self.z_h(x)
        pi = F.softmax(self.z_pi(h), dim=-1)
        mu = self.z_mu(h).view(-1, n_gaussians, n_out)
        sigma = torch.exp(self.z_sigma(h))
        sigma = sigma.view(-1, n_gaussians, n_out)
        return pi, mu, sigma


def mdn_loss(pi, mu, sigma, y):
    y = y.unsqueeze(1)
    component = Normal(mu, sigma).log_prob(y).sum(2)
    weighted = component + torch.log(pi)
    return -torch.logsumexp(weighted, dim=1).mean()


# %%
network = MDN(n_hidden=20)
optimizer = torch.optim.Adam(network.parameters(), lr=0.02)
for epoch in range(30):
    pi, mu, sigma = network(x_train)
    loss = mdn_loss(pi, mu, sigma, y_train)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    if epoch % 10 == 0:
        print(epoch, loss.item())

# %%
with torch.no_grad():
    pi, mu, sigma = network(x_train[:12])
k = torch.multinomial(pi, 1)
index = k.unsqueeze(-1).expand(-1, 1, n_out)
picked = mu.gather(1, index).squeeze(1)
print("error of a sampled mode", (picked - y_train[:12]).abs().mean().item())
parts = Independent(Normal(mu, sigma), 1)
mixture = MixtureSameFamily(Categorical(probs=pi), parts)
print("log likelihood", mixture.log_prob(y_train[:12]).mean().item())
