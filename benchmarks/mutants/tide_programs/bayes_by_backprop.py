# %%
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.distributions import Normal, kl_divergence

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
features = torch.randn(70, 6) * 3 + 1
prices = features[:, 0].sin() + 0.3 * features[:, 1] + 0.1 * torch.randn(70)

# %%
features = (features - features.mean(0)) / features.std(0)
X_tr, X_te = features[:55].to(DEVICE), features[55:].to(DEVICE)
y_tr, y_te = prices[:55].to(DEVICE), prices[55:].to(DEVICE)


class BayesianLinear(nn.Module):
    def __init__(self, in_features, out_features):
        super().__init__()
        self.w_mu = nn.Parameter(0.2 * torch.randn(out_features, in_features))
        self.w_rho = nn.Parameter(torch.full((out_features, in_features), -3.0))
        self.bias = nn.Parameter(torch.zeros(out_features))

    def q(self):
        sigma = F.softplus(self.w_rho)
        return Normal(self.w_mu, sigma)

    def forward(self, x):
        weight = self.q().rsample()
        return F.linear(x, weight, self.bias)

    def kl(self):
        return kl_divergence(self.q(), Normal(0.0, 1.0)).sum()


class BNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.l1 = BayesianLinear(6, 18)
        self.l2 = BayesianLinear(18, 1)
        self.log_noise = nn.Parameter(torch.tensor(-0.5))

    def forward(self, x):
        return self.l2(torch.relu(self.l1(x))).squeeze(-1)


# %%
net = BNN().to(DEVICE)
optimiser = torch.optim.Adam(net.parameters(), lr=0.02)
history = []
for _ in range(25):
    optimiser.zero_grad()
    noise = net.log_noise.exp()
    nll = -Normal(net(X_tr), noise).log_prob(y_tr).sum()
    loss = (nll + net.l1.kl() + net.l2.kl()) / len(X_tr)
    loss.backward()
    optimiser.step()
    history.append(loss.item())
print(history[::6])

# %%
with torch.no_grad():
    draws = torch.stack([net(X_te) for _ in range(30)])
centre = draws.mean(0)
levels = torch.tensor([0.05, 0.95], device=DEVICE)
low, high = torch.quantile(draws, levels, dim=0)
inside = (y_te > low) & (y_te < high)
print("rmse", F.mse_loss(centre, y_te).sqrt().item())
print("coverage", inside.float().mean().item())
