# Warm up a Qwen2, then sample from it token by token with a KV cache.

# %%
import torch
from transformers import Qwen2Config, Qwen2ForCausalLM

# %% stand-in
corpus = torch.randint(1, 48, (5, 12))
prompts = torch.randint(1, 48, (3, 7))
prompts[1, :2] = 0

# %%
config = Qwen2Config(
    vocab_size=48,
    hidden_size=32,
    num_hidden_layers=2,
    num_attention_heads=4,
    intermediate_size=64,
    num_key_value_heads=2,
)
lm = Qwen2ForCausalLM(config)
optimizer = torch.optim.AdamW(lm.parameters(), lr=1e-2)
for _ in range(2):
    loss = lm(corpus, labels=corpus).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(loss.item())


# %%
@torch.no_grad()
def sample(ids, steps, temperature=0.8, top_k=10):
    mask = (ids != 0).long()
    past, fresh = None, ids
    for _ in range(steps):
        positions = (mask.cumsum(-1) - 1).clamp(min=0)
        positions = positions[:, -fresh.shape[1] :]
        out = lm(
            input_ids=fresh,
            attention_mask=mask,
            position_ids=positions,
            past_key_values=past,
            use_cache=True,
        )
        past = out.past_key_values
        logits = out.logits[:, -1, :] / temperature
        values, indices = logits.topk(top_k)
        probs = torch.softmax(values, dim=-1)
        fresh = indices.gather(-1, torch.multinomial(probs, 1))
        ids = torch.cat([ids, fresh], dim=-1)
        mask = torch.cat([mask, torch.ones_like(fresh)], dim=-1)
    return ids


# %%
lm.eval()
print(sample(prompts, 4).tolist())
