# Teacher forcing with explicit decoder inputs, and greedy decoding by hand.

# %%
import torch
from torch import nn
from transformers import BartConfig, BartForConditionalGeneration

# %% stand-in
src = torch.randint(3, 45, (6, 13))
src[::2, 10:] = 1
tgt = torch.randint(3, 45, (6, 9))
tgt[:, 0] = 2

# %%
conf = BartConfig(
    vocab_size=45,
    d_model=16,
    encoder_layers=1,
    decoder_layers=1,
    encoder_attention_heads=2,
    decoder_attention_heads=2,
    encoder_ffn_dim=28,
    decoder_ffn_dim=28,
    max_position_embeddings=20,
)
bart = BartForConditionalGeneration(conf)
criterion = nn.CrossEntropyLoss(ignore_index=1, label_smoothing=0.1)
sgd = torch.optim.SGD(bart.parameters(), lr=0.1)

# %%
src_mask = src.ne(1).long()
dec_in = tgt[:, :-1]
gold = tgt[:, 1:]
for _ in range(3):
    out = bart(input_ids=src, attention_mask=src_mask, decoder_input_ids=dec_in)
    loss = criterion(out.logits.transpose(1, 2), gold)
    sgd.zero_grad()
    loss.backward()
    sgd.step()
    print(loss.item())

# %%
bart.eval()
with torch.no_grad():
    memory = bart.get_encoder()(input_ids=src, attention_mask=src_mask)
    ys = torch.full((src.size(0), 1), 2, dtype=torch.long)
    for _ in range(4):
        step = bart(encoder_outputs=memory, attention_mask=src_mask, decoder_input_ids=ys)
        word = step.logits[:, -1].argmax(-1, keepdim=True)
        ys = torch.cat([ys, word], dim=1)
print(ys.tolist())
