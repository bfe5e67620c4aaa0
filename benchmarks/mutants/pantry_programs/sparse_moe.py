# %%
# Mixtral-like sparse mixture of experts with the Switch balancing loss
import torch
import torch.nn as nn
import torch.nn.functional as F

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
sequences = torch.randn(3, 11, 14)
goals = torch.randn(3, 11, 14)


# %%
class Expert(nn.Module):
    def __init__(self, d_model, d_ff):
        super().__init__()
        self.up = nn.Linear(d_model, d_ff)
        self.down = nn.Linear(d_ff, d_model)

    def forward(self, x):
        return self.down(F.gelu(self.up(x)))


class SparseMoE(nn.Module):
    def __init__(self, d_model, d_ff, num_experts, top_k):
        super().__init__()
        self.num_experts = num_experts
        self.top_k = top_k
        self.router = nn.Linear(d_model, num_experts, bias=False)
        self.experts = nn.ModuleList([Expert(d_model, d_ff) for _ in range(num_experts)])

    def forward(self, hidden):
        batch, seq, d_model = hidden.shape
        flat = hidden.view(-1, d_model)
        probs = F.softmax(self.router(flat), dim=-1)
        weights, chosen = torch.topk(probs, self.top_k, dim=-1)
        weights = weights / weights.sum(dim=-1, keepdim=True)
        assignment = F.one_hot(chosen, num_classes=self.num_experts)
        result = torch.zeros_like(flat)
        for e, expert in enumerate(self.experts):
            rows, slots = torch.where(assignment[:, :, e])
            gate = weights[rows, slots].unsqueeze(-1)
            update = expert(flat[rows]) * gate
            result = result.index_add(0, rows, update)
        load = assignment.float().sum(dim=1).mean(dim=0)
        importance = probs.mean(dim=0)
        balance = self.num_experts * torch.dot(load, importance)
        return result.view(batch, seq, d_model), balance, load


# %%
moe = SparseMoE(14, 26, 5, 2).to(DEVICE)
optimizer = torch.optim.Adam(moe.parameters(), lr=1e-2)
seen = torch.zeros(5)
for step in range(5):
    x, y = sequences.to(DEVICE), goals.to(DEVICE)
    prediction, balance, load = moe(x)
    loss = F.mse_loss(prediction, y) + 0.01 * balance
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    seen += load.cpu()
    print("step", step, "loss", loss.item())
print(seen.numpy().round(2))
