# %%
import numpy as np
import torch
import torch.nn as nn

device = "cuda" if torch.cuda.is_available() else "cpu"


# Physics-informed network for u_t = u_x, with Fourier features.
class Field(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.register_buffer("freqs", torch.randn(2, width // 2))
        self.hidden = nn.ModuleList([nn.Linear(width, width) for _ in range(2)])
        self.act = nn.Tanh()
        self.last = nn.Linear(width, 1)

    def forward(self, x, t):
        points = torch.cat([x, t], dim=1)
        phase = points @ self.freqs
        h = torch.cat([torch.sin(phase), torch.cos(phase)], dim=1)
        for layer in self.hidden:
            h = self.act(layer(h))
        return self.last(h)


def derivative(u, x):
    ones = torch.ones_like(u)
    return torch.autograd.grad(u, x, ones, create_graph=True)[0]


# %% stand-in
grid = np.random.rand(14, 1)
times = np.random.rand(14, 1)

# %%
x = torch.tensor(grid, dtype=torch.float32).to(device).requires_grad_()
t = torch.tensor(times, dtype=torch.float32).to(device).requires_grad_()
t0 = torch.zeros_like(t)
u0 = torch.sin(3 * x).detach()
net = Field(10).to(device)
mse = nn.MSELoss()
opt = torch.optim.Adam(net.parameters())

# %%
trace = []
for _ in range(2):
    out = net(x, t)
    residual = derivative(out, t) - derivative(out, x)
    pde = residual.pow(2).mean()
    loss = pde + mse(net(x, t0), u0)
    opt.zero_grad()
    loss.backward()
    opt.step()
    trace.append(loss.item())
print("best", np.min(trace))
