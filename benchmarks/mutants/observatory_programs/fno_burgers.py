# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

modes = 6
width = 10
nx = 48

# %% stand-in
xs = torch.linspace(0, 6.283, 48)
shift = torch.rand(20, 1) * 6
u0 = torch.sin(xs + shift)
u1 = 0.8 * torch.sin(xs + shift - 0.4 * u0)

# %%
class SpectralConv1d(nn.Module):
    def __init__(self, c_in, c_out, modes):
        super().__init__()
        self.c_out, self.modes = c_out, modes
        self.weights = nn.Parameter(torch.randn(c_in, c_out, modes, dtype=torch.cfloat) / c_in)

    def forward(self, x):
        x_ft = torch.fft.rfft(x)
        out_ft = torch.zeros(x.shape[0], self.c_out, x.size(-1) // 2 + 1, dtype=torch.cfloat)
        low = x_ft[:, :, : self.modes]
        out_ft[:, :, : self.modes] = torch.einsum("bix,iox->box", low, self.weights)
        return torch.fft.irfft(out_ft, n=x.size(-1))


class FNO1d(nn.Module):
    def __init__(self):
        super().__init__()
        self.lift = nn.Linear(2, width)
        self.conv0 = SpectralConv1d(width, width, modes)
        self.w0 = nn.Conv1d(width, width, 1)
        self.project = nn.Linear(width, 1)

    def forward(self, u):
        grid = torch.linspace(0, 1, u.shape[1]).expand_as(u)
        x = self.lift(torch.stack((u, grid), dim=-1))
        x = x.permute(0, 2, 1)
        x = F.gelu(self.conv0(x) + self.w0(x))
        return self.project(x.permute(0, 2, 1)).squeeze(-1)

# %%
def ddx(u):
    k = torch.fft.fftfreq(nx, d=1 / nx)
    u_hat = torch.fft.fft(u, dim=-1)
    return torch.fft.ifft(1j * k * u_hat, dim=-1).real


fno = FNO1d()
optimizer = torch.optim.Adam(fno.parameters(), lr=1e-2)
for ep in range(6):
    pred = fno(u0[:16])
    h1 = F.mse_loss(pred, u1[:16]) + 0.05 * F.mse_loss(ddx(pred), ddx(u1[:16]))
    optimizer.zero_grad()
    h1.backward()
    optimizer.step()
    print(ep, h1.item())

# %%
with torch.no_grad():
    gap = fno(u0[16:]) - u1[16:]
print("relative L2", (torch.linalg.norm(gap, dim=1) / torch.linalg.norm(u1[16:], dim=1)).mean())
