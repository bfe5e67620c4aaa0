"""Slips that people make with transformers and peft."""

import ast
import re

from slips import atom, called, changed, is_method, neighbours, rewritten, span

HEADS = {"num_labels"}
POSITIONS = {"max_position_embeddings", "n_positions"}


def _options(node, *names):
    return [k for k in node.keywords if k.arg in names] if isinstance(node, ast.Call) else []


def _text(node):
    return ast.unparse(node).replace("'", '"')


def _without(node, *names):
    for option in _options(node, *names):
        parts = [*node.args, *node.keywords]
        if at := parts.index(option):
            yield span(parts[at - 1], option), _text(parts[at - 1])


def _with(node, option):
    if parts := [*node.args, *node.keywords]:
        yield parts[-1], f"{_text(parts[-1])}, {option}"


def _valued(node, names, *templates):
    for option in _options(node, *names.split()):
        for template in templates:
            yield option.value, template.format(atom(option.value).replace("'", '"'))


def _renamed(node, old, new):
    for option in _options(node, old):
        if not _options(node, new):
            yield option, f"{new}={_text(option.value)}"


def _sub(node, kind, pattern, new):
    for old, text in rewritten(node, kind, pattern, new):
        yield old, text.replace("'", '"')


def _is_model(node):
    return called(node).endswith(("Model", "LM", "Classification", "Generation", "Answering"))


def tensors_not_asked_for(node, scope):
    """The tokenizer is left to return lists."""
    yield from _without(node, "return_tensors")


def numpy_from_tokenizer(node, scope):
    """The tokenizer is asked for NumPy arrays."""
    yield from _valued(node, "return_tensors", '"np"')


def tensors_per_example(node, scope):
    """Each example is tokenized with a batch axis of its own."""
    if called(node) == "tokenizer" and not _options(node, "return_tensors"):
        yield from _with(node, 'return_tensors="pt"')


def padding_off(node, scope):
    """Texts are not padded to a common length."""
    yield from _without(node, "padding")


def padded_to_own_length(node, scope):
    """padding=True, where every call must give the same length."""
    for option in _options(node, "padding"):
        if isinstance(option.value, ast.Constant) and option.value.value == "max_length":
            yield option.value, "True"


def truncation_off(node, scope):
    """Long texts are not cut."""
    yield from _valued(node, "truncation", "False")


def max_length_too_long(node, scope):
    """max_length is copied from a bigger model."""
    yield from _valued(node, "max_length", "128")


def embeddings_not_resized(node, scope):
    """Tokens are added, and the embedding stays as it was."""
    if isinstance(node, ast.Expr) and called(node.value) == "resize_token_embeddings":
        yield node, ""


def resized_to_base_vocabulary(node, scope):
    """tokenizer.vocab_size leaves out the added tokens."""
    if called(node) == "resize_token_embeddings":
        yield node.args[0], "tokenizer.vocab_size"


def resized_too_early(node, scope):
    """The embedding is resized before the tokens are added."""
    for first, second in neighbours(node):
        if called(getattr(second, "value", None)) == "resize_token_embeddings":
            yield span(first, second), f"{_text(second)}\n{_text(first)}"


def vocabulary_too_small(node, scope):
    """The config's vocabulary is that of another tokenizer."""
    for option in _options(node, "vocab_size"):
        if isinstance(size := option.value, ast.Constant):
            yield size, str(size.value - 10)


def label_count_left_at_default(node, scope):
    """num_labels is not given, so it is 2."""
    yield from _without(node, *HEADS)


def label_count_is_largest_label(node, scope):
    """num_labels is the largest label, one too few."""
    for option in _options(node, *HEADS):
        size = option.value
        if not isinstance(size, ast.Constant):
            yield size, f"{_text(size)} - 1"
        elif size.value > 2:
            yield size, str(size.value - 1)


def positions_too_few(node, scope):
    """The position table is shorter than the sequences."""
    for option in _options(node, *POSITIONS):
        size = option.value
        yield size, _text(size.left) if isinstance(size, ast.BinOp) else "8"


def one_segment_only(node, scope):
    """A RoBERTa-like config meets segment ids."""
    yield from _valued(node, "type_vocab_size", "1")


def key_value_heads_wrong(node, scope):
    """The key/value heads do not divide the query heads."""
    yield from _valued(node, "num_key_value_heads", "3")
    yield from _without(node, "num_key_value_heads")


def image_config_wrong(node, scope):
    """The config describes other images."""
    yield from _valued(node, "num_channels", "1")
    yield from _valued(node, "image_size", "224")
    yield from _valued(node, "patch_size", "4")


def wrong_problem_type(node, scope):
    """problem_type is copied from a multi-label notebook."""
    if _options(node, *HEADS):
        yield from _with(node, 'problem_type="multi_label_classification"')


def batch_not_unpacked(node, scope):
    """model(batch) for model(**batch)."""
    for option in _options(node, None):
        if not node.args:
            yield option, _text(option.value)


