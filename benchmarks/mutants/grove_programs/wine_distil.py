# %%
import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn.datasets import load_wine
from sklearn.preprocessing import StandardScaler

# %%
wine = load_wine()
features = torch.FloatTensor(StandardScaler().fit_transform(wine.data))
labels = torch.LongTensor(wine.target)
NUM_CLASSES = len(wine.target_names)


class MLP(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(13, width), nn.ReLU())
        self.classifier = nn.Linear(width, NUM_CLASSES)

    def forward(self, x):
        hint = self.body(x)
        return self.classifier(hint), hint


# %%
teacher = MLP(40)
t_opt = torch.optim.Adam(teacher.parameters(), lr=0.02)
for _ in range(8):
    t_out, _ = teacher(features)
    t_loss = F.cross_entropy(t_out, labels)
    t_opt.zero_grad()
    t_loss.backward()
    t_opt.step()
torch.save(teacher.state_dict(), "teacher.pt")

# %%
frozen = MLP(40)
frozen.load_state_dict(torch.load("teacher.pt"))
frozen.eval()
with torch.no_grad():
    soft_logits, teacher_hint = frozen(features)

student = MLP(7)
adapter = nn.Linear(7, 40)
s_opt = torch.optim.Adam([*student.parameters(), *adapter.parameters()], lr=0.02)
T = 3.0
class_weight = torch.tensor([1.0, 0.8, 1.2])
hard = nn.CrossEntropyLoss(weight=class_weight)

# %%
for step in range(6):
    logits, hint = student(features)
    kd = F.kl_div(
        F.log_softmax(logits / T, dim=1), F.softmax(soft_logits / T, dim=1), reduction="batchmean"
    )
    fit = F.mse_loss(adapter(hint), teacher_hint)
    total = hard(logits, labels) + T * T * kd + 0.1 * fit
    s_opt.zero_grad()
    total.backward()
    s_opt.step()
    print(step, total.item())

# %%
picked = student(features)[0].argmax(dim=1)
confusion = torch.zeros(NUM_CLASSES, NUM_CLASSES, dtype=torch.long)
for t, p in zip(labels, picked, strict=True):
    confusion[t, p] += 1
print(confusion.tolist())
