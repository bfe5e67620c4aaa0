# %%
import numpy as np
import pandas as pd
import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn.ensemble import RandomForestClassifier

COLUMNS = ["ph", "clay", "sand", "rain"]
CONFIDENT_QUANTILE = 0.25

# %% stand-in
rng = np.random.RandomState(9)
soil = pd.DataFrame(rng.randn(70, 4), columns=["ph", "clay", "sand", "rain"])
soil["crop"] = rng.randint(0, 3, 70)

# %%
to_show = COLUMNS.copy()
to_show.append("crop")
print(soil[to_show].mean().round(2).tolist())

train = soil.iloc[:50]
forest = RandomForestClassifier(8, max_depth=3, random_state=0)
forest.fit(train[COLUMNS].values, train["crop"])
soft = forest.predict_proba(soil[COLUMNS].values)

X = torch.tensor(soil[COLUMNS].values, dtype=torch.float32)
teacher = torch.tensor(soft, dtype=torch.float32)
hard = torch.tensor(train["crop"].values)

# %%
student = nn.Sequential(
    nn.Linear(4, 14),
    nn.ReLU(),
    nn.Linear(14, 3),
)
optimizer = torch.optim.Adam(student.parameters(), lr=0.03)


def distil(logits, probs):
    return F.kl_div(logits.log_softmax(1), probs, reduction="batchmean")


for epoch in range(10):
    logits = student(X)
    loss = distil(logits, teacher) + 0.3 * F.cross_entropy(logits[:50], hard)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"[{epoch}] {loss.item():.4f}")

# %%
with torch.no_grad():
    confidence, guess = student(X).softmax(1).max(1)
sure = torch.where(confidence > confidence.quantile(CONFIDENT_QUANTILE))[0]
print("loss when sure", F.cross_entropy(student(X[sure]), teacher[sure].argmax(1)).item())
agree = torch.eq(guess, teacher.argmax(1))
print("confidence when agreeing", torch.where(agree, confidence, 0.0).mean().item())
encoder = nn.Sequential(*list(student.children())[:-1])
print("code size", encoder(X).norm(dim=1).mean().item())
