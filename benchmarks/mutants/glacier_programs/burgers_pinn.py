"""A physics-informed network for the viscous Burgers equation."""

# %%
import math

import torch
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"
NU = 0.01 / math.pi


# %%
class PINN(nn.Module):
    def __init__(self, width=20):
        super().__init__()
        self.body = nn.Sequential(
            nn.Linear(2, width), nn.Tanh(), nn.Linear(width, width), nn.Tanh()
        )
        self.out = nn.Linear(width, 1)

    def forward(self, x, t):
        xt = torch.cat([x, t], dim=1)
        return self.out(self.body(xt))


def residual(net, x, t):
    u = net(x, t)
    ones = torch.ones_like(u)
    u_t = torch.autograd.grad(u, t, grad_outputs=ones, create_graph=True)[0]
    u_x = torch.autograd.grad(u, x, grad_outputs=ones, create_graph=True)[0]
    u_xx = torch.autograd.grad(u_x, x, grad_outputs=ones, create_graph=True)[0]
    return u_t + u * u_x - NU * u_xx


# %%
x_f = (2 * torch.rand(96, 1) - 1).to(device).requires_grad_(True)
t_f = torch.rand(96, 1, device=device, requires_grad=True)
x_0 = torch.linspace(-1, 1, 33, device=device).unsqueeze(1)
t_0 = torch.zeros_like(x_0)
u_0 = -torch.sin(math.pi * x_0)

# %%
net = PINN().to(device)
optimizer = torch.optim.Adam(net.parameters(), lr=5e-3)
history = []
for it in range(6):
    optimizer.zero_grad()
    f = residual(net, x_f, t_f)
    mse_f = torch.mean(f**2)
    mse_0 = torch.mean((net(x_0, t_0) - u_0) ** 2)
    loss = mse_f + mse_0
    loss.backward()
    optimizer.step()
    history.append(loss.item())
    print(it, history[-1])

# %%
f = residual(net, x_f, t_f)
errors = f.detach().cpu().numpy()
print("worst residual", abs(errors).max())
