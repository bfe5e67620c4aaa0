# %%
import torch
import torch.nn as nn

device = "cuda" if torch.cuda.is_available() else "cpu"
PAD, VOCAB, HIDDEN = 0, 13, 16

# %% stand-in
source = torch.randint(1, VOCAB, (10, 7))
target = torch.randint(1, VOCAB, (10, 5))
source[0, 0] = VOCAB - 1


# %%
class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(VOCAB, 8)
        self.gru = nn.GRU(8, HIDDEN, batch_first=True)

    def forward(self, tokens):
        return self.gru(self.embed(tokens))


class Decoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(VOCAB, 8)
        self.cell = nn.GRUCell(8 + HIDDEN, HIDDEN)
        self.out = nn.Linear(HIDDEN, VOCAB)

    def forward(self, tokens, memory, state):
        steps = []
        for t in range(tokens.size(1)):
            weights = (memory @ state.unsqueeze(2)).softmax(1)
            context = (weights * memory).sum(1)
            joined = torch.cat([self.embed(tokens[:, t]), context], 1)
            state = self.cell(joined, state)
            steps.append(self.out(state))
        return torch.stack(steps, 1)


# %%
encoder = Encoder().to(device)
decoder = Decoder().to(device)
opt = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()])
criterion = nn.CrossEntropyLoss()
source = source.to(device)
target = target.to(device)
for step in range(2):
    memory, hidden = encoder(source)
    logits = decoder(target[:, :-1], memory, hidden[-1])
    gold = target[:, 1:].reshape(-1)
    loss = criterion(logits.reshape(-1, VOCAB), gold)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(step, loss.item())
