# %%
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.func import functional_call, grad, vmap

# %% stand-in
torch.manual_seed(5)
features = torch.randn(32, 6)
answers = (features[:, :2].sum(1) > 0).long()
cfg = {"clip": "1.0", "noise": "0.05", "steps": 5}

# %%
clip = float(cfg["clip"])
noise = float(cfg["noise"])
model = nn.Sequential(
    nn.Linear(6, 20),
    nn.GLU(dim=-1),
    nn.Dropout(0.1),
    nn.Linear(10, 2),
)
opt = torch.optim.SGD(model.parameters(), lr=0.3)


def one_loss(params, x, y):
    logits = functional_call(model, params, (x[None],))
    loss = F.cross_entropy(logits, y[None])
    return loss, loss.detach()


one_grad = grad(one_loss, has_aux=True)
all_grads = vmap(one_grad, in_dims=(None, 0, 0), randomness="different")


# %%
def clipped_mean(grads):
    norms = torch.cat([g.flatten(1) for g in grads.values()], 1).norm(dim=1)
    scale = torch.clamp(norms, min=clip).reciprocal() * clip
    return {k: torch.einsum("b,b...->...", scale, g) / len(g) for k, g in grads.items()}


# one ordinary step on public rows, which also allocates the gradients
F.cross_entropy(model(features[:4]), answers[:4]).backward()
opt.step()

# %%
for step in range(cfg["steps"]):
    opt.zero_grad(set_to_none=False)
    frozen = {k: p.detach() for k, p in model.named_parameters()}
    grads, losses = all_grads(frozen, features, answers)
    update = clipped_mean(grads)
    for name, p in model.named_parameters():
        torch.add(update[name], torch.randn_like(p.grad), alpha=noise, out=p.grad)
    opt.step()
    print(step, losses.mean().item())

# %%
model.eval()
with torch.no_grad():
    hits = model(features).argmax(1) == answers
print("accuracy", hits.float().mean().item())
