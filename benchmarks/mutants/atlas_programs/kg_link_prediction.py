# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"
dim, n_neg = 10, 6

# %% stand-in
facts = [(f"e{i % 23}", f"r{i % 4}", f"e{(i * 7 + 3) % 23}") for i in range(58)]

# %%
ents = sorted({h for h, _, _ in facts} | {t for _, _, t in facts})
rels = sorted({r for _, r, _ in facts})
ent2id = {e: i for i, e in enumerate(ents)}
rel2id = {r: i for i, r in enumerate(rels)}
triples = torch.LongTensor([[ent2id[h], rel2id[r], ent2id[t]] for h, r, t in facts])
perm = torch.randperm(len(triples))
train, test = triples[perm[:45]].to(device), triples[perm[45:]].to(device)

# %%
class RGCNDistMult(nn.Module):
    def __init__(self, n_ent, n_rel):
        super().__init__()
        self.ent = nn.Embedding(n_ent, 14)
        self.rel = nn.Embedding(n_rel, dim)
        self.W = nn.Parameter(torch.randn(n_rel, 14, dim) * 0.1)
        self.self_loop = nn.Linear(14, dim)

    def encode(self, edges):
        s, r, o = edges[:, 0], edges[:, 1], edges[:, 2]
        msg = torch.bmm(self.ent(s).unsqueeze(1), self.W[r]).squeeze(1)
        h = self.self_loop(self.ent.weight)
        return torch.tanh(h.index_add(0, o, msg))

    def query(self, h, edges):
        return h[edges[:, 0]] * self.rel(edges[:, 1])


kg = RGCNDistMult(len(ents), len(rels)).to(device)
opt = torch.optim.Adam(kg.parameters(), lr=0.02)

# %%
for ep in range(4):
    h = kg.encode(train)
    q = kg.query(h, train)
    corrupt = torch.randint(0, len(ents), (train.size(0), n_neg)).to(device)
    pos = (q * h[train[:, 2]]).sum(-1)
    neg = torch.einsum("bd,bnd->bn", q, h[corrupt]).reshape(-1)
    scores = torch.cat([pos, neg])
    labels = torch.cat([torch.ones_like(pos), torch.zeros_like(neg)])
    loss = F.binary_cross_entropy_with_logits(scores, labels)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(ep, float(loss.detach()))

# %%
with torch.no_grad():
    h = kg.encode(train)
    all_scores = kg.query(h, test) @ h.t()
    true_score = all_scores.gather(1, test[:, 2:3])
    ranks = (all_scores > true_score).sum(dim=1) + 1
print("MRR", (1.0 / ranks).mean().item(), "MR", ranks.float().mean().item())
for k in (1, 3, 10):
    print(f"Hits@{k}", (ranks <= k).float().mean().item())