def output_used_as_tensor(node, scope):
    """The output object stands in for its logits or hidden states."""
    if isinstance(node, ast.Attribute) and node.attr in ("logits", "last_hidden_state"):
        yield node, _text(node.value)


def output_by_position(node, scope):
    """An output is indexed by a position that holds something else."""
    if isinstance(node, ast.Attribute) and node.attr == "loss":
        yield node, f"{_text(node.value)}[1]"


def pooled_for_sequence(node, scope):
    """pooler_output is taken for the hidden states."""
    yield from _sub(node, ast.Attribute, r"(.+)\.last_hidden_state", r"\1.pooler_output")


def all_layers_for_last(node, scope):
    """A tuple of layers is indexed at the wrong depth."""
    pattern = r"(.+\.(?:hidden_states|attentions))\[-\d:?\]"
    yield from _sub(node, ast.Subscript, pattern, r"\1[-1:]")
    yield from _sub(node, ast.Subscript, r"(.+\.hidden_states)\[(-\d):\]", r"\1[\2]")


def labels_not_passed(node, scope):
    """The model gets no labels, or no decoder inputs."""
    yield from _without(node, "labels", "decoder_input_ids")


def labels_as_decoder_inputs(node, scope):
    """Labels with -100 are fed to the decoder."""
    if _options(node, "attention_mask"):
        yield from _renamed(node, "labels", "decoder_input_ids")


def labels_shifted_twice(node, scope):
    """Labels are shifted, though the model shifts them."""
    if not _options(node, "pixel_values"):
        yield from _valued(node, "labels", "{}[:, 1:]")


def shifted_on_one_side(node, scope):
    """The shift slices the batch axis."""
    yield from _sub(node, ast.Subscript, r"(.+)\[:, (:-1|1:)(, :)?\]", r"\1[\2]")


def wrong_ignore_value(node, scope):
    """-1 for -100."""
    yield from _sub(node, ast.UnaryOp, "-100", "-1")


def inputs_padded_like_labels(node, scope):
    """Input ids are padded with -100."""
    yield from _valued(node, "padding_value", "-100")
    yield from _sub(node, ast.BinOp, r"\[0\] \* (\w+)", r"[-100] * \1")


def labels_alias_inputs(node, scope):
    """Labels are masked in the very tensor that is the input."""
    yield from _sub(node, ast.Call, r"(\w*ids)\.clone\(\)", r"\1.detach()")
    yield from _sub(node, ast.Call, r"(\w*ids)\.masked_fill\((.+)\)", r"\1.masked_fill_(\2)")


def float_for_ids(node, scope):
    """Ids or class labels are made as floats."""
    yield from _sub(node, ast.Attribute, r"torch\.long", "torch.float")


def legacy_constructor(node, scope):
    """torch.Tensor for torch.tensor."""
    if called(node) == "tensor" and not node.keywords:
        yield node.func, "torch.Tensor"


def wrong_float_type(node, scope):
    """Features or targets are doubles or integers."""
    for other in ("torch.double", "torch.long"):
        yield from _sub(node, ast.Attribute, r"torch\.float", other)


def embeddings_as_ids(node, scope):
    """Embeddings are passed as input_ids, or ids as embeddings."""
    yield from _renamed(node, "inputs_embeds", "input_ids")
    yield from _renamed(node, "input_ids", "inputs_embeds")


def prefix_not_covered(node, scope):
    """A mask or labels are not lengthened along with the inputs."""
    if isinstance(node, ast.Assign) and called(node.value) == "cat":
        if re.search("mask|labels", _text(node.targets[0])):
            yield node.value, _text(node.value.args[0].elts[-1])


def mask_with_extra_axis(node, scope):
    """The mask is expanded by hand, as for a bare attention layer."""
    yield from _valued(node, "attention_mask", "{}.unsqueeze(-1)")


def mask_transposed(node, scope):
    """The mask is sequence-first, as for nn.Transformer."""
    yield from _valued(node, "attention_mask", "{}.T")


def one_example_without_batch(node, scope):
    """A single example goes in with no batch axis."""
    yield from _sub(node, ast.Subscript, r"(\w+)\[:1\]", r"\1[0]")
    yield from _sub(node, ast.Subscript, r"(\w+)\[-1:\]", r"\1[-1]")
    if called(node) == "tensor" and isinstance(node.args[0], ast.List):
        if len(node.args[0].elts) == 1:
            yield node.args[0], _text(node.args[0].elts[0])
    if called(node) == "generate":
        yield from _valued(node, "input_ids", "{}[0]")


def batch_axis_twice(node, scope):
    """Inputs that have a batch axis are given another."""
    yield from _valued(node, "input_ids pixel_values", "{}.unsqueeze(0)")


def left_on_cpu(node, scope):
    """Inputs stay on, or go to, the CPU while the model is on the GPU."""
    if is_method(node) and called(node) == "to" and _text(node.args[0]) == "device":
        yield node.args[0], '"cpu"'


def half_precision_model(node, scope):
    """The model is cast to bfloat16, and the rest is not."""
    if _is_model(node):
        yield node, _text(node) + ".bfloat16()"


