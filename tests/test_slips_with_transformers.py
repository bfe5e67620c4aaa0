"""Slips in what a language model of transformers is given. See `test_slips.py`."""

import pytest
import test_slips
from test_check import findings
from test_slips import no_kind_of_edit_breaks  # noqa: F401

from harness import cause_line

pytest.importorskip("transformers")

MODEL = """
        import tokenizers, transformers
        words = ["[PAD]", "[UNK]", *"a b c d e f g h i j k l".split()]
        numbers = {word: number for number, word in enumerate(words)}
        core = tokenizers.Tokenizer(tokenizers.models.WordLevel(numbers, unk_token="[UNK]"))
        core.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
        tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]")
        config = transformers.GPT2Config(
            vocab_size=14, n_positions=8, n_embd=16, n_layer=1, n_head=2, eos_token_id=1
        )
        model = transformers.GPT2LMHeadModel(config).eval()
        texts = ["a b c d e f l", "g h i", "j k l a"]
        # %%"""
BATCH = """
        batch = tokenizer(texts, padding=True, return_tensors="pt")
        ids, mask = batch["input_ids"], batch["attention_mask"]
        # %%"""
STEP = """
        loss = model(input_ids=ids, attention_mask=mask, labels=labels).loss
        loss.backward()
        results = [loss.item()]
        """
SLIPS = {
    "labels that are the ids under another name": BATCH
    + """
        labels = «ids.clone()|ids»
        labels[mask == 0] = -100"""
    + STEP,
    "labels that are written into the ids": BATCH
    + """
        labels = ids.«masked_fill|masked_fill_»(mask == 0, -100)"""
    + STEP,
    "another marker for the labels that do not count": BATCH
    + """
        labels = torch.where(mask == 1, ids, «-100|-1»)"""
    + STEP,
    "ids that are padded like labels": """
        rows = [tokenizer(text)["input_ids"] for text in texts]
        padded = []
        for row in rows:
            padded.append(row + [«tokenizer.pad_token_id|-100»] * (7 - len(row)))
        ids = torch.tensor(padded)
        labels = torch.tensor([row + [-100] * (7 - len(row)) for row in rows])
        mask = labels.ne(-100).long()"""
    + STEP,
    "arrays from the tokenizer": """
        batch = tokenizer(texts, padding=True, return_tensors=«"pt"|"np"»)
        ids, mask, labels = batch["input_ids"], batch["attention_mask"], batch["input_ids"]"""
    + STEP,
    "truncation that is switched off": """
        texts = [f"{text} {text}" for text in texts]
        rows = [tokenizer(text, truncation=«True|False», max_length=6) for text in texts]
        # %%
        batch = tokenizer.pad(rows, return_tensors="pt")
        ids, mask, labels = batch["input_ids"], batch["attention_mask"], batch["input_ids"]"""
    + STEP,
    "a table that is resized without the added words": """
        tokenizer.add_tokens(["m", "n"])
        model.resize_token_embeddings(«len(tokenizer)|tokenizer.vocab_size», mean_resizing=False)
        texts.append("m n")
        # %%"""
    + BATCH
    + """
        labels = ids"""
    + STEP,
    "a shift of the samples, and not of the tokens": BATCH
    + """
        guesses = model(input_ids=ids).logits[«:, :-1|:-1»]
        following = ids[:, 1:]
        loss = F.cross_entropy(guesses.reshape(-1, 14), following.reshape(-1))
        loss.backward()
        results = [loss.item()]
        """,
    "a transposed mask": BATCH
    + """
        loss = model(input_ids=ids, attention_mask=mask«|.T», labels=ids).loss
        loss.backward()
        results = [loss.item()]
        """,
    "a mask with an axis too many for generating": BATCH
    + """
        story = model.generate(ids[:1], attention_mask=mask[:1]«|.unsqueeze(-1)», max_new_tokens=1)
        results = story[0].tolist()
        """,
    "samples that are padded each to its own length": """
        def encode(text):
            row = tokenizer(text, max_length=7, padding=«"max_length"|True», truncation=True)
            return {key: torch.tensor(value) for key, value in row.items()}
        samples = [(encode(text), 0) for text in texts]
        # %%
        batch, _ = next(iter(torch.utils.data.DataLoader(samples, 3)))
        results = model(**batch).logits.flatten().tolist()
        """,
    "lists from the tokenizer, in a data set": """
        class Texts(torch.utils.data.Dataset):
            def __getitem__(self, index):
                row = tokenizer(texts[index]«, return_tensors="pt"|»)
                return row["input_ids"].squeeze(0)
        # %%
        results = Texts()[0].tolist()
        """,
    "another field of settings that were passed with **": BATCH
    + """
        sizes = {"hidden_size": 16, "intermediate_size": 24, "num_attention_heads": 2}
        encoder = transformers.BertModel(transformers.BertConfig(num_hidden_layers=1, **sizes))
        head = nn.Linear(encoder.config.«hidden_size|intermediate_size», 3)
        # %%
        results = head(encoder.eval()(ids).last_hidden_state).flatten().tolist()
        """,
    "a field that this model's result lacks": BATCH
    + """
        firsts = model.transformer(ids).«last_hidden_state|pooler_output»[:, 0]
        results = (firsts @ torch.ones(16)).tolist()
        """,
    "a count of labels that a helper passes on": BATCH
    + """
        def load(num_labels):
            sizes = dict(vocab_size=14, n_embd=16, n_layer=1, n_head=4, pad_token_id=0)
            settings = transformers.GPT2Config(num_labels=num_labels, **sizes)
            return transformers.GPT2ForSequenceClassification(settings).eval()
        judge = load(num_labels=«5|2»)
        # %%
        weights = torch.tensor([1.0, 2.0, 1.0, 3.0, 1.0])
        loss = F.cross_entropy(judge(ids).logits, torch.tensor([0, 1, 1]), weights)
        results = [loss.item()]
        """,
    "a collator that the trainer is not given": """
        rows = [tokenizer(text) for text in texts]
        masker = transformers.DataCollatorForLanguageModeling(tokenizer, mlm=False)
        settings = transformers.TrainingArguments(max_steps=1, save_strategy="no", use_cpu=True)
        trainer = transformers.Trainer(model, settings, train_dataset=rows«, data_collator=masker|»)
        # %%
        results = [trainer.train().training_loss]
        """,
}


