# %%
"""A batched linear-chain CRF over a BiLSTM, with Viterbi decoding."""

import torch
import torch.nn as nn

# %% stand-in
lengths = torch.tensor([9, 7, 4, 6])
words = torch.randint(1, 30, (4, 9))
tags = torch.randint(0, 5, (4, 9))


# %%
class Tagger(nn.Module):
    def __init__(self, vocab_size, num_tags, embedding_dim=11, hidden_dim=16):
        super().__init__()
        self.embeds = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, hidden_dim // 2, bidirectional=True, batch_first=True)
        self.hidden2tag = nn.Linear(hidden_dim, num_tags)
        self.transitions = nn.Parameter(torch.randn(num_tags, num_tags) * 0.1)

    def emissions(self, words):
        out, _ = self.lstm(self.embeds(words))
        return self.hidden2tag(out)

    def gold_score(self, feats, tags, mask):
        emitted = feats.gather(2, tags.unsqueeze(2)).squeeze(2)
        moved = self.transitions[tags[:, :-1], tags[:, 1:]]
        return (emitted * mask).sum(dim=1) + (moved * mask[:, 1:]).sum(dim=1)

    def partition(self, feats, mask):
        alpha = feats[:, 0]
        for t in range(1, feats.size(1)):
            scores = alpha.unsqueeze(2) + self.transitions + feats[:, t].unsqueeze(1)
            updated = torch.logsumexp(scores, dim=1)
            alpha = torch.where(mask[:, t].unsqueeze(1), updated, alpha)
        return torch.logsumexp(alpha, dim=1)

    def viterbi(self, feats):
        score, pointers = feats[0], []
        for feat in feats[1:]:
            best, pointer = (score[:, None] + self.transitions).max(dim=0)
            score = best + feat
            pointers.append(pointer)
        path = [score.argmax().item()]
        for pointer in reversed(pointers):
            path.append(pointer[path[-1]].item())
        return torch.tensor(path[::-1])


# %%
tagger = Tagger(30, 5)
optimizer = torch.optim.SGD(tagger.parameters(), lr=0.05, weight_decay=1e-4)
mask = torch.arange(words.size(1))[None, :] < lengths[:, None]
for epoch in range(4):
    tagger.zero_grad()
    feats = tagger.emissions(words)
    nll = tagger.partition(feats, mask) - tagger.gold_score(feats, tags, mask)
    loss = nll.mean()
    loss.backward()
    optimizer.step()
    print(epoch, loss.item())

# %%
with torch.no_grad():
    feats = tagger.emissions(words)
    for row, n in enumerate(lengths.tolist()):
        guess = tagger.viterbi(feats[row, :n])
        print((guess == tags[row, :n]).float().mean().item())