def everything_frozen(node, scope):
    """Freezing takes in the part that should learn."""
    yield from _sub(node, ast.Call, r"(\w+)\.\1\.parameters\(\)", r"\1.parameters()")
    if called(node) == "LoraConfig":
        yield from _with(node, "inference_mode=True")
    if called(node) == "Parameter":
        yield from _with(node, "requires_grad=False")


def wrong_task_type(node, scope):
    """The adapter's task is copied from another notebook."""
    yield from _valued(node, "task_type", '"SEQ_2_SEQ_LM"')


def collator_left_out(node, scope):
    """The default collator meets ragged examples."""
    yield from _without(node, "data_collator")
    yield from _valued(node, "collate_fn", "None")


def pad_id_not_set(node, scope):
    """The model's config is not told about the pad token."""
    if isinstance(node, ast.Assign) and _text(node.targets[0]).endswith(".pad_token_id"):
        yield node, ""
    yield from _without(node, "decoder_start_token_id")


def generates_past_the_end(node, scope):
    """More tokens are generated than there are positions."""
    for option in _options(node, "min_new_tokens"):
        for first in _options(node, "max_new_tokens"):
            yield span(first, option), "max_new_tokens=50, min_new_tokens=20"


def first_token_on_wrong_axis(node, scope):
    """x[0] for x[:, 0], x[-1] for x[:, -1]."""
    yield from _sub(node, ast.Subscript, r"(.+)\[:, (0|-1)(, :)?\]", r"\1[\2]")


def whole_sequence_with_cache(node, scope):
    """All the tokens are fed again, along with the cache."""
    if _options(node, "past_key_values"):
        grown = [
            n for n in ast.walk(scope) if isinstance(n, ast.Assign) and called(n.value) == "cat"
        ]
        for assignment in grown[:1]:
            yield from _valued(node, "input_ids", _text(assignment.targets[0]))


def wrong_config_field(node, scope):
    """A head is sized by another field of the config, or by bert-base."""
    if isinstance(node, ast.Attribute) and node.attr == "hidden_size":
        yield node, changed(node, attr="intermediate_size")
        yield node, "768"


def mask_on_wrong_side(node, scope):
    """The new axis of a mask or an index goes in front."""
    yield from _sub(node, ast.Call, r"(.+)\.unsqueeze\(-1\)", r"\1.unsqueeze(1)")


def choices_not_unflattened(node, scope):
    """A three-axis view loses an axis."""
    if is_method(node) and called(node) == "view" and len(node.args) == 3:
        yield node, changed(node, args=[node.args[0], node.args[2]])


def channels_misplaced(node, scope):
    """Images are permuted the wrong way round."""
    yield from _sub(node, ast.Call, r"(.+)\.permute\(0, 3, 1, 2\)", r"\1.permute(0, 2, 3, 1)")


def labels_one_hot(node, scope):
    """Targets are one-hot, where class ids are wanted."""
    yield from _valued(node, "labels start_positions", "torch.nn.functional.one_hot({})")


def no_grad_misplaced(node, scope):
    """Inference is run with gradients on."""
    if isinstance(node, ast.With):
        yield from _sub(
            node.items[0].context_expr, ast.Call, r"torch\.no_grad\(\)", "torch.enable_grad()"
        )


def loss_from_detached_output(node, scope):
    """The loss is cut from the graph before backward."""
    if isinstance(node, ast.Assign) and _text(node.targets[0]) == "loss":
        if isinstance(node.value, ast.Attribute):
            yield node.value, _text(node.value) + ".data"


OPERATORS = [
    tensors_not_asked_for,
    numpy_from_tokenizer,
    tensors_per_example,
    padding_off,
    padded_to_own_length,
    truncation_off,
    max_length_too_long,
    embeddings_not_resized,
    resized_to_base_vocabulary,
    resized_too_early,
    vocabulary_too_small,
    label_count_left_at_default,
    label_count_is_largest_label,
    positions_too_few,
    one_segment_only,
    key_value_heads_wrong,
    image_config_wrong,
    wrong_problem_type,
    batch_not_unpacked,
    output_used_as_tensor,
    output_by_position,
    pooled_for_sequence,
    all_layers_for_last,
    labels_not_passed,
    labels_as_decoder_inputs,
    labels_shifted_twice,
    shifted_on_one_side,
    wrong_ignore_value,
    inputs_padded_like_labels,
    labels_alias_inputs,
    float_for_ids,
    legacy_constructor,
    wrong_float_type,
    embeddings_as_ids,
    prefix_not_covered,
    mask_with_extra_axis,
    mask_transposed,
    one_example_without_batch,
    batch_axis_twice,
    left_on_cpu,
    half_precision_model,
    everything_frozen,
    wrong_task_type,
    collator_left_out,
    pad_id_not_set,
    generates_past_the_end,
    first_token_on_wrong_axis,
    whole_sequence_with_cache,
    wrong_config_field,
    mask_on_wrong_side,
    choices_not_unflattened,
    channels_misplaced,
    labels_one_hot,
    no_grad_misplaced,
    loss_from_detached_output,
]
