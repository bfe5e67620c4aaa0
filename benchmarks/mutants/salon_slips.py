"""Slips that people make with transformers and its neighbours, as edits."""

from __future__ import annotations

import ast

from slips import atom, called, changed, is_method, neighbours, rewritten, span


def _options(node, *names):
    return [k for k in getattr(node, "keywords", ()) if k.arg in names]


def _without(node, *names):
    if isinstance(node, ast.Call) and _options(node, *names):
        if node.lineno == node.end_lineno or len(ast.unparse(node)) < 60:
            yield node, changed(node, keywords=[k for k in node.keywords if k.arg not in names])
        else:
            for a, b in zip(node.keywords, node.keywords[1:], strict=False):
                if a.arg in names:
                    yield span(a, b), ast.unparse(b)
                elif b.arg in names and b is node.keywords[-1]:
                    yield span(a, b), ast.unparse(a)


def _set(node, name, old, new):
    for option in _options(node, name):
        if old is None or ast.unparse(option.value) == old:
            yield option.value, new


def _is_minus_100(node):
    return isinstance(node, ast.UnaryOp) and ast.unparse(node) == "-100"


def truncation_forgotten(node, scope):
    """Long texts are not cut."""
    yield from _without(node, "truncation")


def padding_forgotten(node, scope):
    """Short texts are not padded."""
    yield from _without(node, "padding")


def padded_to_longest(node, scope):
    """padding=True pads a single text to its own length."""
    yield from _set(node, "padding", "'max_length'", "True")


def lists_returned(node, scope):
    """return_tensors is left out."""
    yield from _without(node, "return_tensors")


def arrays_returned(node, scope):
    """return_tensors is copied from a NumPy example."""
    yield from _set(node, "return_tensors", None, '"np"')


def tensors_for_one_row(node, scope):
    """return_tensors where rows are encoded one by one, or not padded yet."""
    if called(node) in ("tokenizer", "encode", "feature_extractor") and node.keywords:
        if not _options(node, "return_tensors"):
            yield node.keywords[-1], ast.unparse(node.keywords[-1]) + ', return_tensors="pt"'


def longer_than_positions(node, scope):
    """A length limit beyond the model's positions."""
    yield from _set(node, "max_length", None, "128")
    yield from _set(node, "max_new_tokens", None, "100")
    yield from rewritten(node, ast.Assign, r"(?i)(max_len) = \d+", r"\1 = 128")


def embeddings_not_resized(node, scope):
    """Tokens are added, and the model is not told."""
    if isinstance(node, ast.Expr) and called(node.value) == "resize_token_embeddings":
        yield node, ""


def resized_to_base_vocabulary(node, scope):
    """vocab_size does not count added tokens."""
    yield from rewritten(node, ast.Call, r"len\((tokenizer)\)", r"\1.vocab_size")


def resized_too_early(node, scope):
    """The embeddings are resized before the tokens are added."""
    for a, b in neighbours(node):
        if isinstance(b, ast.Expr) and called(b.value) == "resize_token_embeddings":
            yield span(a, b), f"{ast.unparse(b)}\n{ast.unparse(a)}"


def new_pad_token(node, scope):
    """A pad token is added that the model has no row for."""
    if isinstance(node, ast.Attribute) and node.attr in ("pad_token_id", "eos_token_id"):
        yield node, "len(tokenizer)"


def too_few_labels(node, scope):
    """The number of labels is left as in the binary tutorial."""
    for name in ("num_labels", "num_classes", "num_tags"):
        yield from _set(node, name, None, "2")


def largest_label_as_count(node, scope):
    """The largest label is taken for the number of labels."""
    if called(node) == "nunique":
        yield node, f"{atom(node.func.value)}.max()"
    for option in _options(node, "num_labels"):
        if called(option.value) == "len":
            yield option.value, ast.unparse(option.value) + " - 1"


