# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

RATE = 250
EPOCH_MS = 80
N_STAGES = 3

# %% stand-in
torch.manual_seed(11)
eeg = {str(n): torch.randn(4, 200 + n) for n in range(1, 4)}
stages = torch.tensor([0, 0, 1, 1, 1, 2, 2, 1, 0, 0])


# %%
def standardise(x, dim=None):
    dim = -1 if dim is None else dim
    return (x - x.mean(dim, keepdim=True)) / x.std(dim, keepdim=True)


def average(x, dim=None):
    dim = -1 if dim is None else dim
    return x.mean(dim)


span = EPOCH_MS * RATE // 1000
shortest = min(v.size(1) for v in eeg.values())
nights = torch.stack([standardise(v)[:, :shortest] for v in eeg.values()])
template = average(nights, 0)
usable = template[:, : shortest // span * span]
pieces = usable.reshape(4, -1, span).transpose(0, 1)

# %%
# a bout is a run of epochs in one stage
bout_stage, bout_of, bout_len = stages.unique_consecutive(return_inverse=True, return_counts=True)
changes = stages[1:] != stages[:-1]
n_bouts = int(changes.sum()) + 1

# %%
encoder = nn.Sequential(
    nn.Conv1d(4, 6, 5),
    nn.ELU(),
    nn.AdaptiveAvgPool1d(1),
    nn.Flatten(),
    nn.Linear(6, 9),
)
encoder[-1] = nn.Linear(6, N_STAGES)
opt = torch.optim.Adam(encoder.parameters(), lr=0.02)

# %%
for i in range(10):
    per_epoch = encoder(pieces)
    pooled = torch.zeros(n_bouts, N_STAGES).index_add(0, bout_of, per_epoch)
    loss = F.cross_entropy(pooled / bout_len[:, None], bout_stage)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(i, f"{loss.item():.4f}")
print("epoch accuracy", (per_epoch.argmax(1) == stages).float().mean().item())
