"""Saliency, Grad-CAM and integrated gradients for a tiny classifier."""

# %%
import torch
import torch.nn.functional as F
from torch import nn

# %% stand-in
scans, diagnoses = torch.randn(11, 2, 9, 13), torch.randint(0, 4, (11,))

# %%
trunk = nn.Sequential(nn.Conv2d(2, 6, 3), nn.ReLU())
head = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(6, 4))
classifier = nn.Sequential(trunk, head)
sgd = torch.optim.SGD(classifier.parameters(), lr=0.1)
for _ in range(3):
    sgd.zero_grad()
    fit = F.cross_entropy(classifier(scans), diagnoses)
    fit.backward()
    sgd.step()

# %%
inputs = scans.clone()
inputs.requires_grad_()
logits = classifier(inputs)
picked = logits.gather(1, diagnoses.view(-1, 1))
picked.backward(torch.ones_like(picked))
saliency, _ = inputs.grad.abs().max(dim=1)
print("saliency", saliency.sum().item())


# %%
def grad_cam(image, label):
    activations = trunk(image)
    activations.retain_grad()
    score = head(activations)[0, label]
    score.backward()
    weights = activations.grad.mean(dim=(2, 3), keepdim=True)
    cam = F.relu((weights * activations).sum(dim=1, keepdim=True))
    return F.interpolate(cam, size=image.shape[2:], mode="bilinear")


heatmap = grad_cam(scans[:1], 3)
print("cam", heatmap.detach().numpy().max())


# %%
def integrated_gradients(image, label, steps=15):
    baseline = torch.zeros_like(image)
    alphas = torch.linspace(0, 1, steps).view(-1, 1, 1, 1)
    path = (baseline + alphas * (image - baseline)).requires_grad_()
    total = classifier(path)[:, label].sum()
    (slopes,) = torch.autograd.grad(total, path)
    return (image - baseline) * slopes.mean(dim=0)


print("ig", integrated_gradients(scans[0], 1).sum().item())
