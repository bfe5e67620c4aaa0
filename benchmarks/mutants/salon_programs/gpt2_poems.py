"""GPT-2 on poems with new marker tokens: perplexity by hand and top-k sampling."""

# %%
import random

import numpy as np
import torch
import torch.nn.functional as F
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch.utils.data import DataLoader, TensorDataset
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(55))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


model = GPT2LMHeadModel(
    GPT2Config(
        vocab_size=59,
        n_positions=25,
        n_embd=28,
        n_layer=2,
        n_head=2,
        bos_token_id=2,
        eos_token_id=3,
    )
)
poems = made_up(13, 6, 40)

# %%
tokenizer.add_tokens(["<poem>", "<end>"])
model.resize_token_embeddings(len(tokenizer))
marked = ["<poem> " + poem + " <end>" for poem in poems]
enc = tokenizer(marked, padding="max_length", truncation=True, max_length=17, return_tensors="pt")
batches = DataLoader(TensorDataset(enc["input_ids"], enc["attention_mask"]), batch_size=5)


# %%
def lm_loss(ids, mask):
    logits = model(ids, attention_mask=mask).logits
    labels = ids.masked_fill(mask == 0, -100)
    shift_logits = logits[:, :-1].contiguous()
    shift_labels = labels[:, 1:].contiguous()
    return F.cross_entropy(shift_logits.view(-1, shift_logits.size(-1)), shift_labels.view(-1))


opt = torch.optim.AdamW(model.parameters(), lr=4e-3)
for epoch in range(2):
    total = 0.0
    for ids, mask in batches:
        loss = lm_loss(ids, mask)
        opt.zero_grad()
        loss.backward()
        opt.step()
        total += loss.item()
    print(epoch, "perplexity", np.exp(total / len(batches)))

# %%
model.eval()
generated = torch.tensor(tokenizer.encode("<poem> w5", add_special_tokens=False)).unsqueeze(0)
with torch.no_grad():
    for _ in range(6):
        next_logits = model(generated).logits[:, -1, :] / 0.8
        values, indices = next_logits.topk(7, dim=-1)
        choice = torch.multinomial(values.softmax(dim=-1), 1)
        generated = torch.cat([generated, indices.gather(1, choice)], dim=1)
print(generated[0].tolist())
more = model.generate(generated, max_new_tokens=4, do_sample=False, pad_token_id=0)
print(more.shape[1])
