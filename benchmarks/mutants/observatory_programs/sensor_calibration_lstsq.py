# %%
import numpy as np
import pandas as pd
import torch
import torch.linalg as LA

DEGREE = 3
RIDGE = 1e-2

# %% stand-in
r = np.random.default_rng(4)
bench = pd.DataFrame({"volts": r.uniform(-1, 1, 50), "temp": r.normal(0, 1, 50)})
bench["fx"] = 2 * bench.volts + 0.3 * bench.volts**3 + 0.1 * bench.temp + r.normal(0, 0.02, 50)
bench["fy"] = -bench.volts**2 + 0.2 * bench.temp + r.normal(0, 0.02, 50)

# %%
volts = torch.tensor(bench["volts"].values, dtype=torch.float32)
temp = torch.tensor(bench["temp"].values, dtype=torch.float32)
force = torch.tensor(bench[["fx", "fy"]].to_numpy(), dtype=torch.float32)


def design(v, T):
    columns = [v**k for k in range(DEGREE + 1)]
    columns.append(T)
    return torch.stack(columns, dim=1)


A = design(volts, temp)
n_rows, n_cols = A.shape
print("condition number", LA.cond(A).item())

# %%
# three ways to the same answer
coef = LA.lstsq(A, force, driver="gelsd").solution
Q, R = LA.qr(A)
coef_qr = LA.solve_triangular(R, Q.T @ force, upper=True)
gram = A.T @ A + RIDGE * torch.eye(n_cols)
coef_ridge = LA.solve(gram, A.T @ force)
print(torch.allclose(coef, coef_qr, atol=1e-3), (coef - coef_ridge).abs().max().item())

# %%
resid = force - A @ coef
s2 = resid.pow(2).sum(dim=0) / (n_rows - n_cols)
gram_inv = LA.inv(gram)
stderr = torch.sqrt(torch.outer(torch.diag(gram_inv), s2))
print("t values", (coef / stderr).numpy().round(1))
leverage = torch.einsum("ij,jk,ik->i", A, gram_inv, A)
keep = leverage < 2 * n_cols / n_rows
A_ok, force_ok = A[keep], force[keep]

# %%
# robust refit, starting from the ridge solution
W = coef_ridge.clone().requires_grad_(True)
sgd = torch.optim.SGD([W], lr=0.1)
for i in range(10):
    sgd.zero_grad()
    fitted = A_ok @ W
    huber = torch.nn.functional.huber_loss(fitted, force_ok, delta=0.05)
    huber.backward()
    sgd.step()
print("huber", huber.item(), "rows", len(A_ok))
