# Trainer subclass with class weights for imbalanced support tickets.

# %%
import random

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    PreTrainedTokenizerFast,
    PrinterCallback,
    Trainer,
    TrainingArguments,
)

# %% stand-in
words = "the a film plot cast was is very not good bad dull fine great slow and but it".split()
vocab = {w: i for i, w in enumerate(["[PAD]", "[UNK]", "[MASK]", "[EOS]", *words])}
core = Tokenizer(models.WordLevel(vocab, unk_token="[UNK]"))
core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
special = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "mask", "eos")}
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, **special)
texts = [" ".join(random.choices(words, k=random.randint(4, 15))) for _ in range(18)]
queues = [i % 5 for i in range(len(texts))]


# %%
class Tickets(torch.utils.data.Dataset):
    def __len__(self):
        return len(texts)

    def __getitem__(self, i):
        enc = tokenizer(
            texts[i], padding="max_length", truncation=True, max_length=10, return_tensors="pt"
        )
        item = {k: v.squeeze(0) for k, v in enc.items()}
        item["labels"] = torch.tensor(queues[i], dtype=torch.long)
        return item


class WeightedTrainer(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False, **kwargs):
        labels = inputs.pop("labels")
        outputs = model(**inputs)
        weight = torch.tensor([1.0, 2.0, 0.5, 1.5, 3.0])
        loss = torch.nn.functional.cross_entropy(outputs.logits, labels, weight=weight)
        return (loss, outputs) if return_outputs else loss


# %%
sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
config = BertConfig(vocab_size=len(tokenizer), intermediate_size=32, num_labels=5, **sizes)
model = BertForSequenceClassification(config)
args = TrainingArguments(
    output_dir="out",
    max_steps=3,
    save_strategy="no",
    disable_tqdm=True,
    use_cpu=True,
    per_device_train_batch_size=6,
)
trainer = WeightedTrainer(model=model, args=args, train_dataset=Tickets())
trainer.remove_callback(PrinterCallback)
print(trainer.train().training_loss)