def labels_from_one(node, scope):
    """Labels count from one."""
    yield from rewritten(node, ast.BinOp, r"(\w+\['\w+'\]) - 1", r"\1")
    if called(node) == "enumerate" and isinstance(scope, ast.Module):
        yield node, changed(node, args=[*node.args, ast.Constant(1)])


def ignored_label_is_minus_one(node, scope):
    """The ignored label is -1, as in older code."""
    if _is_minus_100(node):
        yield node, "-1"


def ignores_pad_id(node, scope):
    """The loss ignores the pad id while labels hold another mark."""
    yield from _set(node, "ignore_index", None, "0")


def inputs_padded_like_labels(node, scope):
    """Inputs are padded with the labels' mark."""
    for option in _options(node, "padding_value"):
        yield option.value, "-100"


def batch_not_unpacked(node, scope):
    """The encoding is passed without its stars."""
    for option in _options(node, None):
        yield option, ast.unparse(option.value)


def batch_with_one_star(node, scope):
    """One star passes the keys."""
    for option in _options(node, None):
        yield option, "*" + ast.unparse(option.value)


def output_used_as_tensor(node, scope):
    """The output object is taken for its tensor."""
    if isinstance(node, ast.Attribute):
        if node.attr in ("logits", "last_hidden_state", "pooler_output", "input_values"):
            yield node, ast.unparse(node.value)


def output_unpacked_to_keys(node, scope):
    """Unpacking an output object gives strings."""
    yield from _without(node, "return_dict")


def pooled_for_sequence(node, scope):
    """The pooled vector is taken for the token vectors."""
    if isinstance(node, ast.Attribute) and node.attr == "last_hidden_state":
        yield node, f"{atom(node.value)}.pooler_output"


def sequence_for_pooled(node, scope):
    """The token vectors are taken for the pooled vector."""
    if isinstance(node, ast.Attribute) and node.attr == "pooler_output":
        yield node, f"{atom(node.value)}.last_hidden_state"
    yield from rewritten(node, ast.Tuple, r"\(_, (pooled\w*)\)", r"\1, _")


def wrong_output_position(node, scope):
    """The output is indexed at the wrong place."""
    yield from rewritten(node, ast.Subscript, r"(\w*outputs?|self\.\w+\(.*\))\[0\]", r"\1[1]")
    yield from rewritten(node, ast.Attribute, r"(\w+\(\*\*batch\))\.logits", r"\1[0]")


def logits_for_loss(node, scope):
    """The second output is taken for the loss."""
    if isinstance(node, ast.Attribute) and node.attr == "loss":
        yield node, f"{atom(node.value)}[1]"


def hidden_states_not_asked(node, scope):
    """The layers' outputs are used but not requested."""
    yield from _without(node, "output_hidden_states")


def other_number_of_layers(node, scope):
    """Fewer layers are joined than the head expects."""
    yield from rewritten(node, ast.Subscript, r"(.*hidden_states)\[-\d:\]", r"\1[-1:]")


def first_row_for_first_token(node, scope):
    """A token is picked on the batch axis."""
    yield from rewritten(node, ast.Subscript, r"(.+)\[:, (0|-1)(, :)?\]", r"\1[\2]")


def width_of_base_model(node, scope):
    """The width is typed in from another checkpoint."""
    if isinstance(node, ast.Attribute) and node.attr in ("hidden_size", "dim"):
        yield node, "768"


def wrong_config_field(node, scope):
    """Another size is read from the config."""
    yield from rewritten(node, ast.Attribute, r"(.*)\.hidden_size", r"\1.intermediate_size")
    yield from rewritten(node, ast.Attribute, r"(.*config)\.num_labels", r"\1.hidden_size")
    yield from rewritten(node, ast.Call, r"\w*logits\.size\(-1\)", "tokenizer.vocab_size")


def one_direction(node, scope):
    """The head expects both directions."""
    yield from _without(node, "bidirectional")


