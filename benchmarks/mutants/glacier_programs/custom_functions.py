"""A fused linear layer and a Swish with hand-derived backward passes."""

# %%
import torch
from torch import nn
from torch.autograd import Function, gradcheck

# %% stand-in
features, targets = torch.randn(21, 8), torch.randn(21, 3)


# %%
class Affine(Function):
    @staticmethod
    def forward(ctx, x, weight, bias):
        ctx.save_for_backward(x, weight)
        return x.mm(weight.t()) + bias

    @staticmethod
    def backward(ctx, grad_output):
        x, weight = ctx.saved_tensors
        grad_x = grad_output.mm(weight)
        grad_weight = grad_output.t().mm(x)
        grad_bias = grad_output.sum(0)
        return grad_x, grad_weight, grad_bias


class Swish(Function):
    @staticmethod
    def forward(ctx, x, beta):
        ctx.save_for_backward(x)
        ctx.beta = beta
        return x * torch.sigmoid(beta * x)

    @staticmethod
    def backward(ctx, grad_output):
        (x,) = ctx.saved_tensors
        s = torch.sigmoid(ctx.beta * x)
        return grad_output * (s + ctx.beta * x * s * (1 - s)), None


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(14, 8) * 0.3)
        self.bias = nn.Parameter(torch.zeros(14))
        self.readout = nn.Linear(14, 3)

    def forward(self, x):
        h = Affine.apply(x, self.weight, self.bias)
        return self.readout(Swish.apply(h, 1.5))


# %%
probe = torch.randn(4, 5, dtype=torch.double, requires_grad=True)
print(gradcheck(Swish.apply, (probe, 1.5)))
net = Net()
opt = torch.optim.SGD(net.parameters(), lr=0.1)
for _ in range(4):
    opt.zero_grad()
    loss = (net(features) - targets).square().mean()
    loss.backward()
    opt.step()
    print(loss.item())
