"""Top Hessian eigenvalue by power iteration, and the input Jacobian."""

# %%
import torch
from torch import nn
from torch.autograd.functional import hessian, jacobian

# %% stand-in
data, labels = torch.randn(30, 6), torch.randint(0, 4, (30,))

# %%
model = nn.Sequential(nn.Linear(6, 11), nn.Tanh(), nn.Linear(11, 4))
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.2)
for _ in range(4):
    optimizer.zero_grad()
    loss_fn(model(data), labels).backward()
    optimizer.step()


# %%
def flatten(tensors):
    return torch.cat([t.reshape(-1) for t in tensors])


def top_eigenvalue(loss, params, iterations=5):
    grads = torch.autograd.grad(loss, params, create_graph=True)
    flat_grad = flatten(grads)
    v = torch.randn_like(flat_grad)
    for _ in range(iterations):
        v = v / v.norm()
        gv = torch.dot(flat_grad, v)
        hv = flatten(torch.autograd.grad(gv, params, retain_graph=True))
        eigenvalue = torch.dot(hv, v)
        v = hv.detach()
    return eigenvalue.item()


params = list(model.parameters())
loss = loss_fn(model(data), labels)
print("sharpness", top_eigenvalue(loss, params))


# %%
def energy(point):
    return -torch.logsumexp(model(point), dim=0)


point = data[0]
J = jacobian(model, point)
H = hessian(energy, point)
metric = J.T @ J
curvature = metric + H
print(torch.linalg.eigvalsh(curvature).max().item())
