# %%
import functools

import torch
import torch.nn as nn
from torch.distributions import Binomial, Normal

# %% stand-in
torch.manual_seed(18)
prices = torch.randn(25, 8) * 0.1
returns = torch.randn(25, 4) * 0.1 + 0.02
held = torch.tensor([0, 2, 3, 6])
episodes = [slice(0, 12), slice(12, 24), slice(24, 25)]

# %%
LOTS = 5
covariance = torch.cov(prices.T)
risk = covariance[held][:, held]
mean_over_days = functools.partial(torch.mean, dim=0)


class Trader(nn.Module):
    def __init__(self, days):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(8, 12), nn.Tanh(), nn.Linear(12, 4))
        self.log_temp = nn.Parameter(torch.zeros(()))
        discount = 0.99 ** torch.arange(days, device="cpu")
        self.register_buffer("discount", discount, persistent=False)

    @property
    def temperature(self):
        return self.log_temp.exp()

    def forward(self, obs):
        return Binomial(logits=self.body(obs) / self.temperature, total_count=LOTS)


trader = Trader(days=12)
opt = torch.optim.Adam(trader.parameters(), lr=0.01)
mentor = torch.randint(0, LOTS + 1, (25, 4)).float()

# %%
for span in episodes * 2:
    policy = trader(prices[span])
    lots = policy.sample()
    exposure = torch.einsum("di,ij,dj->d", lots, risk, lots)
    excess = torch.clamp(exposure[:, None] - 0.1, min=0)
    gain = torch.sub(lots * returns[span], excess).sum(1) * trader.discount[: len(lots)]
    spread = gain.std(dim=0, correction=0) + 1e-3
    rank = Normal(gain.mean(), spread).cdf(gain) - 0.5
    loss = -mean_over_days(policy.log_prob(lots).sum(1) * rank)
    loss = loss - 0.1 * policy.log_prob(mentor[span]).mean()
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(f"gain {gain.sum().item():.3f} loss {loss.item():.3f}")

# %%
with torch.device("meta"):
    live = Trader(days=25)
live.load_state_dict(trader.state_dict(), assign=True)
print("lots wanted", live(prices).mean.mean().item())
