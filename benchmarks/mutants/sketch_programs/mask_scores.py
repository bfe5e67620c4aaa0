# %%
import numpy as np
import torch
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
coarse = torch.randn(2, 3, 6, 6, device=device)
annotation = np.random.randint(0, 3, (2, 12, 12)).astype("uint8")

# %%
target = torch.from_numpy(annotation).long()
print(target.float().mean())

# %%
target = target.to(device)
values, counts = torch.unique(target, return_counts=True)
print(counts)

# %%
logits = F.interpolate(coarse, size=(12, 12), mode="bilinear")
print(logits.std())

# %%
seg = logits.argmax(1)
print(seg[0, 0])

# %%
print("pixel accuracy", (seg == target).float().mean())

# %%
ious = []
for c in range(3):
    p, t = seg == c, target == c
    ious.append((p & t).sum() / (p | t).sum())
print(ious)

# %%
per_class = torch.stack(ious)
print(per_class.mean())

# %%
hot = F.one_hot(target, 3)
hot = hot.permute(0, 3, 1, 2)
print(hot.sum((0, 2, 3)))

# %%
soft = logits.softmax(1)
print("dice", 2 * (soft * hot).sum() / (soft + hot).sum())
