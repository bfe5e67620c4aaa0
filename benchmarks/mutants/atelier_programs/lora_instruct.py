# Instruction tuning of a Llama with LoRA; the prompt is masked out of the loss.

# %%
import torch
from peft import LoraConfig, get_peft_model
from transformers import LlamaConfig, LlamaForCausalLM

# %% stand-in
pairs = [
    (torch.randint(3, 64, (4 + i % 3,)).tolist(), torch.randint(3, 64, (3 + i % 4,)).tolist())
    for i in range(9)
]

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"
config = LlamaConfig(
    vocab_size=64,
    hidden_size=32,
    num_hidden_layers=1,
    num_attention_heads=4,
    intermediate_size=64,
    num_key_value_heads=2,
    pad_token_id=0,
)
base = LlamaForCausalLM(config)
lora = LoraConfig(r=4, lora_alpha=8, target_modules=["q_proj", "v_proj"], task_type="CAUSAL_LM")
model = get_peft_model(base, lora).to(device)


# %%
def encode(examples, width=13):
    rows, targets = [], []
    for prompt, reply in examples:
        gap = width - len(prompt) - len(reply)
        rows.append(prompt + reply + [0] * gap)
        targets.append([-100] * len(prompt) + reply + [-100] * gap)
    return torch.tensor(rows).to(device), torch.tensor(targets).to(device)


optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], lr=5e-3)
model.train()
for i in range(0, 9, 3):
    input_ids, labels = encode(pairs[i : i + 3])
    loss = model(input_ids=input_ids, attention_mask=input_ids.ne(0), labels=labels).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(loss.item())

# %%
merged = model.merge_and_unload().eval()
prompt_ids = torch.tensor([pairs[0][0]]).to(device)
reply_ids = merged.generate(prompt_ids, max_new_tokens=5, do_sample=False)
print(reply_ids[0, prompt_ids.shape[1] :].tolist())
