# %%
import numpy as np
import torch

n_components = 6

# %% stand-in
rs = np.random.RandomState(1)
people = rs.rand(4, 10, 9)
who = np.arange(44) % 4
faces = (255 * np.clip(people[who] + 0.15 * rs.randn(44, 10, 9), 0, 1)).astype(np.uint8)

# %%
X = torch.from_numpy(faces).float()
X = X.reshape(len(X), -1)
labels = torch.from_numpy(who)
X_train, X_test = X[:32], X[32:]


class PCA:
    def __init__(self, k):
        self.k = k

    def fit(self, X):
        self.mean_ = X.mean(dim=0)
        _, S, Vh = torch.linalg.svd(X - self.mean_, full_matrices=False)
        self.components_ = Vh[: self.k]
        self.variance_ = S[: self.k] ** 2 / (X.shape[0] - 1)
        return self

    def transform(self, X):
        scores = (X - self.mean_) @ self.components_.T
        return scores / self.variance_.sqrt()

    def inverse_transform(self, Z):
        return (Z * self.variance_.sqrt()) @ self.components_ + self.mean_


pca = PCA(n_components).fit(X_train)
Z_train = pca.transform(X_train)
Z_test = pca.transform(X_test)
print("reconstruction", (pca.inverse_transform(Z_test) - X_test).abs().mean().item())

# %%
# the same through the covariance matrix, as a check
C = torch.cov(X_train.T)
evals, evecs = torch.linalg.eigh(C)
order = torch.argsort(evals, descending=True)
top = evecs[:, order[:n_components]]
overlap = pca.components_ @ top
print("agreement", overlap.abs().diagonal().mean().item())
U, S, Vh = torch.linalg.svd(X_train, full_matrices=False)
rebuilt = U @ torch.diag(S) @ Vh
print("exact", torch.allclose(rebuilt, X_train, atol=0.1), S[:3].tolist())

# %%
distances = torch.cdist(Z_test, Z_train)
nearest = distances.argmin(dim=1)
correct = labels[nearest] == labels[32:]
print("accuracy", correct.float().mean().item())
