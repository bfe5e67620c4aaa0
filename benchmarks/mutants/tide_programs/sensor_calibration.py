# %%
import numpy as np
import torch
from torch import linalg as LA

DEGREE = 3

# %% stand-in
counts = np.random.randint(100, 4000, size=48)
temperature = np.random.uniform(10, 35, size=48)
reference = np.stack([0.01 * counts + 0.2 * temperature, 1e-6 * counts**2 - temperature], 1)
reference += np.random.normal(0, 0.3, reference.shape)
reference[::11] += 8

# %%
raw = torch.as_tensor(counts).double()
raw = (raw - raw.mean()) / raw.std()
temp = torch.as_tensor(temperature)
Y = torch.as_tensor(reference)
powers = torch.stack([raw**p for p in range(DEGREE + 1)], dim=1)
A = torch.cat([powers, temp.unsqueeze(1)], dim=1)
n, p = A.shape

# %%
coef = LA.lstsq(A, Y).solution
resid = Y - A @ coef
print("ols rms", resid.square().mean(0).sqrt().tolist())
Q, R = LA.qr(A)
coef_qr = LA.solve_triangular(R, Q.T @ Y, upper=True)
print("qr agrees:", torch.allclose(coef, coef_qr))
leverage = Q.square().sum(dim=1)
loo = resid / (1 - leverage)[:, None]
print("PRESS", loo.square().sum().item())


# %%
def ridge(A: torch.Tensor, Y: torch.Tensor, lam: float) -> torch.Tensor:
    penalty = lam * torch.eye(A.shape[1], dtype=A.dtype)
    lhs = A.T @ A + penalty
    rhs = A.T @ Y
    return LA.solve(lhs, rhs)


def huber(A: torch.Tensor, y: torch.Tensor, delta: float = 1.0) -> torch.Tensor:
    w = torch.ones(A.shape[0], dtype=A.dtype)
    for _ in range(10):
        Aw = A * w.unsqueeze(1)
        beta = LA.solve(Aw.T @ A, Aw.T @ y)
        r = (y - A @ beta).abs()
        w = torch.where(r <= delta, 1.0, delta / r)
    return beta


for lam in (0.1, 10.0):
    print(lam, (A @ ridge(A, Y, lam) - Y).abs().mean().item())
robust = huber(A, Y[:, 0])
print("robust", robust.numpy().round(3))
print("median residual", (Y - A @ coef).abs().median(dim=0).values.tolist())
