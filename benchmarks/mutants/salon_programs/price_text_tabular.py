"""Listing prices from a description and numeric columns: the CLS vector joined to a table."""

# %%
import random

import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from sklearn.preprocessing import StandardScaler
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from torchmetrics.regression import MeanAbsoluteError
from transformers import DistilBertConfig, DistilBertModel, PreTrainedTokenizerFast

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(43))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


distilbert = DistilBertModel(
    DistilBertConfig(
        vocab_size=47, dim=30, n_layers=1, n_heads=3, hidden_dim=38, max_position_embeddings=27
    )
)
listings = pd.DataFrame(np.random.rand(23, 4), columns=["rooms", "area", "age", "price"])
listings["description"] = made_up(23, 4, 40)
listings["city"] = np.arange(23) % 6

# %%
numeric = StandardScaler().fit_transform(listings[["rooms", "area", "age"]])
tokens = tokenizer(
    listings["description"].tolist(),
    padding=True,
    truncation=True,
    max_length=16,
    return_tensors="pt",
)
table = torch.tensor(numeric, dtype=torch.float32)
city = torch.tensor(listings["city"].values)
price = torch.tensor(np.log1p(listings["price"].values), dtype=torch.float32)
data = TensorDataset(tokens["input_ids"], tokens["attention_mask"], table, city, price)


# %%
class PriceModel(nn.Module):
    def __init__(self, text_model, n_numeric, n_cities):
        super().__init__()
        self.text_model = text_model
        self.city = nn.Embedding(n_cities, 4)
        self.regressor = nn.Sequential(
            nn.Linear(text_model.config.dim + n_numeric + 4, 14), nn.ReLU(), nn.Linear(14, 1)
        )

    def forward(self, input_ids, attention_mask, table, city):
        cls = self.text_model(input_ids, attention_mask).last_hidden_state[:, 0]
        joined = torch.cat([cls, table, self.city(city)], dim=1)
        return self.regressor(joined).squeeze(-1)


model = PriceModel(distilbert, 3, listings["city"].nunique())
for param in model.text_model.parameters():
    param.requires_grad = False

# %%
optimizer = torch.optim.Adam(model.parameters(), lr=5e-3)
mae = MeanAbsoluteError()
for input_ids, attention_mask, x, c, y in DataLoader(data, batch_size=9, shuffle=True):
    prediction = model(input_ids, attention_mask, x, c)
    loss = F.mse_loss(prediction, y)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    mae.update(prediction.detach(), y)
print("MAE", mae.compute().item())