@pytest.mark.parametrize("text", SLIPS.values(), ids=SLIPS)
def test_the_first_fix_restores(book, folder, text):
    test_slips.test_the_first_fix_computes_what_the_correct_notebook_does(book, MODEL + text)


def test_positions_that_count_on_from_the_padding(book):
    text = """
        sizes = dict(hidden_size=8, num_hidden_layers=1, num_attention_heads=2, pad_token_id=1)
        encoder = transformers.RobertaModel(
            transformers.RobertaConfig(vocab_size=14, max_position_embeddings=8, **sizes)
        )
        class Texts(torch.utils.data.Dataset):
            def __len__(self):
                return 1
            def __getitem__(self, index):
                return torch.tensor(tokenizer(f"{texts[0]} {texts[0]}")["input_ids"])
        # %%
        for ids in torch.utils.data.DataLoader(Texts()):
            encoder(ids)
        """
    fix = book.explain(MODEL + text)["fixes"][0]
    assert (fix["title"], fix["status"]) == ("truncate to 6 tokens", "verified")


def test_a_head_that_was_frozen_with_its_backbone(book):
    text = """
        judge = nn.ModuleDict({"body": model.transformer, "head": nn.Linear(16, 2)})
        del model
        for weight in judge.parameters():
            weight.requires_grad = False
        optimizer = torch.optim.SGD(judge.parameters(), lr=0.1)
        # %%
        judge["head"](judge["body"](ids).last_hidden_state).sum().backward()
        optimizer.step()
        """
    fix = book.explain(MODEL + BATCH + text)["fixes"][0]
    assert (fix["caveat"], fix["status"]) == ("Only the new layers are trained.", "verified")


def test_the_pad_token_is_read_once_it_is_set(book):
    text = """
        judge = transformers.GPT2ForSequenceClassification(config)
        tokenizer.add_special_tokens({"pad_token": "<pad>"})
        judge.resize_token_embeddings(len(tokenizer))
        # %%
        judge(**tokenizer(texts, padding=True, return_tensors="pt"))
        """
    [edit] = book.explain(MODEL + text)["fixes"][0]["edits"]
    assert edit["source"].split("\n")[2] == "judge.config.pad_token_id = tokenizer.pad_token_id"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("input_ids=mask, attention_mask=ids", "a mask that runs from 0 to 13"),
        ("input_ids=ids, attention_mask=mask.T.contiguous()", "shape [7, 3] for ids of [3, 7]"),
        ("input_ids=ids[..., None]", "so each text has one token"),
    ],
)
def test_check_reports_tokens_that_are_misread(book, given, words):
    text = f"""
        optimizer = torch.optim.SGD(model.train().parameters(), lr=0.1)
        loss = model({given}).logits.square().mean()
        loss.backward()
        optimizer.step()
        """
    report = findings(book, MODEL + BATCH + text)[0]
    assert cause_line(report).startswith("loss = model(") and words in report["cause"]["summary"]
