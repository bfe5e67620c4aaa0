"""Second-order MAML on sine waves, with explicit fast weights."""

# %%
import numpy as np
import torch
import torch.nn.functional as F


# %%
def sample_task(shots, queries):
    amplitude, phase = np.random.uniform(0.5, 3), np.random.uniform(0, np.pi)
    xs = np.random.uniform(-5, 5, (shots + queries, 1))
    x = torch.tensor(xs, dtype=torch.float32)
    y = amplitude * torch.sin(x + phase)
    return x[:shots], y[:shots], x[shots:], y[shots:]


def forward(x, weights):
    h = F.relu(F.linear(x, weights[0], weights[1]))
    h = F.relu(F.linear(h, weights[2], weights[3]))
    return F.linear(h, weights[4], weights[5])


def adapt(weights, x, y, steps=2, lr=0.01):
    fast = list(weights)
    for _ in range(steps):
        inner = F.mse_loss(forward(x, fast), y)
        grads = torch.autograd.grad(inner, fast, create_graph=True)
        fast = [w - lr * g for w, g in zip(fast, grads, strict=True)]
    return fast


# %%
theta = []
for n_in, n_out in [(1, 24), (24, 18), (18, 1)]:
    w = (torch.randn(n_out, n_in) * 0.2).requires_grad_()
    b = torch.zeros(n_out, requires_grad=True)
    theta += [w, b]
meta_opt = torch.optim.Adam(theta, lr=1e-2)

# %%
for episode in range(4):
    losses = []
    for _ in range(3):
        xs, ys, xq, yq = sample_task(10, 15)
        fast = adapt(theta, xs, ys)
        losses.append(F.mse_loss(forward(xq, fast), yq))
    meta_loss = torch.stack(losses).mean()
    meta_opt.zero_grad()
    meta_loss.backward()
    meta_opt.step()
    print(episode, meta_loss.item())

# %%
xs, ys, xq, yq = sample_task(10, 15)
tuned = adapt(theta, xs, ys, steps=5)
curve = forward(xq, tuned).detach().numpy()
print(np.abs(curve - yq.numpy()).mean())
