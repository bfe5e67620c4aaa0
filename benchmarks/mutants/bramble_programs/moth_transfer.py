# %%
import math

import numpy as np
import torch
import torch.nn as nn

device = "cuda" if torch.cuda.is_available() else "cpu"
SIDE = 16

# %% stand-in
rs = np.random.RandomState(1)
photos = rs.randn(24, 3, SIDE, SIDE).astype("float32")
species = rs.randint(0, 5, 24)

# %%
scaled = photos / math.sqrt(2.0)
images = torch.from_numpy(scaled).to(device)
targets = torch.from_numpy(species)


# %%
def make_backbone():
    # halve the picture until a single pixel is left
    depth = int(math.log2(SIDE))
    layers, channels = [], 3
    for _ in range(depth):
        layers.append(nn.Sequential(nn.Conv2d(channels, 8, 3, 2, 1), nn.ReLU()))
        channels = 8
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(8, 20))


model = make_backbone()
n_in = model[-1].in_features
model[-1] = nn.Linear(n_in, 5)
model = model.to(device)

# %%
stats = {}
model[0].register_forward_hook(lambda m, i, o: stats.update(first=o.mean((0, 2, 3))))
optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)
criterion = nn.CrossEntropyLoss()

for epoch in range(6):
    optimizer.zero_grad()
    logits = model(images)
    wanted = targets.to(logits.device)
    loss = criterion(logits, wanted)
    loss.backward()
    optimizer.step()
    print(f"Epoch {epoch + 1}, loss {loss.item():.4f}")

# %%
# embeddings for a nearest-neighbour search
extractor = nn.Sequential(*list(model.children())[:-1])
with torch.no_grad():
    feats = extractor(images)
distances = torch.cdist(feats, feats)
print("spread", distances.mean().item())
print("first block", stats["first"].mean().item())
