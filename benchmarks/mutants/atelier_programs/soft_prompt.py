# Learn a soft prompt in front of a frozen GPT-NeoX.

# %%
import torch
from torch import nn
from transformers import GPTNeoXConfig, GPTNeoXForCausalLM

# %% stand-in
tokens = torch.randint(1, 55, (3, 9))
visible = torch.ones(3, 9, dtype=torch.long)
visible[0, 7:] = 0


# %%
class Prompted(nn.Module):
    def __init__(self, lm, n_virtual):
        super().__init__()
        self.lm = lm.requires_grad_(False)
        self.n_virtual = n_virtual
        self.prompt = nn.Parameter(torch.randn(n_virtual, lm.config.hidden_size) * 0.02)

    def forward(self, input_ids, attention_mask):
        n = input_ids.size(0)
        words = self.lm.get_input_embeddings()(input_ids)
        prefix = self.prompt.unsqueeze(0).expand(n, -1, -1)
        embeds = torch.cat([prefix, words], dim=1)
        ones = torch.ones(n, self.n_virtual, dtype=torch.long)
        mask = torch.cat([ones, attention_mask], dim=1)
        skipped = torch.full((n, self.n_virtual), -100, dtype=torch.long)
        targets = input_ids.masked_fill(attention_mask == 0, -100)
        labels = torch.cat([skipped, targets], dim=1)
        return self.lm(inputs_embeds=embeds, attention_mask=mask, labels=labels)


# %%
neox = GPTNeoXForCausalLM(
    GPTNeoXConfig(
        vocab_size=55,
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
    )
)
tuned = Prompted(neox, 5)
opt = torch.optim.Adam([tuned.prompt], lr=0.05)
for it in range(4):
    loss = tuned(tokens, visible).loss
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(it, loss.item())
print(tuned.prompt.norm().item())