def labels_as_floats(node, scope):
    """Ids or class labels are made floats."""
    for old in ("torch.long", "torch.int64"):
        yield from _set(node, "dtype", old, "torch.float")
    if is_method(node) and called(node) == "long":
        yield node, f"{atom(node.func.value)}.float()"


def targets_as_integers(node, scope):
    """The dtype is copied from a single-label notebook."""
    for old in ("torch.float", "torch.float32"):
        yield from _set(node, "dtype", old, "torch.long")


def python_float_dtype(node, scope):
    """Python's float is a double."""
    for old in ("torch.float", "torch.float32"):
        yield from _set(node, "dtype", old, "float")


def capital_tensor(node, scope):
    """torch.Tensor makes floats."""
    if called(node) == "tensor" and not node.keywords:
        yield node.func, "torch.Tensor"


def text_columns_kept(node, scope):
    """Raw columns reach the collator."""
    yield from _without(node, "remove_columns")
    if isinstance(node, ast.Assign) and called(node.value) == "remove_columns":
        yield node, ast.unparse(node.value)


def offsets_kept(node, scope):
    """An entry is read and not popped, so it reaches the model."""
    if is_method(node) and called(node) == "pop" and node.args:
        yield node, f"{atom(node.func.value)}[{ast.unparse(node.args[0])}]"


def plain_padding_collator(node, scope):
    """A collator that does not pad what needs padding."""
    if called(node).startswith("DataCollatorFor") or called(node) == "DataCollatorWithPadding":
        yield node, "torch.utils.data.default_collate"


def trainer_without_collator(node, scope):
    """The Trainer gets no collator."""
    yield from _without(node, "data_collator")


def collator_without_model(node, scope):
    """The collator cannot make the decoder's inputs."""
    if called(node) == "DataCollatorForSeq2Seq":
        yield from _without(node, "model")


def labels_not_passed(node, scope):
    """The model is called without labels."""
    yield from _without(node, "labels", "decoder_input_ids")


def labels_as_decoder_inputs(node, scope):
    """Masked labels are fed to the decoder."""
    for option in _options(node, "labels"):
        yield option, f"decoder_input_ids={ast.unparse(option.value)}"


def whole_encoding_for_ids(node, scope):
    """The encoding is taken for its ids."""
    if isinstance(node, ast.Attribute) and node.attr in ("input_ids", "input_features"):
        yield node, ast.unparse(node.value)


def labels_cover_reply_only(node, scope):
    """The masked prompt is left out of the labels, or counted wrongly."""
    if isinstance(node, ast.BinOp) and ast.unparse(node).startswith("[-100] * "):
        if isinstance(node.op, ast.Add):
            yield node, ast.unparse(node.right)


def special_tokens_unlabelled(node, scope):
    """Special tokens and word pieces get no label."""
    if isinstance(node, ast.Expr) and ast.unparse(node).endswith(".append(-100)"):
        yield node, "continue"


def shifted_on_one_side(node, scope):
    """The shift is made on the batch axis."""
    yield from rewritten(node, ast.Subscript, r"(\w+)\[:, (1:|:-1)\]", r"\1[\2]")


def stacked_batches(node, scope):
    """Batches are stacked, and rows are concatenated."""
    if called(node) in ("cat", "stack"):
        yield node.func, "torch.stack" if called(node) == "cat" else "torch.cat"


def batch_size_assumed(node, scope):
    """The last batch is smaller than the setting."""
    if called(node) in ("arange", "view") and node.args and called(node.args[0]) == "len":
        yield node.args[0], "batch_size"
        yield node.args[0], "BATCH_SIZE"


def transpose_left_out(node, scope):
    """Similarities are taken without .T."""
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield node, ast.unparse(node.value)


def channels_misplaced(node, scope):
    """The permutation for plotting is used for loading."""
    yield from rewritten(node, ast.Call, r"(.*\.(permute|transpose))\(2, 0, 1\)", r"\1(1, 2, 0)")


