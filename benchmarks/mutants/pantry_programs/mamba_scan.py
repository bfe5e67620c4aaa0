# %%
# A minimal Mamba block: the selective scan as a plain loop
import torch
import torch.nn as nn
import torch.nn.functional as F
from einops import einsum, rearrange, repeat

# %% stand-in
series = torch.randn(3, 13, 7).cumsum(1) * 0.2


# %%
class MambaBlock(nn.Module):
    def __init__(self, d_model, d_state=5, d_conv=4, dt_rank=2):
        super().__init__()
        d_inner = 2 * d_model
        self.d_state, self.dt_rank = d_state, dt_rank
        self.in_proj = nn.Linear(d_model, d_inner * 2)
        self.conv1d = nn.Conv1d(d_inner, d_inner, d_conv, groups=d_inner, padding=d_conv - 1)
        self.x_proj = nn.Linear(d_inner, dt_rank + d_state * 2, bias=False)
        self.dt_proj = nn.Linear(dt_rank, d_inner)
        A = repeat(torch.arange(1, d_state + 1), "n -> d n", d=d_inner)
        self.A_log = nn.Parameter(torch.log(A))
        self.D = nn.Parameter(torch.ones(d_inner))
        self.out_proj = nn.Linear(d_inner, d_model)

    def forward(self, x):
        seq_len = x.shape[1]
        x, res = self.in_proj(x).chunk(2, dim=-1)
        x = rearrange(x, "b l d -> b d l")
        x = self.conv1d(x)[:, :, :seq_len]
        x = rearrange(x, "b d l -> b l d")
        y = self.ssm(F.silu(x))
        return self.out_proj(y * F.silu(res))

    def ssm(self, u):
        b, seq_len, d = u.shape
        A = -torch.exp(self.A_log)
        delta, B, C = self.x_proj(u).split([self.dt_rank, self.d_state, self.d_state], dim=-1)
        delta = F.softplus(self.dt_proj(delta))
        deltaA = torch.exp(einsum(delta, A, "b l d, d n -> b l d n"))
        deltaB_u = einsum(delta, B, u, "b l d, b l n, b l d -> b l d n")
        state = torch.zeros(b, d, self.d_state)
        ys = []
        for i in range(seq_len):
            state = deltaA[:, i] * state + deltaB_u[:, i]
            ys.append(einsum(state, C[:, i, :], "b d n, b n -> b d"))
        y = torch.stack(ys, dim=1)
        return y + u * self.D


# %%
block = MambaBlock(7)
opt = torch.optim.Adam(block.parameters(), lr=1e-2)
past, future = series[:, :-1], series[:, 1:]
for it in range(5):
    loss = F.mse_loss(block(past), future)
    opt.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(block.parameters(), 1.0)
    opt.step()
    print(it, loss.item())
