"""A mixture density network built from torch.distributions."""

# %%
import torch
import torch.distributions as D
import torch.nn.functional as F
from torch import nn

# %% stand-in
joints = torch.randn(38, 2)
positions = torch.tanh(joints @ torch.randn(2, 3))


# %%
class MDN(nn.Module):
    """Predicts joint angles from a position."""

    def __init__(self, n_in, n_out, n_components):
        super().__init__()
        self.k, self.d = n_components, n_out
        self.trunk = nn.Sequential(nn.Linear(n_in, 22), nn.Tanh())
        self.pi = nn.Linear(22, n_components)
        self.mu = nn.Linear(22, n_components * n_out)
        self.sigma = nn.Linear(22, n_components * n_out)

    def forward(self, x):
        h = self.trunk(x)
        weights = F.softmax(self.pi(h), dim=-1)
        loc = self.mu(h).view(-1, self.k, self.d)
        scale = F.softplus(self.sigma(h)).view(-1, self.k, self.d)
        components = D.Independent(D.Normal(loc, scale), 1)
        mixing = D.Categorical(probs=weights)
        return D.MixtureSameFamily(mixing, components)


# %%
mdn = MDN(3, 2, 5)
trainer = torch.optim.RMSprop(mdn.parameters(), lr=3e-3)
for epoch in range(5):
    density = mdn(positions)
    nll = -density.log_prob(joints).mean()
    trainer.zero_grad()
    nll.backward()
    trainer.step()
    print(f"epoch {epoch}: {nll.item():.4f}")

# %%
with torch.no_grad():
    density = mdn(positions)
    draws = density.sample((7,))
    centre = density.mean
spread = (draws - centre).numpy()
print(spread.std())
