# %%
import numpy as np
import torch

dt = 0.1
T = 30

# %% stand-in
clock = np.arange(T) * dt
truth = np.stack([2 * clock, 1 + 0.5 * clock**2], axis=1)
radar = truth + 0.2 * np.random.randn(T, 2)

# %%
# state = (x, y, vx, vy), and we only see the position
A = torch.eye(4)
A[0, 2] = A[1, 3] = dt
H = torch.tensor([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]])
Q = 0.01 * torch.eye(4)
R = torch.diag(torch.tensor([0.04, 0.05]))
zs = torch.from_numpy(radar).float()


def predict(x, P):
    x = A @ x
    P = A @ P @ A.T + Q
    return x, P


def update(x, P, z):
    innovation = z - H @ x
    S = H @ P @ H.T + R
    K = P @ H.T @ torch.linalg.inv(S)
    x = x + K @ innovation
    P = (torch.eye(4) - K @ H) @ P
    nis = innovation @ torch.linalg.solve(S, innovation)
    return x, P, nis


# %%
x = torch.zeros(4)
P = 5 * torch.eye(4)
means, covs, scores = [], [], []
for z in zs:
    x, P = predict(x, P)
    x, P, nis = update(x, P, z)
    means.append(x)
    covs.append(P)
    scores.append(nis)
means = torch.stack(means)
covs = torch.stack(covs)
print("mean NIS", torch.stack(scores).mean().item())

# %%
# RTS smoother
smooth = means.clone()
for k in range(T - 2, -1, -1):
    x_pred, P_pred = predict(means[k], covs[k])
    G = covs[k] @ A.T @ torch.linalg.inv(P_pred)
    smooth[k] = means[k] + G @ (smooth[k + 1] - x_pred)
positions = smooth[:, :2]
error = positions - torch.from_numpy(truth).float()
print("smoothed rmse", error.pow(2).mean().sqrt().item())
sigmas = torch.diagonal(covs, dim1=1, dim2=2).sqrt()
print("velocity in sigmas", (smooth / sigmas)[-1, 2:].tolist())
