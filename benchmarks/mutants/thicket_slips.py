"""Slips from the long tail, as edits. Each yields a node to replace, and its new text."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator

Edits = Iterator[tuple[ast.AST, str]]
OPERATORS: list[Callable] = []


def kind(name: str, *rules: tuple[str, str]) -> None:
    """A rule is a pattern for the whole text of a node, and what is written in its place."""

    def operator(node: ast.AST, scope: ast.AST) -> Edits:
        if hasattr(node, "lineno") and not isinstance(node, ast.Expr | ast.Slice):
            text = ast.unparse(node).replace("'", '"')
            for pattern, new in rules:
                if match := re.fullmatch(pattern, text):
                    yield node, match.expand(new)

    operator.__name__ = name
    OPERATORS.append(operator)


def without(callee: str, argument: str) -> tuple[str, str]:
    return rf"((?:\w+\.)*(?:{callee})\(.*), {argument}((?:, \w+=[^()]*)?\))", r"\1\2"


def lazy_layer_never_warmed(node: ast.AST, scope: ast.AST) -> Edits:
    if isinstance(node, ast.Expr) and re.match(r"\w+\(torch\.zeros\(", ast.unparse(node)):
        yield node, ""


def stream_derived_from_map_dataset(node: ast.AST, scope: ast.AST) -> Edits:
    for base in node.bases if isinstance(node, ast.ClassDef) else ():
        if "IterableDataset" in ast.unparse(base):
            yield base, ast.unparse(base).replace("Iterable", "")


def derived_weight_cached(node: ast.AST, scope: ast.AST) -> Edits:
    for decorator in node.decorator_list if isinstance(node, ast.FunctionDef) else ():
        if ast.unparse(decorator) == "property":
            yield decorator, "functools.cached_property"


def scripted_argument_not_annotated(node: ast.AST, scope: ast.AST) -> Edits:
    if isinstance(node, ast.FunctionDef) and "jit.script" in ast.unparse(node).split("\n")[0]:
        for argument in node.args.args:
            if argument.annotation:
                yield argument, argument.arg


OPERATORS += [
    lazy_layer_never_warmed,
    stream_derived_from_map_dataset,
    derived_weight_cached,
    scripted_argument_not_annotated,
]
kind(
    "halving_gate_made_plain_activation",
    (r"nn\.GLU\([^()]*\)", "nn.GELU()"),
    (r"F\.glu\((.+), dim=-?\d\)", r"F.gelu(\1)"),
)
kind("ready_batches_batched_again", without("DataLoader", "batch_size=None"))
kind("batch_sampler_given_as_sampler", (r"batch_sampler=(.+)", r"sampler=\1"))
kind("shuffle_fraction_read_as_count", (r"frac=1", "1"))
kind("gaps_drop_columns_not_rows", (r"([\w.]+)\.dropna\(\)", r"\1.dropna(axis=1)"))
kind("frames_aligned_on_stale_index", (r"(.+)\.reset_index\(drop=True\)", r"\1"))
kind("ids_wrap_in_narrow_integer", (r"(.+)\.astype\(np\.int16\)", r"\1.astype(np.int8)"))
kind("case_not_folded_before_coding", (r"([\w.()]+)\.(?:lower|upper)\(\)", r"\1"))
kind("line_ending_coded_as_symbol", (r"([\w.()]+)\.r?strip\(\)", r"\1"))
kind("lookup_grows_default_vocabulary", (r"(vocab|item_ids)\.get\((\w+), \w+\)", r"\1[\2]"))
kind("trim_by_minus_zero", (r"(.+\[.*:)\w+\.size\(-?\d\) - ([\w.]+)\]", r"\1-\2]"))
kind("setting_left_as_text", (r"(?:float|int)\(((?:cfg|os\.environ)[\[.][^=]+)\)", r"\1"))
kind("json_keys_stay_strings", (r"int\((key)\)", r"\1"))
kind(
    "renorming_lookup_edits_used_table",
    (r"nn\.Embedding\((n_\w+, dim)\)", r"nn.Embedding(\1, max_norm=1.0)"),
)
kind("hook_based_norm_then_copied", (r"nn\.utils\.parametrizations\.(\w+_norm)", r"nn.utils.\1"))
kind("mapped_randomness_not_allowed", without("vmap", r'randomness="\w+"'))
kind("auxiliary_result_not_declared", without("grad|jacrev", "has_aux=True"))
kind("sparse_extent_inferred", without("sparse_coo_tensor", r"size=\([^()]*\)"))
kind("sparse_entries_not_merged", (r"(.+)\.coalesce\(\)", r"\1"))
kind("sample_spread_of_one_value", (r"(.+\.(?:std|var)\(.*), correction=0\)", r"\1)"))
kind("spared_axis_pooled_too", (r"\((?:1, None|None, 1)\)", "1"))
kind("rate_set_to_list_of_rates", (r"(\w+\.get_last_lr\(\))\[0\]", r"\1"))
kind("cleared_gradients_become_none", (r"(\w+\.zero_grad)\(set_to_none=False\)", r"\1()"))
kind("scratch_buffer_checkpointed", without("register_buffer", "persistent=False"))
kind(
    "attribute_hides_module_method",
    (r"self\.(?:is|do)_(train|eval) = (\w+)", r"self.\1 = \2"),
    (r"self\.n_(parameters|children|modules) = (.+)", r"self.\1 = \2"),
)
kind(
    "kept_data_reshaped_on_every_pass",
    (r"([A-Z]\w*)\.(unsqueeze|transpose)\(([-\d, ]+)\)", r"\1.\2_(\3)"),
)
kind("numbered_names_sorted_as_text", without("sorted", "key=int"))
kind("day_of_month_for_weekday", (r"(.+\.dt)\.dayofweek", r"\1.day"))
kind("submatrix_by_paired_indices", (r"(\w+)\[(\w+)\]\[:, \2\]", r"\1[\2, \2]"))
kind("row_picker_written_as_colon", (r"(\w+)\[torch\.arange\(len\(\w+\)\), (.+)\]", r"\1[:, \2]"))
kind("split_fancy_index_moves_axis", (r"(\w+)\[(\w+)\]\[:, ([A-Z]+)\]", r"\1[\2, :, \3]"))
kind("mask_selects_instead_of_zeroing", (r"(\w+) \* (keep|visible|alive)", r"\1[\2]"))
kind("hinge_by_max_with_zero", (r"torch\.clamp\((.+), min=0\)", r"torch.max(\1, 0)"))
kind(
    "layer_resized_by_its_attribute",
    (r"(?!self)(\w+[.\[]\S+) = nn\.Linear\(.+, (\w+)\)", r"\1.out_features = \2"),
    (r"(?!self)(\w+[.\[]\S+) = nn\.Conv\dd\((\w+), .+\)", r"\1.in_channels = \2"),
)
kind("layer_removed_by_none", (r"(\w+[.\[]\S+) = nn\.Identity\(\)", r"\1 = None"))
kind("weights_rebound_not_copied", (r"(\S+\.data)\.copy_\((.+)\)", r"\1 = \2"))
kind("inner_stream_yielded_whole", (r"\(yield from (.+)\)", r"yield \1"))
kind("imputer_drops_empty_column", without("SimpleImputer", "keep_empty_features=True"))
kind("missing_code_read_as_value", without("read_csv", r"na_values=\[[^\]]*\]"))
kind("list_plus_array_adds_up", (r"(\[\w+\] \+ .+)\.tolist\(\)", r"\1"))
kind("longest_found_alphabetically", without("max", "key=len"))
kind("meta_skeleton_never_filled", without("load_state_dict", "assign=True"))
kind(
    "detached_state_for_live_parameters",
    (r"dict\((\w+)\.named_parameters\(\)\)", r"\1.state_dict()"),
)
kind("digits_not_zero_filled", (r"(.+)\.zfill\(\w+\)", r"\1"))
kind("remainder_keeps_the_sign", (r"torch\.remainder", "torch.fmod"))
kind("trial_count_left_at_one", without("Binomial", r"total_count=\w+"))
kind("cell_index_rounded_up", (r"(.+)\.floor\(\)", r"\1.round()"))
