# %%
# lets build gpt: one block, characters, top-k sampling
import torch
import torch.nn as nn
from torch.nn import functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"
batch_size, block_size, n_embd, n_head, vocab_size = 5, 10, 24, 3, 31

# %% stand-in
tokens = torch.randint(0, vocab_size, (400,)).tolist()

# %%
data = torch.tensor(tokens, dtype=torch.long)


def get_batch():
    ix = torch.randint(len(data) - block_size, (batch_size,))
    x = torch.stack([data[i : i + block_size] for i in ix])
    y = torch.stack([data[i + 1 : i + block_size + 1] for i in ix])
    return x.to(device), y.to(device)


class GPT(nn.Module):
    def __init__(self):
        super().__init__()
        self.wte = nn.Embedding(vocab_size, n_embd)
        self.wpe = nn.Embedding(block_size, n_embd)
        self.ln = nn.LayerNorm(n_embd)
        self.c_attn = nn.Linear(n_embd, 3 * n_embd)
        self.lm_head = nn.Linear(n_embd, vocab_size)
        self.register_buffer("tril", torch.tril(torch.ones(block_size, block_size)))

    def forward(self, idx):
        B, T = idx.shape
        x = self.wte(idx) + self.wpe(torch.arange(T, device=device))
        q, k, v = self.c_attn(self.ln(x)).split(n_embd, dim=2)
        q = q.view(B, T, n_head, n_embd // n_head).transpose(1, 2)
        k = k.view(B, T, n_head, n_embd // n_head).transpose(1, 2)
        v = v.view(B, T, n_head, n_embd // n_head).transpose(1, 2)
        wei = q @ k.transpose(-2, -1) * k.size(-1) ** -0.5
        wei = wei.masked_fill(self.tril[:T, :T] == 0, float("-inf"))
        y = F.softmax(wei, dim=-1) @ v
        x = x + y.transpose(1, 2).reshape(B, T, n_embd)
        return self.lm_head(x)

    def generate(self, idx, max_new_tokens, temperature=0.8, top_k=6):
        for _ in range(max_new_tokens):
            idx_cond = idx[:, -block_size:]
            logits = self(idx_cond)[:, -1, :] / temperature
            v, _ = torch.topk(logits, top_k)
            logits[logits < v[:, [-1]]] = -float("inf")
            probs = F.softmax(logits, dim=-1)
            idx_next = torch.multinomial(probs, num_samples=1)
            idx = torch.cat((idx, idx_next), dim=1)
        return idx


# %%
m = GPT().to(device)
optimizer = torch.optim.AdamW(m.parameters(), lr=1e-3)
for _ in range(4):
    xb, yb = get_batch()
    logits = m(xb)
    loss = F.cross_entropy(logits.view(-1, vocab_size), yb.view(-1))
    optimizer.zero_grad(set_to_none=True)
    loss.backward()
    optimizer.step()
    print(loss.item())
context = torch.zeros((2, 1), dtype=torch.long, device=device)
print(m.generate(context, 14)[0].tolist())
