# %%
import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch.utils.data import DataLoader, TensorDataset

device = "cuda" if torch.cuda.is_available() else "cpu"

# %%
# Part 1: load the data
digits = load_digits()
X_train, X_test, y_train, y_test = train_test_split(
    digits.images[:250] / 16, digits.target[:250], test_size=0.2, random_state=3
)
X_train = torch.tensor(X_train, dtype=torch.float32).unsqueeze(1)
X_test = torch.tensor(X_test, dtype=torch.float32).unsqueeze(1)
y_train = torch.tensor(y_train, dtype=torch.long)
y_test = torch.tensor(y_test, dtype=torch.long)
trainloader = DataLoader(TensorDataset(X_train, y_train), batch_size=48, shuffle=True)


# %%
# Part 2: my network
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 6, kernel_size=3, padding=1)
        self.bn1 = nn.BatchNorm2d(6)
        self.conv2 = nn.Conv2d(6, 12, kernel_size=3, padding=1)
        self.pool = nn.MaxPool2d(2)
        self.fc1 = nn.Linear(12 * 2 * 2, 30)
        self.fc2 = nn.Linear(30, 10)

    def forward(self, x):
        x = self.pool(F.relu(self.bn1(self.conv1(x))))
        x = self.pool(F.relu(self.conv2(x)))
        x = x.view(x.size(0), -1)
        x = F.relu(self.fc1(x))
        return self.fc2(x)


net = Net().to(device)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.05, momentum=0.9)

# %%
# Part 3: train
for epoch in range(3):
    running_loss = 0.0
    for images, labels in trainloader:
        images, labels = images.to(device), labels.to(device)
        optimizer.zero_grad()
        outputs = net(images)
        loss = criterion(outputs, labels)
        loss.backward()
        optimizer.step()
        running_loss += loss.item()
    print("epoch", epoch, "loss", running_loss / len(trainloader))

# %%
# Part 4: test
net.eval()
with torch.no_grad():
    _, predicted = torch.max(net(X_test.to(device)), 1)
correct = (predicted.cpu() == y_test).sum().item()
print("accuracy", correct / len(y_test))
one = X_test[7].unsqueeze(0).to(device)
print("guess", net(one).argmax(dim=1).item())
