# %%
"""Shifted-window attention with a relative position bias table."""

import torch
import torch.nn as nn

# %% stand-in
imgs = torch.randn(5, 3, 12, 24)
labels = torch.randint(0, 7, (5,))


# %%
def window_partition(x, ws):
    B, H, W, C = x.shape
    x = x.view(B, H // ws, ws, W // ws, ws, C)
    return x.permute(0, 1, 3, 2, 4, 5).reshape(-1, ws * ws, C)


def window_reverse(windows, ws, H, W):
    x = windows.view(-1, H // ws, W // ws, ws, ws, windows.shape[-1])
    return x.permute(0, 1, 3, 2, 4, 5).reshape(x.shape[0], H, W, -1)


class WindowAttention(nn.Module):
    def __init__(self, dim, ws, num_heads):
        super().__init__()
        self.num_heads = num_heads
        self.qkv = nn.Linear(dim, dim * 3)
        self.table = nn.Parameter(torch.zeros((2 * ws - 1) ** 2, num_heads))
        coords = torch.stack(torch.meshgrid(torch.arange(ws), torch.arange(ws), indexing="ij"))
        coords = coords.flatten(1)
        rel = coords[:, :, None] - coords[:, None, :] + ws - 1
        self.register_buffer("index", rel[0] * (2 * ws - 1) + rel[1])

    def forward(self, x):
        B_, N, C = x.shape
        qkv = self.qkv(x).reshape(B_, N, 3, self.num_heads, C // self.num_heads)
        q, k, v = qkv.permute(2, 0, 3, 1, 4).unbind(0)
        attn = q @ k.transpose(-2, -1)
        bias = self.table[self.index].permute(2, 0, 1)
        attn = (attn + bias.unsqueeze(0)).softmax(dim=-1)
        return (attn @ v).transpose(1, 2).reshape(B_, N, C)


class TinySwin(nn.Module):
    def __init__(self, dim=20, ws=3, num_classes=7):
        super().__init__()
        self.ws = ws
        self.patch_embed = nn.Conv2d(3, dim, kernel_size=2, stride=2)
        self.norm = nn.LayerNorm(dim)
        self.attn = WindowAttention(dim, ws, 2)
        self.head = nn.Linear(dim, num_classes)

    def forward(self, x):
        x = self.patch_embed(x).permute(0, 2, 3, 1)
        _, H, W, _ = x.shape
        shifted = torch.roll(self.norm(x), shifts=(-1, -1), dims=(1, 2))
        windows = self.attn(window_partition(shifted, self.ws))
        merged = window_reverse(windows, self.ws, H, W)
        x = x + torch.roll(merged, shifts=(1, 1), dims=(1, 2))
        return self.head(x.mean(dim=(1, 2)))


# %%
model = TinySwin()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.AdamW(model.parameters(), lr=5e-3)
for epoch in range(4):
    outputs = model(imgs)
    loss = criterion(outputs, labels)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    acc = (outputs.argmax(dim=1) == labels).float().mean()
    print(f"Epoch {epoch}: {loss.item():.4f} {acc.item():.2f}")
