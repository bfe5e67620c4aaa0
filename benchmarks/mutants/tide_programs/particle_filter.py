# %%
import torch
import torch.distributions as D

cfg = {"particles": 150, "steps": 14, "motion_noise": 0.15, "range_noise": 0.3}
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
beacons = torch.tensor([[0.0, 0.0], [6.0, 0.0], [0.0, 5.0], [7.0, 6.0], [3.0, 8.0]])
controls = 0.3 + 0.05 * torch.randn(cfg["steps"], 2)
path = 1 + controls.cumsum(0)
ranges = torch.cdist(path, beacons) + 0.3 * torch.randn(cfg["steps"], 5)

# %%
beacons = beacons.to(device)
controls = controls.to(device)
ranges = ranges.to(device)


def weigh(particles, measured):
    expected = torch.cdist(particles, beacons)
    sensor = D.Normal(expected, cfg["range_noise"])
    return sensor.log_prob(measured).sum(dim=1)


def systematic_resample(weights):
    n = len(weights)
    points = (torch.arange(n, device=device) + torch.rand(1, device=device)) / n
    cdf = torch.cumsum(weights, dim=0)
    return torch.searchsorted(cdf, points).clamp(max=n - 1)


# %%
n = cfg["particles"]
particles = 3 * torch.rand(n, 2, device=device)
log_w = torch.zeros(n, device=device)
estimates = []
for u, measured in zip(controls, ranges, strict=True):
    particles = particles + u + cfg["motion_noise"] * torch.randn_like(particles)
    log_w = log_w + weigh(particles, measured)
    w = torch.softmax(log_w, dim=0)
    estimates.append((w.unsqueeze(1) * particles).sum(dim=0))
    ess = 1 / w.square().sum()
    if ess < n / 2:
        keep = systematic_resample(w)
        particles = particles[keep]
        log_w = torch.zeros_like(log_w)

# %%
track = torch.stack(estimates).cpu()
miss = torch.linalg.norm(track - path, dim=1)
print("mean miss", miss.mean().item(), "worst step", miss.argmax().item())
final = particles[torch.multinomial(torch.softmax(log_w, dim=0), 60, replacement=True)]
spread = torch.cov(final.T)
cloud = D.MultivariateNormal(final.mean(dim=0), spread)
print("log density of the truth", cloud.log_prob(path[-1].to(device)).item())
