# %%
import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

device = "cuda" if torch.cuda.is_available() else "cpu"


# my first cnn
class Net(nn.Module):
    def __init__(self, num_classes):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 4, 3, padding=1)
        self.conv2 = nn.Conv2d(4, 8, 3, padding=1)
        self.pool = nn.MaxPool2d(2)
        self.relu = nn.ReLU()
        self.fc = nn.Linear(8 * 3 * 3, num_classes)

    def forward(self, x):
        x = self.pool(self.relu(self.conv1(x)))
        x = self.pool(self.relu(self.conv2(x)))
        x = x.view(x.size(0), -1)
        return self.fc(x)


# %% stand-in
pixels = np.random.randint(0, 255, (44, 144))
answers = np.arange(44) % 5

# %%
X = torch.from_numpy(pixels).float() / 255
X = X.reshape(-1, 1, 12, 12)
Y = torch.from_numpy(answers)
trainloader = DataLoader(TensorDataset(X, Y), batch_size=32, shuffle=True)
net = Net(5).to(device)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.05)

# %%
for epoch in range(2):
    net.train()
    correct = 0
    for images, labels in trainloader:
        images = images.to(device)
        labels = labels.to(device)
        optimizer.zero_grad()
        outputs = net(images)
        loss = criterion(outputs, labels)
        loss.backward()
        optimizer.step()
        guess = outputs.argmax(1)
        correct += (guess == labels).sum().item()
    print("epoch", epoch, "loss", loss.item(), "right", correct)
