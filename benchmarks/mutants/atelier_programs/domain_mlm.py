# Continue masked-LM pretraining after adding domain words to the vocabulary.

# %%
import random

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from torch.utils.data import DataLoader
from transformers import (
    DataCollatorForLanguageModeling,
    PreTrainedTokenizerFast,
    RobertaConfig,
    RobertaForMaskedLM,
)

# %% stand-in
words = "the a film plot cast was is very not good bad dull fine great slow and but it".split()
vocab = {w: i for i, w in enumerate(["[PAD]", "[UNK]", "[MASK]", "[EOS]", *words])}
core = Tokenizer(models.WordLevel(vocab, unk_token="[UNK]"))
core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
special = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "mask", "eos")}
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, **special)
texts = [" ".join(random.choices(words, k=random.randint(4, 15))) for _ in range(18)]
texts = ["noir " + text + " biopic" for text in texts]

# %%
MAX_LEN = 14
config = RobertaConfig(
    vocab_size=len(tokenizer),
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=MAX_LEN + 2,
    pad_token_id=0,
)
mlm = RobertaForMaskedLM(config)
tokenizer.add_tokens(["noir", "biopic"])
mlm.resize_token_embeddings(len(tokenizer))

# %%
features = [tokenizer(t, truncation=True, max_length=MAX_LEN) for t in texts]
masker = DataCollatorForLanguageModeling(tokenizer, mlm_probability=0.3)
batches = DataLoader(features, batch_size=9, collate_fn=masker)
adam = torch.optim.Adam(mlm.parameters(), lr=1e-3)
for _ in range(2):
    for batch in batches:
        out = mlm(**batch)
        out.loss.backward()
        adam.step()
        adam.zero_grad()
    print("perplexity", out.loss.exp().item())

# %%
mlm.eval()
probe = tokenizer("the noir was [MASK] and slow", return_tensors="pt")
where = (probe["input_ids"][0] == tokenizer.mask_token_id).nonzero().item()
logits = mlm(**probe).logits
best = logits[0, where].topk(5)
print(best.indices.tolist(), best.values.detach().numpy())
