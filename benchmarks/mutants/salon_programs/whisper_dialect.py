"""Whisper fine-tuning with the padding collator of the blog post."""

# %%
import random

import numpy as np
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch.utils.data import DataLoader
from transformers import (
    PreTrainedTokenizerFast,
    WhisperConfig,
    WhisperFeatureExtractor,
    WhisperForConditionalGeneration,
)

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(41))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


stacks = {"encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 30, "decoder_ffn_dim": 30}
heads = {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "d_model": 24}
marks = {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3, "decoder_start_token_id": 2}
model = WhisperForConditionalGeneration(
    WhisperConfig(
        vocab_size=45, num_mel_bins=20, max_source_positions=50, **stacks, **heads, **marks
    )
)
feature_extractor = WhisperFeatureExtractor(feature_size=20, chunk_length=1)
recordings = [
    {"array": np.random.randn(random.randint(7000, 15000)), "sentence": t}
    for t in made_up(10, 3, 11)
]


# %%
def prepare(example):
    mel = feature_extractor(example["array"], sampling_rate=16000).input_features[0]
    return {"input_features": mel, "labels": tokenizer(example["sentence"]).input_ids}


class SpeechCollator:
    def __call__(self, features):
        audio = [{"input_features": f["input_features"]} for f in features]
        batch = feature_extractor.pad(audio, return_tensors="pt")
        text = tokenizer.pad([{"input_ids": f["labels"]} for f in features], return_tensors="pt")
        labels = text["input_ids"].masked_fill(text.attention_mask.ne(1), -100)
        batch["labels"] = labels[:, 1:]
        return batch


prepared = [prepare(r) for r in recordings]
loader = DataLoader(prepared, batch_size=4, collate_fn=SpeechCollator())

# %%
model.freeze_encoder()
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-3)
history = []
for batch in loader:
    out = model(input_features=batch["input_features"], labels=batch["labels"])
    out.loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    history.append(out.loss.item())
print("mean loss", np.mean(history))

# %%
model.eval()
sample = feature_extractor(recordings[0]["array"], sampling_rate=16000, return_tensors="pt")
decoded = torch.tensor([[model.config.decoder_start_token_id]])
with torch.no_grad():
    for _ in range(5):
        logits = model(sample.input_features, decoder_input_ids=decoded).logits
        decoded = torch.cat([decoded, logits[:, -1].argmax(dim=-1, keepdim=True)], dim=1)
print(decoded.tolist())
