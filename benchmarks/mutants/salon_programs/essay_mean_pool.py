"""Essay scoring on six rubrics with mean pooling and a column-wise RMSE."""

# %%
import random

import numpy as np
import pandas as pd
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch import nn
from torch.utils.data import DataLoader, Dataset
from transformers import PreTrainedTokenizerFast, RobertaConfig, RobertaModel

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(61))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


size = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 47
backbone = RobertaModel(
    RobertaConfig(vocab_size=65, max_position_embeddings=34, pad_token_id=0, **size)
)
train = pd.DataFrame(np.random.uniform(1, 5, (19, 6)), columns=list("abcdef"))
train["full_text"] = made_up(19, 6, 50)


# %%
class CFG:
    max_len = 26
    target_cols = ("a", "b", "c", "d", "e", "f")


def prepare_input(text):
    inputs = tokenizer(text, max_length=CFG.max_len, padding="max_length", truncation=True)
    return {k: torch.tensor(v, dtype=torch.long) for k, v in inputs.items()}


class TrainDataset(Dataset):
    def __init__(self, df):
        self.texts = df["full_text"].values
        self.labels = df[list(CFG.target_cols)].values

    def __len__(self):
        return len(self.texts)

    def __getitem__(self, item):
        return prepare_input(self.texts[item]), torch.tensor(self.labels[item], dtype=torch.float)


# %%
class CustomModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.model = backbone
        self.fc = nn.Linear(backbone.config.hidden_size, len(CFG.target_cols))

    def forward(self, inputs):
        hidden = self.model(**inputs).last_hidden_state
        mask = inputs["attention_mask"].unsqueeze(-1).expand(hidden.size()).float()
        feature = torch.sum(hidden * mask, 1) / torch.clamp(mask.sum(1), min=1e-9)
        return self.fc(feature)


# %%
model, criterion = CustomModel(), nn.MSELoss()
loader = DataLoader(TrainDataset(train), batch_size=4)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-2)
oof = []
for inputs, labels in loader:
    y_preds = model(inputs)
    loss = criterion(y_preds, labels)
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    oof.append(y_preds.detach())
errors = torch.cat(oof).numpy() - train[list(CFG.target_cols)].values
print("MCRMSE", np.sqrt((errors**2).mean(axis=0)).mean())
