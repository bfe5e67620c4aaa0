# %%
import math

import torch

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
train_x = (torch.rand(32, 3) * 4).to(device)
train_y = torch.sin(train_x[:, 0]) + 0.3 * train_x[:, 1] + 0.05 * torch.randn(32).to(device)
test_x = (torch.rand(9, 3) * 4).to(device)


# %%
class ExactGP(torch.nn.Module):
    def __init__(self, n_dims):
        super().__init__()
        self.log_ell = torch.nn.Parameter(torch.zeros(n_dims))
        self.log_amp = torch.nn.Parameter(torch.tensor(0.0))
        self.log_noise = torch.nn.Parameter(torch.tensor(-2.0))

    def kernel(self, a, b):
        diff = (a.unsqueeze(1) - b.unsqueeze(0)) / self.log_ell.exp()
        sq_dist = diff.pow(2).sum(-1)
        return self.log_amp.exp() * torch.exp(-0.5 * sq_dist)

    def factor(self, x):
        noise = self.log_noise.exp()
        K = self.kernel(x, x)
        K = K + noise * torch.eye(x.size(0), device=x.device)
        return torch.linalg.cholesky(K)

    def nll(self, x, y):
        L = self.factor(x)
        alpha = torch.cholesky_solve(y.unsqueeze(-1), L)
        fit = 0.5 * torch.dot(y, alpha.squeeze(-1))
        return fit + L.diagonal().log().sum() + 0.5 * len(x) * math.log(2 * math.pi)

    def predict(self, x, y, x_star):
        L = self.factor(x)
        K_s = self.kernel(x, x_star)
        alpha = torch.cholesky_solve(y.unsqueeze(-1), L)
        v = torch.linalg.solve_triangular(L, K_s, upper=False)
        mean = (K_s.T @ alpha).squeeze(-1)
        cov = self.kernel(x_star, x_star) - v.T @ v
        return mean, cov


# %%
gp = ExactGP(3).to(device)
opt = torch.optim.Adam(gp.parameters(), lr=0.1)
for i in range(20):
    opt.zero_grad()
    loss = gp.nll(train_x, train_y)
    loss.backward()
    opt.step()
    if i % 5 == 0:
        print(f"Iter {i} - Loss: {loss.item():.3f}")

# %%
mu, cov = gp.predict(train_x, train_y, test_x)
sd = torch.diag(cov).sqrt()
lower = mu - 1.96 * sd
print(lower.detach().cpu().numpy().round(3))
