# LoRA on OPT through Trainer, with gradient checkpointing.

# %%
import random

from peft import LoraConfig, get_peft_model
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import (
    DataCollatorForLanguageModeling,
    OPTConfig,
    OPTForCausalLM,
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

# %%
train_data = [tokenizer(text, truncation=True, max_length=11) for text in texts]
collator = DataCollatorForLanguageModeling(tokenizer, mlm=False)
opt_config = OPTConfig(
    vocab_size=len(tokenizer),
    hidden_size=16,
    ffn_dim=36,
    num_hidden_layers=1,
    num_attention_heads=2,
    word_embed_proj_dim=16,
    max_position_embeddings=12,
    pad_token_id=0,
)
model = OPTForCausalLM(opt_config)
model.gradient_checkpointing_enable()
peft_config = LoraConfig(r=2, target_modules=["q_proj", "k_proj"], task_type="CAUSAL_LM")
model = get_peft_model(model, peft_config)
model.print_trainable_parameters()

# %%
training_args = TrainingArguments(
    output_dir="out",
    max_steps=3,
    report_to=[],
    save_strategy="no",
    disable_tqdm=True,
    use_cpu=True,
    per_device_train_batch_size=5,
)
trainer = Trainer(model=model, args=training_args, train_dataset=train_data, data_collator=collator)
trainer.remove_callback(PrinterCallback)
print(trainer.train().training_loss)

# %%
model.eval()
inputs = tokenizer("the cast was", return_tensors="pt")
story = model.generate(input_ids=inputs["input_ids"], max_new_tokens=6, min_new_tokens=6)
print(story[0].tolist())
