"""Per-example gradients with torch.func, clipped and noised as in DP-SGD."""

# %%
import torch
import torch.nn.functional as F
from torch import nn
from torch.func import functional_call, grad, jacrev, vmap

# %% stand-in
records, outcomes = torch.randn(26, 9), torch.randint(0, 5, (26,))

# %%
net = nn.Sequential(nn.Linear(9, 12), nn.LayerNorm(12), nn.ReLU(), nn.Linear(12, 5))
params = {name: p.detach() for name, p in net.named_parameters()}


def predict(params, x):
    return functional_call(net, params, (x,))


def example_loss(params, x, y):
    logits = predict(params, x.unsqueeze(0))
    loss = F.cross_entropy(logits, y.unsqueeze(0))
    return loss, loss.detach()


per_example = vmap(grad(example_loss, has_aux=True), in_dims=(None, 0, 0))


def privatise(grads, clip=1.0, sigma=0.5):
    flat = torch.cat([g.flatten(1) for g in grads.values()], dim=1)
    norms = flat.norm(dim=1)
    scale = torch.clamp(clip / norms, max=1.0)
    noisy = {}
    for name, g in grads.items():
        summed = torch.einsum("b,b...->...", scale, g)
        noisy[name] = (summed + sigma * torch.randn_like(summed)) / len(norms)
    return noisy


# %%
for step in range(4):
    grads, losses = per_example(params, records, outcomes)
    update = privatise(grads)
    params = {name: p - 0.3 * update[name] for name, p in params.items()}
    print(step, losses.mean().item())

# %%
sensitivity = vmap(jacrev(predict, argnums=1), in_dims=(None, 0))
jac = sensitivity(params, records)
overlap = torch.bmm(jac, jac.transpose(1, 2))
print(overlap.mean().item())
