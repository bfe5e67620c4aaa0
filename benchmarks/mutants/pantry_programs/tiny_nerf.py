# %%
# Tiny NeRF: rays from a pinhole camera, stratified samples, volume rendering
import numpy as np
import torch

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
height, width, focal = 6, 10, 9.0
photo = np.random.rand(height, width, 3)
camera = np.eye(4)
camera[2, 3] = 4.0


# %%
def get_rays(height, width, focal, c2w):
    xs = torch.arange(width, device=device)
    ys = torch.arange(height, device=device)
    i, j = torch.meshgrid(xs, ys, indexing="xy")
    u, v = (i - width / 2) / focal, -(j - height / 2) / focal
    dirs = torch.stack([u, v, -torch.ones_like(u)], dim=-1)
    rays_d = torch.sum(dirs[..., None, :] * c2w[:3, :3], dim=-1)
    rays_o = c2w[:3, -1].expand(rays_d.shape)
    return rays_o, rays_d


def posenc(x, n_freqs):
    parts = [x]
    for k in range(n_freqs):
        parts += [torch.sin(2.0**k * x), torch.cos(2.0**k * x)]
    return torch.cat(parts, dim=-1)


def render(field, rays_o, rays_d, near=2.0, far=6.0, n_samples=14):
    z = torch.linspace(near, far, n_samples, device=device)
    z = z + torch.rand(*rays_o.shape[:-1], n_samples, device=device) * (far - near) / n_samples
    pts = rays_o[..., None, :] + rays_d[..., None, :] * z[..., :, None]
    encoded = posenc(pts.reshape(-1, 3), N_FREQS)
    raw = field(encoded).reshape(*pts.shape[:-1], 4)
    rgb = torch.sigmoid(raw[..., :3])
    sigma = torch.nn.functional.softplus(raw[..., 3])
    gaps = z[..., 1:] - z[..., :-1]
    gaps = torch.cat([gaps, torch.full_like(z[..., :1], 1e3)], dim=-1)
    alpha = 1.0 - torch.exp(-sigma * gaps)
    clear = torch.cat([torch.ones_like(alpha[..., :1]), 1.0 - alpha + 1e-10], dim=-1)
    weights = alpha * torch.cumprod(clear, dim=-1)[..., :-1]
    return (weights[..., None] * rgb).sum(dim=-2), (weights * z).sum(dim=-1)


# %%
N_FREQS = 4
field = torch.nn.Sequential(
    torch.nn.Linear(3 + 3 * 2 * N_FREQS, 32), torch.nn.ReLU(), torch.nn.Linear(32, 4)
).to(device)
optimizer = torch.optim.Adam(field.parameters(), lr=5e-3)
target = torch.from_numpy(photo).float().to(device)
pose = torch.tensor(camera, dtype=torch.float32, device=device)
for _ in range(4):
    rays_o, rays_d = get_rays(height, width, focal, pose)
    image, depth = render(field, rays_o, rays_d)
    loss = torch.nn.functional.mse_loss(image, target)
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print("PSNR", -10.0 * torch.log10(loss).item())
print(depth.detach().cpu().numpy().mean())
