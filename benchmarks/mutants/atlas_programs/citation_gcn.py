# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

device = torch.device('cuda' if torch.cuda.is_available() else 'cpu')

# %% stand-in
import random
cites = [(i, (i + 1) % 34) for i in range(34)] + [(random.randrange(30), random.randrange(30)) for _ in range(27)]
bag_of_words = (torch.rand(34, 21) > 0.7).numpy().astype("int64")
topics = [i % 4 for i in range(34)]

# %%
x = torch.tensor(bag_of_words, dtype=torch.float)
x = x / x.sum(dim=1, keepdim=True).clamp(min=1)
y = torch.tensor(topics)
num_nodes = x.size(0)
num_classes = int(y.max()) + 1

edge_index = torch.tensor(cites, dtype=torch.long).t()
edge_index = torch.cat([edge_index, edge_index.flip(0)], dim=1)
loops = torch.arange(num_nodes).repeat(2, 1)
edge_index = torch.cat([edge_index, loops], dim=1)

train_mask = torch.zeros(num_nodes, dtype=torch.bool)
train_mask[:20] = True
test_mask = ~train_mask

# %%
class GCNConv(nn.Module):
    def __init__(self, in_channels, out_channels):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(in_channels, out_channels) * 0.3)
        self.bias = nn.Parameter(torch.zeros(out_channels))

    def forward(self, x, edge_index):
        row, col = edge_index
        deg = torch.bincount(col, minlength=x.size(0)).float()
        norm = deg[row].rsqrt() * deg[col].rsqrt()
        h = x @ self.weight
        messages = h[row] * norm.view(-1, 1)
        out = torch.zeros_like(h)
        out.index_add_(0, col, messages)
        return out + self.bias


class GCN(nn.Module):
    def __init__(self, n_in, n_hidden, n_out):
        super().__init__()
        self.conv1 = GCNConv(n_in, n_hidden)
        self.conv2 = GCNConv(n_hidden, n_out)

    def forward(self, x, edge_index):
        x = F.relu(self.conv1(x, edge_index))
        x = F.dropout(x, 0.3, self.training)
        return F.log_softmax(self.conv2(x, edge_index), dim=1)

# %%
model = GCN(x.size(1), 16, num_classes).to(device)
x, y, edge_index = x.to(device), y.to(device), edge_index.to(device)
optimizer = torch.optim.Adam(model.parameters(), lr=0.02, weight_decay=5e-4)
for epoch in range(5):
    optimizer.zero_grad()
    out = model(x, edge_index)
    loss = F.nll_loss(out[train_mask], y[train_mask])
    loss.backward()
    optimizer.step()
    print('Epoch {:02d} loss {:.4f}'.format(epoch, loss.item()))

# %%
model.eval()
pred = model(x, edge_index).argmax(dim=1)
correct = pred[test_mask] == y[test_mask]
print('Test accuracy', correct.float().mean().item())
