# A reward model: GPT-2 with a new pad token and a scalar head.

# %%
import random

import torch
import torch.nn.functional as F
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import GPT2Config, GPT2ForSequenceClassification, PreTrainedTokenizerFast

# %% stand-in
words = "the a film plot cast was is very not good bad dull fine great slow and but it".split()
vocab = {w: i for i, w in enumerate(["[PAD]", "[UNK]", "[MASK]", "[EOS]", *words])}
core = Tokenizer(models.WordLevel(vocab, unk_token="[UNK]"))
core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
special = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "mask", "eos")}
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, **special)
texts = [" ".join(random.choices(words, k=random.randint(4, 15))) for _ in range(18)]
liked, disliked = texts[:9], texts[9:]

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"
config = GPT2Config(
    vocab_size=len(tokenizer), n_embd=24, n_layer=1, n_head=2, n_positions=13, num_labels=1
)
rm = GPT2ForSequenceClassification(config)
tokenizer.add_special_tokens({"pad_token": "<|pad|>"})
rm.resize_token_embeddings(len(tokenizer))
rm.config.pad_token_id = tokenizer.pad_token_id
rm = rm.to(device)


# %%
def reward(answers):
    enc = tokenizer(answers, padding=True, truncation=True, max_length=13, return_tensors="pt")
    enc = enc.to(device)
    return rm(input_ids=enc["input_ids"], attention_mask=enc["attention_mask"]).logits.squeeze(-1)


optimizer = torch.optim.AdamW(rm.parameters(), lr=1e-3)
for k in range(0, 9, 3):
    gap = reward(liked[k : k + 3]) - reward(disliked[k : k + 3])
    loss = -F.logsigmoid(gap).mean()
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(loss.item())

# %%
rm.eval()
with torch.no_grad():
    print(reward(liked).cpu().numpy().round(3))
