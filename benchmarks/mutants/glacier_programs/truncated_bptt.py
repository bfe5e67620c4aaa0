"""A character LSTM trained with truncated backpropagation through time."""

# %%
import torch
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
corpus = torch.randint(0, 23, (5, 33))


# %%
class CharModel(nn.Module):
    def __init__(self, vocab: int, width: int = 10, hidden: int = 17):
        super().__init__()
        self.hidden = hidden
        self.embed = nn.Embedding(vocab, width)
        self.lstm = nn.LSTM(width, hidden, num_layers=2, batch_first=True)
        self.decode = nn.Linear(hidden, vocab)

    def initial_state(self, batch: int):
        h = torch.zeros(2, batch, self.hidden, device=device)
        return h, torch.zeros_like(h)

    def forward(self, tokens, state):
        out, state = self.lstm(self.embed(tokens), state)
        return self.decode(out), state


def repackage(state):
    return tuple(s.detach() for s in state)


# %%
lm = CharModel(23).to(device)
adam = torch.optim.Adam(lm.parameters(), lr=0.01)
xent = nn.CrossEntropyLoss()
stream = corpus.to(device)
window = 8

# %%
state = lm.initial_state(stream.size(0))
seen = []
for start in range(0, stream.size(1) - 1, window):
    source = stream[:, start : start + window]
    target = stream[:, start + 1 : start + window + 1]
    state = repackage(state)
    logits, state = lm(source, state)
    loss = xent(logits.reshape(-1, 23), target.reshape(-1))
    adam.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(lm.parameters(), 0.5)
    adam.step()
    seen.append(loss.detach())
print(torch.stack(seen).mean().exp().item())
