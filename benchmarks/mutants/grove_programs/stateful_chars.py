# %%
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

# %% stand-in
poem = "over the moor the owls are calling, under the moon the leaves are falling. " * 3

# %%
chars = sorted(set(poem))
encoded = np.array([chars.index(c) for c in poem])
n_seqs, n_steps = 4, 13
usable = len(encoded) // n_seqs * n_seqs
stream = torch.from_numpy(encoded[:usable]).view(n_seqs, -1)


def get_batches():
    for n in range(0, stream.size(1) - n_steps, n_steps):
        x = stream[:, n : n + n_steps]
        y = stream[:, n + 1 : n + n_steps + 1]
        yield x, y


# %%
class CharRNN(nn.Module):
    def __init__(self, n_tokens, n_hidden=21, n_layers=2):
        super().__init__()
        self.n_tokens, self.n_hidden, self.n_layers = n_tokens, n_hidden, n_layers
        self.gru = nn.GRU(n_tokens, n_hidden, n_layers, batch_first=True)
        self.fc = nn.Linear(n_hidden, n_tokens)

    def forward(self, x, hidden):
        onehot = F.one_hot(x, num_classes=self.n_tokens).float()
        out, hidden = self.gru(onehot, hidden)
        out = out.reshape(-1, self.n_hidden)
        return self.fc(out), hidden

    def init_hidden(self, batch_size):
        return torch.zeros(self.n_layers, batch_size, self.n_hidden)


net = CharRNN(len(chars))
opt = torch.optim.Adam(net.parameters(), lr=0.01)
criterion = nn.CrossEntropyLoss()

# %%
for e in range(2):
    h = net.init_hidden(n_seqs)
    for x, y in get_batches():
        output, h = net(x, h.detach())
        loss = criterion(output, y.reshape(-1))
        net.zero_grad()
        loss.backward()
        opt.step()
    print("Epoch:", e, "Perplexity:", np.exp(loss.item()))

# %%
h = net.init_hidden(1)
written = [chars.index("o")]
for _ in range(10):
    last = torch.tensor([[written[-1]]])
    output, h = net(last, h)
    p = F.softmax(output, dim=1)
    written.append(torch.multinomial(p, 1).item())
print(written)
