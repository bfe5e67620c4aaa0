"""Lion written by hand, compared with bare gradient descent."""

# %%
import torch
from torch import nn

# %% stand-in
A = torch.randn(42, 7)
b = A @ torch.randn(7, 3) + 0.1


# %%
class Lion(torch.optim.Optimizer):
    def __init__(self, params, lr=0.01, betas=(0.9, 0.99)):
        super().__init__(params, {"lr": lr, "betas": betas})

    @torch.no_grad()
    def step(self):
        for group in self.param_groups:
            beta1, beta2 = group["betas"]
            for p in group["params"]:
                if p.grad is None:
                    continue
                state = self.state[p]
                if not state:
                    state["m"] = torch.zeros_like(p)
                update = beta1 * state["m"] + (1 - beta1) * p.grad
                p.add_(update.sign(), alpha=-group["lr"])
                state["m"].lerp_(p.grad, 1 - beta2)


# %%
mlp = nn.Sequential(nn.Linear(7, 16), nn.GELU(), nn.Linear(16, 3))
lion = Lion(mlp.parameters())
for k in range(5):
    lion.zero_grad()
    err = (mlp(A) - b).pow(2).mean()
    err.backward()
    lion.step()
    print("lion", k, err.item())

# %%
W = torch.randn(7, 3, requires_grad=True)
c = torch.zeros(3, requires_grad=True)
for k in range(5):
    pred = A @ W + c
    err = (pred - b).pow(2).mean()
    err.backward()
    with torch.no_grad():
        W -= 0.1 * W.grad
        c -= 0.1 * c.grad
    W.grad.zero_()
    c.grad.zero_()
    print("gd", k, err.item())