def other_image_size(node, scope):
    """Images are resized for another checkpoint."""
    yield from rewritten(node, ast.Assign, r"(IMG_SIZE) = \d+", r"\1 = 32")
    if called(node) == "interpolate":
        for option in _options(node, "size"):
            yield option, "scale_factor=2"


def loss_of_another_task(node, scope):
    """The loss is that of another kind of problem."""
    yield from rewritten(node, ast.Attribute, r"nn\.CrossEntropyLoss", "nn.BCEWithLogitsLoss")
    yield from rewritten(node, ast.Attribute, r"nn\.MSELoss", "nn.NLLLoss")


def metric_of_another_task(node, scope):
    """The metric is set up for another kind of problem."""
    yield from _set(node, "task", "'multiclass'", '"binary"')


def mask_stays_integer(node, scope):
    """The attention mask is used where booleans are needed."""
    yield from rewritten(node, ast.Compare, r"(\w*mask) == 0", r"1 - \1")
    yield from rewritten(node, ast.Call, r"(.*mask)\.ne\(1\)", r"1 - \1")


def device_move_dropped(node, scope):
    """A batch is moved, and the result is not kept."""
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.DictComp):
        if called(node.value.value) == "to":
            yield node, ast.unparse(node.value)


def everything_frozen(node, scope):
    """The whole model is frozen in place of its encoder."""
    if isinstance(node, ast.For) and "requires_grad = False" in ast.unparse(node):
        yield from rewritten(node.iter, ast.Call, r"(\w+)\.\w+\.(parameters\(\))", r"\1.\2")
    yield from rewritten(node, ast.Call, r"(.*)\.freeze_encoder\(\)", r"\1.requires_grad_(False)")


def adapter_for_inference(node, scope):
    """The LoRA config is copied from an inference example."""
    if called(node) == "LoraConfig":
        yield node.keywords[0], ast.unparse(node.keywords[0]) + ", inference_mode=True"


def strict_loading(node, scope):
    """Weights are loaded strictly into a model with another head."""
    yield from _without(node, "strict")


def gradients_on_in_evaluation(node, scope):
    """eval() is believed to turn gradients off."""
    if isinstance(node, ast.With) and called(node.items[0].context_expr) == "no_grad":
        if len(node.body) == 1 and isinstance(node.body[0], ast.Assign):
            yield node, ast.unparse(node.body[0])


OPERATORS = [
    truncation_forgotten,
    padding_forgotten,
    padded_to_longest,
    lists_returned,
    arrays_returned,
    tensors_for_one_row,
    longer_than_positions,
    embeddings_not_resized,
    resized_to_base_vocabulary,
    resized_too_early,
    new_pad_token,
    too_few_labels,
    largest_label_as_count,
    labels_from_one,
    ignored_label_is_minus_one,
    ignores_pad_id,
    inputs_padded_like_labels,
    batch_not_unpacked,
    batch_with_one_star,
    output_used_as_tensor,
    output_unpacked_to_keys,
    pooled_for_sequence,
    sequence_for_pooled,
    wrong_output_position,
    logits_for_loss,
    hidden_states_not_asked,
    other_number_of_layers,
    first_row_for_first_token,
    width_of_base_model,
    wrong_config_field,
    one_direction,
    labels_as_floats,
    targets_as_integers,
    python_float_dtype,
    capital_tensor,
    text_columns_kept,
    offsets_kept,
    plain_padding_collator,
    trainer_without_collator,
    collator_without_model,
    labels_not_passed,
    labels_as_decoder_inputs,
    whole_encoding_for_ids,
    labels_cover_reply_only,
    special_tokens_unlabelled,
    shifted_on_one_side,
    stacked_batches,
    batch_size_assumed,
    transpose_left_out,
    channels_misplaced,
    other_image_size,
    loss_of_another_task,
    metric_of_another_task,
    mask_stays_integer,
    device_move_dropped,
    everything_frozen,
    adapter_for_inference,
    strict_loading,
    gradients_on_in_evaluation,
]
