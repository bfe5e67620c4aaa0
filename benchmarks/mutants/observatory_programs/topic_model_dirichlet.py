# %%
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.distributions import Dirichlet, Poisson, kl_divergence


@dataclass
class Config:
    vocab: int = 30
    topics: int = 4
    hidden: int = 18
    batch: int = 10


cfg = Config()

# %% stand-in
bag_of_words = torch.poisson(torch.rand(40, 30) * 3).long()

# %%
class TopicVAE(nn.Module):
    def __init__(self, cfg: Config) -> None:
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Linear(cfg.vocab, cfg.hidden), nn.ReLU(), nn.Linear(cfg.hidden, cfg.topics)
        )
        self.topic_words = nn.Parameter(torch.randn(cfg.topics, cfg.vocab))
        self.register_buffer("alpha0", torch.full((cfg.topics,), 0.5))

    def posterior(self, counts: Tensor) -> Dirichlet:
        concentration = F.softplus(self.encoder(torch.log1p(counts))) + 0.05
        return Dirichlet(concentration)

    def forward(self, counts: Tensor) -> tuple[Tensor, Tensor]:
        q = self.posterior(counts)
        theta = q.rsample()
        phi = self.topic_words.softmax(dim=-1)
        length = counts.sum(dim=-1, keepdim=True)
        rate = length * torch.einsum("bk,kv->bv", theta, phi)
        reconstruction = Poisson(rate).log_prob(counts).sum(-1)
        return reconstruction, kl_divergence(q, Dirichlet(self.alpha0))

# %%
docs = bag_of_words.float()
vae = TopicVAE(cfg)
optimizer = torch.optim.Adam(vae.parameters(), lr=0.02)
for epoch in range(2):
    for counts in docs.split(cfg.batch):
        reconstruction, kl = vae(counts)
        loss = (kl - reconstruction).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"{epoch=} loss={loss.item():.3f} kl={kl.mean().item():.3f}")

# %%
with torch.no_grad():
    shares = vae.posterior(docs).mean
    _, top_words = vae.topic_words.topk(5, dim=1)
    unit = shares / torch.linalg.norm(shares, dim=1, keepdim=True)
    similarity = unit @ unit.T
print(top_words.tolist())
print("mean similarity", similarity.mean().item())
