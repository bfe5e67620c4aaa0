# %%
import torch

dev = "cuda" if torch.cuda.is_available() else "cpu"
K, V = 3, 7

# %% stand-in
transitions = torch.randn(V, V, device=dev).log_softmax(-1)

# %%
beams = torch.tensor([[0], [2], [5]]).to(dev)
print(beams.sum())

# %%
running = torch.tensor([0.0, -1.0, -2.0], device=dev)
print(running.mean())

# %%
cand = running[:, None] + transitions[beams[:, -1]]
print(cand[0])

# %%
cand = cand.flatten()
best = cand.topk(K).indices
print(best.tolist())

# %%
parent = best // V
word = best % V
print(parent, word)

# %%
beams = torch.cat([beams[parent], word[:, None]], dim=1)
print(beams)

# %%
running = cand[best]
print(torch.exp(running))

# %%
done = word == 6
if not done.all():
    print(running[~done])

# %%
penalty = torch.ones_like(running)
penalty[0] = 1.2
print(penalty)

# %%
winner = (running / penalty).argmax()
print(beams[winner].tolist())
