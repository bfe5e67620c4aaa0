# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"
V, EMB, HID, SOS = 13, 10, 18, 0

# %% stand-in
source = torch.randint(1, 13, (20, 7))
target = source.flip(1)[:, :5].clone()


# %%
class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(V, EMB)
        self.gru = nn.GRU(EMB, HID, batch_first=True)

    def forward(self, src):
        memory, hidden = self.gru(self.embedding(src))
        return memory, hidden


class Decoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(V, EMB)
        self.cell = nn.GRUCell(EMB + HID, HID)
        self.proj = nn.Linear(HID, V)

    def forward(self, token, h, memory):
        energy = torch.bmm(memory, h.unsqueeze(2))
        weights = F.softmax(energy, dim=1)
        context = (weights * memory).sum(dim=1)
        h = self.cell(torch.cat([self.embedding(token), context], dim=1), h)
        return self.proj(h), h


encoder, decoder = Encoder().to(device), Decoder().to(device)
optim = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], lr=0.01)


# %%
def unroll(src, steps, teacher=None):
    memory, hidden = encoder(src)
    h = hidden[-1]
    token = torch.full((src.size(0),), SOS, dtype=torch.long, device=device)
    outputs = []
    for t in range(steps):
        logits, h = decoder(token, h, memory)
        outputs.append(logits)
        token = logits.argmax(1) if teacher is None else teacher[:, t]
    return torch.stack(outputs, dim=1)


for it in range(3):
    for src, tgt in zip(source.split(8), target.split(8), strict=True):
        src, tgt = src.to(device), tgt.to(device)
        out = unroll(src, tgt.size(1), tgt)
        loss = F.cross_entropy(out.transpose(1, 2), tgt)
        optim.zero_grad()
        loss.backward()
        optim.step()
    print(f"iter {it} loss {loss.item():.4f}")

# %%
with torch.no_grad():
    decoded = unroll(source[:1].to(device), 5).argmax(2)
print(decoded[0].tolist())
