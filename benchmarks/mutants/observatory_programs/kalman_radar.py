# %%
import numpy as np
import torch
from torch import nn
from torch.distributions import MultivariateNormal as MVN

DT = 0.5  # s

# %% stand-in
rng = np.random.default_rng(7)
truth = np.cumsum(np.tile([1.0, 0.4], (12, 1)) * 0.5, axis=0)
radar_xy = truth + rng.normal(0, 0.3, truth.shape)

# %%
class KalmanFilter(nn.Module):
    """Constant velocity. State [x y vx vy], measurement [x y]."""

    def __init__(self, dt):
        super().__init__()
        A = torch.eye(4)
        A[0, 2] = A[1, 3] = dt
        self.register_buffer("A", A)
        self.register_buffer("H", torch.eye(2, 4))
        self.log_q = nn.Parameter(torch.full((4,), -2.0))
        self.log_r = nn.Parameter(torch.full((2,), -1.0))

    def forward(self, zs):
        Q = torch.diag(self.log_q.exp())
        R = torch.diag(self.log_r.exp())
        x = torch.zeros(4)
        P = 5.0 * torch.eye(4)
        track, ll = [], 0.0
        for z in zs:
            # predict
            x = self.A @ x
            P = self.A @ P @ self.A.T + Q
            # update
            z_hat = self.H @ x
            S = self.H @ P @ self.H.T + R
            S = 0.5 * (S + S.T)
            ll = ll + MVN(z_hat, S).log_prob(z)
            K = P @ self.H.T @ torch.linalg.inv(S)
            x = x + K @ (z - z_hat)
            P = (torch.eye(4) - K @ self.H) @ P
            track.append(x)
        return torch.stack(track), P, ll

# %%
meas = torch.tensor(radar_xy, dtype=torch.float32)
kf = KalmanFilter(DT)
opt = torch.optim.Adam(kf.parameters(), lr=0.1)
for it in range(4):
    opt.zero_grad()
    track, P_end, ll = kf(meas)
    cost = -ll / len(meas)
    cost.backward()
    opt.step()
    print(f"it {it}  cost {cost.item():.4f}")

# %%
est = track[:, :2].detach().numpy()
print("RMSE [m]", np.sqrt(((est - truth) ** 2).mean()))
axes, directions = torch.linalg.eigh(P_end[:2, :2].detach())
print("error ellipse [m]", axes.sqrt(), "heading", torch.atan2(directions[1, 1], directions[0, 1]))
