# %%
# Message passing without PyG: one GCN layer and one GAT layer over an edge list
import torch
import torch.nn as nn
import torch.nn.functional as F

# %% stand-in
num_nodes = 19
edges = torch.randint(0, num_nodes, (43, 2)).tolist()
features = torch.randn(num_nodes, 11)
y = torch.randint(0, 4, (num_nodes,))

# %%
edge_index = torch.tensor(edges, dtype=torch.long).t()
loops = torch.arange(num_nodes).repeat(2, 1)
edge_index = torch.cat([edge_index, loops], dim=1)
train_mask = torch.zeros(num_nodes, dtype=torch.bool)
train_mask[:13] = True


class GCNLayer(nn.Module):
    def __init__(self, in_feats, out_feats):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(in_feats, out_feats) * 0.3)

    def forward(self, x, edge_index):
        src, dst = edge_index
        deg = torch.bincount(dst, minlength=x.size(0)).float()
        norm = (deg[src] * deg[dst]).rsqrt()
        h = torch.mm(x, self.weight)
        messages = h[src] * norm.view(-1, 1)
        return torch.zeros_like(h).index_add(0, dst, messages)


class GATLayer(nn.Module):
    def __init__(self, in_feats, out_feats, heads):
        super().__init__()
        self.heads, self.out_feats = heads, out_feats
        self.lin = nn.Linear(in_feats, heads * out_feats, bias=False)
        self.att = nn.Parameter(torch.randn(1, heads, 2 * out_feats) * 0.1)

    def forward(self, x, edge_index):
        src, dst = edge_index[0], edge_index[1]
        h = self.lin(x).view(-1, self.heads, self.out_feats)
        pairs = torch.cat([h[src], h[dst]], dim=-1)
        e = F.leaky_relu((pairs * self.att).sum(dim=-1), 0.2).exp()
        index = dst.unsqueeze(1).expand_as(e)
        total = torch.zeros(x.size(0), self.heads).scatter_add(0, index, e)
        alpha = e / total[dst]
        out = torch.zeros_like(h).index_add(0, dst, h[src] * alpha.unsqueeze(-1))
        return out.mean(dim=1)


# %%
gcn, gat = GCNLayer(11, 8), GATLayer(8, 4, 3)
optimizer = torch.optim.Adam([*gcn.parameters(), *gat.parameters()], lr=0.02)
for epoch in range(5):
    optimizer.zero_grad()
    out = gat(F.relu(gcn(features, edge_index)), edge_index)
    loss = F.cross_entropy(out[train_mask], y[train_mask])
    loss.backward()
    optimizer.step()
    correct = out.argmax(dim=1)[~train_mask] == y[~train_mask]
    print(epoch, loss.item(), correct.float().mean().item())
