# %%
import math

import numpy as np
import torch
from torch.fft import fft2, fftshift, ifft2

npix = 24

# %% stand-in
yy, xx = np.mgrid[-1:1:24j, -1:1:24j]
field = (xx**2 + yy**2 <= 0.8) * np.exp(1j * (0.7 * (xx**2 - yy**2) + 0.4 * xx))
camera_frame = np.abs(np.fft.fftshift(np.fft.fft2(field, norm="ortho"))) ** 2

# %%
axis = torch.linspace(-1, 1, npix)
Y, X = torch.meshgrid(axis, axis, indexing="ij")
rho2 = X**2 + Y**2
inside = rho2 <= 0.8
aperture = inside.float()
zernikes = torch.stack([X, Y, 2 * rho2 - 1, X**2 - Y**2, 2 * X * Y])
measured = torch.from_numpy(camera_frame).float()


def psf(coeffs):
    phase = torch.einsum("k,khw->hw", coeffs, zernikes)
    pupil = torch.polar(aperture, phase)
    focal = fftshift(fft2(pupil, norm="ortho"))
    return focal.abs() ** 2

# %%
coeffs = torch.full((5,), 0.05, requires_grad=True)
solver = torch.optim.Adam([coeffs], lr=0.08)
misfit = []
for iteration in range(12):
    solver.zero_grad()
    image = psf(coeffs)
    chi2 = torch.nn.functional.mse_loss(torch.log1p(image), torch.log1p(measured))
    chi2.backward()
    solver.step()
    misfit.append(chi2.item())
print("misfit", np.round(misfit, 4))
print("coefficients [waves]", coeffs.detach().numpy() / (2 * math.pi))

# %%
# Gerchberg-Saxton for comparison, and a linear fit to its phase
amplitude = torch.fft.ifftshift(measured).sqrt()
guess = torch.complex(aperture, torch.zeros_like(aperture))
for _ in range(5):
    far = fft2(guess, norm="ortho")
    near = ifft2(amplitude * torch.exp(1j * far.angle()), norm="ortho")
    guess = aperture * torch.exp(1j * near.angle())
gs_phase = guess.angle()[inside]
basis = zernikes[:, inside].T
gs_coeffs = torch.linalg.pinv(basis) @ gs_phase
strehl = psf(gs_coeffs).max() / psf(torch.zeros(5)).max()
print("Strehl", strehl.item())
