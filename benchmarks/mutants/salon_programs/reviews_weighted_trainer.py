"""Star ratings from reviews: datasets, a Trainer with class weights, and compute_metrics."""

# %%
import random

import numpy as np
import pandas as pd
import torch
import transformers as hf
from datasets import Dataset
from sklearn.metrics import f1_score
from sklearn.utils.class_weight import compute_class_weight
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch import nn
from transformers import Trainer

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(52))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = hf.PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


size = {"hidden_size": 18, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 33
df = pd.DataFrame({"review": made_up(30, 3, 55), "stars": np.arange(30) % 5 + 1})


def load_model(num_labels=2):
    config = hf.BertConfig(vocab_size=56, max_position_embeddings=36, num_labels=num_labels, **size)
    return hf.BertForSequenceClassification(config)


# %%
df["label"] = df["stars"] - 1
weights = compute_class_weight("balanced", classes=np.unique(df["label"]), y=df["label"])
weights = torch.tensor(weights, dtype=torch.float)


def tokenize(batch):
    return tokenizer(batch["review"], truncation=True, max_length=28)


ds = Dataset.from_pandas(df).map(tokenize, batched=True).train_test_split(test_size=0.3, seed=4)


# %%
class WeightedTrainer(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False, num_items_in_batch=None):
        labels = inputs.pop("labels")
        outputs = model(**inputs)
        loss = nn.CrossEntropyLoss(weight=weights)(outputs.logits, labels.view(-1))
        return (loss, outputs) if return_outputs else loss


def compute_metrics(eval_pred):
    logits, labels = eval_pred
    return {"f1": f1_score(labels, np.argmax(logits, axis=-1), average="weighted")}


# %%
model = load_model(num_labels=5)
args = hf.TrainingArguments(
    "stars",
    per_device_train_batch_size=7,
    num_train_epochs=1,
    use_cpu=True,
    save_strategy="no",
    disable_tqdm=True,
)
trainer = WeightedTrainer(
    model,
    args,
    train_dataset=ds["train"],
    eval_dataset=ds["test"],
    data_collator=hf.DataCollatorWithPadding(tokenizer),
    compute_metrics=compute_metrics,
)
trainer.remove_callback(hf.PrinterCallback)
print(trainer.train().training_loss, trainer.evaluate()["eval_f1"])
