# %%
import pandas as pd
import torch
import torch.nn.functional as F

# %% stand-in
outputs = [torch.randn(n, 5) for n in (8, 8, 4)]
sheet = pd.DataFrame({"label": [1, 2, 3, 4, 5] * 4})

# %%
logits = torch.cat(outputs)
print(logits.mean())

# %%
y = torch.tensor(sheet["label"].values) - 1
print(y[:8])

# %%
pred = logits.argmax(dim=1)
print(pred)

# %%
print("accuracy", (pred == y).float().mean().item())

# %%
n = int(y.max()) + 1
hot = F.one_hot(y, num_classes=n)
print(hot.sum(0))

# %%
cm = torch.bincount(y * n + pred, minlength=25)
cm = cm.view(5, 5)
print(cm)

# %%
recall = cm.diag() / cm.sum(1)
print(recall.tolist())

# %%
probs = F.softmax(logits, dim=1)
print("Brier", ((probs - hot) ** 2).sum(1).mean())

# %%
print("log loss", F.binary_cross_entropy(probs, hot.float()))

# %%
first = F.one_hot(y[:3], num_classes=5)
print(first.sum())

# %%
print((probs[:3] * first).sum(1))
