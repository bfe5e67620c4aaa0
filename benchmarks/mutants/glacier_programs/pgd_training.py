"""Adversarial training with PGD, evaluated with FGSM."""

# %%
import torch
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
train = [(torch.rand(9, 3, 10, 10), torch.randint(0, 7, (9,))) for _ in range(3)]
test_images, test_labels = torch.rand(13, 3, 10, 10), torch.randint(0, 7, (13,))

# %%
model = nn.Sequential(
    nn.Conv2d(3, 5, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(80, 7)
).to(device)
criterion = nn.CrossEntropyLoss()
opt = torch.optim.SGD(model.parameters(), lr=0.05)


def pgd(model, X, y, epsilon=0.03, alpha=0.01, iters=3):
    adv = X.clone().detach()
    for _ in range(iters):
        adv.requires_grad = True
        cost = criterion(model(adv), y)
        grad = torch.autograd.grad(cost, adv)[0]
        adv = adv.detach() + alpha * grad.sign()
        delta = torch.clamp(adv - X, -epsilon, epsilon)
        adv = torch.clamp(X + delta, 0, 1).detach()
    return adv


def fgsm(model, X, y, epsilon):
    delta = torch.zeros_like(X, requires_grad=True)
    cost = criterion(model(X + delta), y)
    cost.backward()
    direction = delta.grad.sign()
    return X + epsilon * direction


# %%
for X, y in train:
    X, y = X.to(device), y.to(device)
    X_adv = pgd(model, X, y)
    loss = criterion(model(X_adv), y)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(loss.item())

# %%
model.eval()
X, y = test_images.to(device), test_labels.to(device)
for eps in (0.0, 0.1):
    attacked = fgsm(model, X, y, eps)
    guess = model(attacked).argmax(dim=1)
    print(eps, (guess == y).float().mean().item())
