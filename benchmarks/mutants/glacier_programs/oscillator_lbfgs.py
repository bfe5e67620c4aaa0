"""Fitting a damped oscillator to measurements in double precision with L-BFGS."""

# %%
import numpy as np
import torch
from torch import nn

# %% stand-in
times = np.linspace(0, 4, 57)
volts = 1.5 * np.exp(-0.4 * times) * np.cos(2.1 * times) + 0.02 * np.random.randn(57)


# %%
class Oscillator(nn.Module):
    def __init__(self):
        super().__init__()
        self.log_gamma = nn.Parameter(torch.tensor(-1.0))
        self.omega = nn.Parameter(torch.tensor(2.0))
        self.mix = nn.Linear(2, 1)

    def forward(self, t):
        envelope = torch.exp(-torch.exp(self.log_gamma) * t)
        phase = self.omega * t
        basis = torch.stack([torch.cos(phase), torch.sin(phase)], dim=1)
        return envelope * self.mix(basis).squeeze(1)


# %%
t_obs = torch.from_numpy(times)
v_obs = torch.from_numpy(volts)
osc = Oscillator().double()
lbfgs = torch.optim.LBFGS(osc.parameters(), max_iter=4, line_search_fn="strong_wolfe")


def objective():
    lbfgs.zero_grad()
    misfit = osc(t_obs) - v_obs
    chi2 = torch.sum(misfit**2)
    chi2.backward()
    return chi2


for sweep in range(3):
    chi2 = lbfgs.step(objective)
    with torch.no_grad():
        osc.omega.clamp_(0.1, 10.0)
    print(sweep, chi2.item())

# %%
t_fine = torch.linspace(0, 4, 120, dtype=torch.float64, requires_grad=True)
v_fine = osc(t_fine)
(dv_dt,) = torch.autograd.grad(v_fine.sum(), t_fine)
print("steepest slope", dv_dt.abs().max().item())
