# Pack documents into blocks and train GPT-2 with a hand-shifted loss.

# %%
import torch
import torch.nn.functional as F
from transformers import GPT2Config, GPT2LMHeadModel

# %% stand-in
documents = [torch.randint(0, 49, (n,)).tolist() for n in (31, 18, 44, 27, 39, 22, 35)]

# %%
BLOCK, VOCAB, EOS = 18, 50, 49
stream = [token for doc in documents for token in [*doc, EOS]]
usable = len(stream) // BLOCK * BLOCK
blocks = torch.tensor(stream[:usable], dtype=torch.long).view(-1, BLOCK)
print(blocks.shape)

# %%
config = GPT2Config(
    vocab_size=VOCAB,
    n_positions=BLOCK,
    n_embd=32,
    n_layer=2,
    n_head=4,
    bos_token_id=EOS,
    eos_token_id=EOS,
)
gpt = GPT2LMHeadModel(config)


def lm_loss(logits, labels):
    shift_logits = logits[:, :-1, :].contiguous()
    shift_labels = labels[:, 1:].contiguous()
    return F.cross_entropy(shift_logits.view(-1, shift_logits.size(-1)), shift_labels.view(-1))


# %%
optimizer = torch.optim.AdamW(gpt.parameters(), lr=3e-3)
for step, chunk in enumerate(blocks.split(3)):
    logits = gpt(input_ids=chunk).logits
    loss = lm_loss(logits, chunk) / 2
    loss.backward()
    if step % 2:
        torch.nn.utils.clip_grad_norm_(gpt.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    print(step, loss.item())

# %%
gpt.eval()
held_out = blocks[-1:]
with torch.no_grad():
    print("ppl", gpt(held_out, labels=held_out).loss.exp().item())
