# %%
import numpy as np
import torch
import torch.nn as nn

device = "cuda" if torch.cuda.is_available() else "cpu"
n_components = 5

# %% stand-in
rng = np.random.default_rng(0)
variety = rng.integers(0, 3, 66)
absorbance = rng.normal(size=(3, 28))[variety] + 0.4 * rng.normal(size=(66, 28))

# %%
class PCA:
    def __init__(self, k):
        self.k = k

    def fit(self, X):
        self.mean_ = X.mean(dim=0, keepdim=True)
        centred = X - self.mean_
        U, S, Vh = torch.linalg.svd(centred, full_matrices=False)
        self.components_ = Vh[: self.k]
        self.variance_ = S[: self.k] ** 2 / (X.shape[0] - 1)
        return self

    def transform(self, X):
        scores = (X - self.mean_) @ self.components_.T
        return scores / self.variance_.sqrt()

    def inverse_transform(self, Z):
        return (Z * self.variance_.sqrt()) @ self.components_ + self.mean_

# %%
spectra = torch.from_numpy(absorbance).float().to(device)
labels = torch.from_numpy(variety).long().to(device)
train_x, test_x = spectra[:50], spectra[50:]
pca = PCA(n_components).fit(train_x)
Z_train = pca.transform(train_x)
Z_test = pca.transform(test_x)
rebuilt = pca.inverse_transform(Z_test)
print("Q residual:", ((rebuilt - test_x) ** 2).sum(dim=1).mean().item())

# cross-check against the covariance matrix
C = torch.cov(train_x.T)
evals, evecs = torch.linalg.eigh(C)
leading = evecs[:, -n_components:]
overlap = pca.components_ @ leading
print("subspace overlap:", torch.linalg.det(overlap).abs().item())

# %%
clf = nn.Linear(n_components, 3).to(device)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(clf.parameters(), lr=0.5)
for epoch in range(10):
    optimizer.zero_grad()
    loss = criterion(clf(Z_train), labels[:50])
    loss.backward()
    optimizer.step()
accuracy = (clf(Z_test).argmax(dim=1) == labels[50:]).float().mean()
print("loss:", loss.item(), "accuracy:", accuracy.item())
