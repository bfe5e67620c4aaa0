# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

PATCH = 4
MAX_POS = 4

# %% stand-in
corpus = "good morning to you\nдоброе утро\nsee you later today\nдо скорой встречи\n" * 3
language = [0, 1] * 6


# %%
def encode(line):
    ids = list(line.encode())
    return torch.tensor(ids, dtype=torch.long)


lines = corpus.splitlines()
encoded = [encode(line) for line in lines]
lengths = torch.tensor([len(e) for e in encoded])
longest = max(len(e) for e in encoded)
tokens = torch.stack([F.pad(e, (0, longest - len(e))) for e in encoded])
extra = -longest % PATCH
tokens = F.pad(tokens, (0, extra))
labels = torch.tensor(language)


# %%
class BytePatcher(nn.Module):
    """Groups bytes into patches; late patches share one position vector."""

    def __init__(self, width=12):
        super().__init__()
        self.embed = nn.Embedding(256, width)
        self.where = nn.Embedding(MAX_POS + 1, width)
        self.merge = nn.Linear(PATCH * width, width)
        self.head = nn.Linear(width, 2)

    def forward(self, ids):
        mask = ids != 0
        e = self.embed(ids)
        e = e * mask[..., None]
        patches = self.merge(e.reshape(len(ids), -1, self.merge.in_features))
        slots = torch.arange(patches.size(1)).clamp(max=MAX_POS)
        return self.head(torch.tanh(patches + self.where(slots)).mean(1))


net = BytePatcher()
opt = torch.optim.AdamW(net.parameters(), lr=1e-2)

# %%
for step in range(12):
    loss = F.cross_entropy(net(tokens), labels)
    opt.zero_grad()
    loss.backward()
    opt.step()
    if step % 3 == 0:
        print(f"step {step}: {loss.item():.4f}")
print("mean length", lengths.float().mean().item())
