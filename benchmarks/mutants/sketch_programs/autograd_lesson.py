# %%
import numpy as np
import torch

x = torch.tensor([1.0, 2.0, 3.0], requires_grad=True)
print(x)

# %% stand-in
table = np.random.randn(4, 3)

# %%
W = torch.tensor(table, dtype=torch.float32)
print(W.sum())

# %%
z = W @ x
z.retain_grad()
print(z)

# %%
y = (z**2).sum()
y.backward()
print(y.item(), x.grad)

# %%
# the chain rule, by hand
by_hand = torch.mv(W.T, z.grad)
print(by_hand)

# %%
auto = x.grad.clone()
if torch.allclose(auto, by_hand):
    print("same", auto.norm())

# %%
with torch.no_grad():
    moved = x - 0.1 * auto
print(moved)

# %%
print(np.round(moved.numpy(), 2))

# %%
wave = torch.sin(x)
print(wave.tolist())

# %%
J = torch.autograd.functional.jacobian(torch.tanh, moved)
print(J.diag())
