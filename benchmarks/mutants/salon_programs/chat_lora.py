"""Instruction tuning of a Llama with LoRA; the prompt is masked out of the loss."""

# %%
import random

import torch
from peft import LoraConfig, get_peft_model
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(66))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


size = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 47
base = LlamaForCausalLM(LlamaConfig(vocab_size=70, eos_token_id=3, pad_token_id=0, **size))
dialogues = list(zip(made_up(12, 3, 9), made_up(12, 2, 8), strict=True))

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"
tokenizer.add_special_tokens({"additional_special_tokens": ["<user>", "<bot>"]})
base.resize_token_embeddings(len(tokenizer))
config = LoraConfig(r=4, lora_alpha=8, target_modules=["q_proj", "v_proj"], task_type="CAUSAL_LM")
model = get_peft_model(base, config).to(device)


# %%
def build_example(prompt, reply):
    prompt_ids = tokenizer.encode(f"<user> {prompt} <bot>", add_special_tokens=False)
    reply_ids = tokenizer.encode(reply, add_special_tokens=False)
    reply_ids.append(tokenizer.eos_token_id)
    input_ids = prompt_ids + reply_ids
    labels = [-100] * len(prompt_ids) + reply_ids
    return torch.tensor(input_ids), torch.tensor(labels)


def collate(examples):
    ids, labels = zip(*examples, strict=True)
    ids = pad_sequence(ids, batch_first=True, padding_value=tokenizer.pad_token_id)
    labels = pad_sequence(labels, batch_first=True, padding_value=-100)
    return {"input_ids": ids, "attention_mask": ids.ne(0).long(), "labels": labels}


loader = DataLoader([build_example(p, r) for p, r in dialogues], batch_size=3, collate_fn=collate)

# %%
optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], lr=1e-2)
model.train()
for step, batch in enumerate(loader):
    batch = {k: v.to(device) for k, v in batch.items()}
    loss = model(**batch).loss / 2
    loss.backward()
    if step % 2 == 1:
        optimizer.step()
        optimizer.zero_grad()
        print(step, loss.item())

# %%
model.eval()
prompt = tokenizer("<user> w4 w9 <bot>", add_special_tokens=False, return_tensors="pt").to(device)
answer = model.generate(**prompt, max_new_tokens=5, do_sample=False)
print(answer[0, prompt["input_ids"].shape[1] :].tolist())
