# %%
"""NT-Xent over two views, plus a MoCo queue of negatives."""

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

# %% stand-in
samples = torch.randn(26, 15)

# %%
BATCH, FEAT, QUEUE = 6, 9, 24


def augment(x):
    keep = torch.rand_like(x) > 0.2
    return x * keep + 0.1 * torch.randn_like(x)


def nt_xent(z1, z2, temperature=0.5):
    n = z1.size(0)
    z = torch.cat([z1, z2], dim=0)
    sim = F.cosine_similarity(z.unsqueeze(1), z.unsqueeze(0), dim=2) / temperature
    diagonal = torch.eye(2 * n, dtype=torch.bool)
    positives = torch.cat([sim.diag(n), sim.diag(-n)])
    others = sim[~diagonal].view(2 * n, -1)
    return (torch.logsumexp(others, dim=1) - positives).mean()


def info_nce(q, k, queue, temperature=0.2):
    l_pos = torch.einsum("nc,nc->n", q, k).unsqueeze(-1)
    l_neg = torch.einsum("nc,ck->nk", q, queue.clone())
    logits = torch.cat([l_pos, l_neg], dim=1) / temperature
    labels = torch.zeros(logits.shape[0], dtype=torch.long)
    return F.cross_entropy(logits, labels)


# %%
encoder = nn.Sequential(nn.Linear(15, 20), nn.BatchNorm1d(20), nn.ReLU(), nn.Linear(20, FEAT))
optimizer = torch.optim.SGD(encoder.parameters(), lr=0.05, momentum=0.9)
loader = DataLoader(samples, batch_size=BATCH, shuffle=True, drop_last=True)
queue = F.normalize(torch.randn(FEAT, QUEUE), dim=0)
ptr = 0
for epoch in range(2):
    total = 0.0
    for batch in loader:
        z1 = F.normalize(encoder(augment(batch)), dim=1)
        z2 = F.normalize(encoder(augment(batch)), dim=1)
        keys = z2.detach()
        loss = nt_xent(z1, z2) + info_nce(z1, keys, queue)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        queue[:, ptr : ptr + BATCH] = keys.T
        ptr = (ptr + BATCH) % QUEUE
        total += loss.item()
    print(epoch, total / len(loader))
