# %%
import numpy as np
import pandas as pd
import torch
import torch.nn as nn
import torch.nn.functional as F

use_cuda = torch.cuda.is_available()
device = torch.device("cuda" if use_cuda else "cpu")
BATCH = 8
LATENT = 5

# %% stand-in
ratings = pd.DataFrame({"userId": np.repeat(np.arange(1, 23), 9), "movieId": np.random.randint(1, 28, 198) * 10, "rating": np.random.randint(1, 6, 198)})

# %%
table = ratings.pivot_table(index="userId", columns="movieId", values="rating").fillna(0)
liked = torch.FloatTensor((table.values >= 3).astype(np.float32))
n_users, n_movies = liked.shape
hide = torch.rand(n_users, n_movies) < 0.25
train_mat = liked * ~hide
test_mat = liked * hide

# %%
class MultVAE(nn.Module):
    def __init__(self, n_movies, hidden=18):
        super(MultVAE, self).__init__()
        self.enc = nn.Linear(n_movies, hidden)
        self.to_stats = nn.Linear(hidden, LATENT * 2)
        self.dec = nn.Sequential(nn.Linear(LATENT, hidden), nn.Tanh(), nn.Linear(hidden, n_movies))

    def forward(self, x):
        h = torch.tanh(self.enc(F.normalize(x)))
        mu, logvar = self.to_stats(h).chunk(2, dim=1)
        z = mu
        if self.training:
            eps = torch.randn_like(mu)
            z = mu + eps * torch.exp(0.5 * logvar)
        return self.dec(z), mu, logvar


def elbo(recon, x, mu, logvar, beta=0.2):
    nll = -(F.log_softmax(recon, dim=1) * x).sum(dim=1)
    kl = -0.5 * (1 + logvar - mu.pow(2) - logvar.exp()).sum(dim=1)
    return (nll + beta * kl).mean()

# %%
vae = MultVAE(n_movies).to(device)
optimizer = torch.optim.Adam(vae.parameters(), lr=0.01)
history = []
for epoch in range(2):
    order = torch.randperm(n_users)
    for start in range(0, n_users, BATCH):
        x = train_mat[order[start:start + BATCH]].to(device)
        recon, mu, logvar = vae(x)
        loss = elbo(recon, x, mu, logvar)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        history.append(loss.item())
print(np.round(history, 3))

# %%
def recall_at_k(scores, truth, k):
    idx = scores.topk(k, dim=1).indices
    chosen = torch.zeros_like(truth).scatter(1, idx, 1.0)
    n_true = truth.sum(dim=1)
    recall = (chosen * truth).sum(dim=1) / n_true.clamp(1, k)
    return recall[n_true > 0].mean().item()


vae.eval()
with torch.no_grad():
    scores = vae(train_mat.to(device))[0].cpu()
scores[train_mat.bool()] = -np.inf
print("Recall@6 = %.3f" % recall_at_k(scores, test_mat, 6))
