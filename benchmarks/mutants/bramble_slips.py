"""Slips from the long tail, as edits. Each yields a node to replace, and its new text."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator

NODES = (ast.expr, ast.Assign, ast.AnnAssign, ast.Expr, ast.Continue)


def kind(name: str, *rules: tuple[str, str]) -> Callable:
    """An operator that rewrites each node whose whole text matches a rule."""

    def operator(node: ast.AST, scope: ast.AST) -> Iterator[tuple[ast.AST, str]]:
        if isinstance(node, NODES):
            text = ast.unparse(node).replace("'", '"')
            for pattern, new in rules:
                if (match := re.fullmatch(pattern, text)) and _parses(match.expand(new)):
                    yield node, match.expand(new)

    operator.__name__ = name
    return operator


def _parses(text: str) -> bool:
    try:
        ast.parse(text)
    except SyntaxError:
        return False
    return True


def _head(node: ast.stmt, end: int) -> ast.AST:
    """The start of a statement's first line, up to a column."""
    line = node.lineno
    return ast.Pass(lineno=line, end_lineno=line, col_offset=node.col_offset, end_col_offset=end)


def contexts_joined_by_and(node: ast.AST, scope: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    if isinstance(node, ast.With) and len(node.items) == 2:
        parts = [ast.unparse(item).replace("'", '"') for item in node.items]
        yield _head(node, node.items[1].context_expr.end_col_offset), "with " + " and ".join(parts)


def while_written_as_if(node: ast.AST, scope: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    if isinstance(node, ast.While):
        yield _head(node, node.col_offset + len("while")), "if"


OPERATORS = [
    contexts_joined_by_and,
    while_written_as_if,
    kind("moved_to_a_tensor_takes_its_type", (r"(.+)\.to\((\w+)\.device\)", r"\1.to(\2)")),
    kind("all_descendants_for_children", (r"([\w.]+)\.children", r"\1.modules")),
    kind(
        "layer_asked_for_its_other_end",
        (r"(.+)\.in_(features|channels)", r"\1.out_\2"),
        (r"(.+)\.embedding_dim", r"\1.num_embeddings"),
    ),
    kind("mask_selects_instead_of_zeroing", (r"(\w+) \* (keep|mask)(\[.*None\])?", r"\1[\2]")),
    kind("normal_draw_for_uniform", (r"(torch|rng)\.rand(_like)?", r"\1.randn\2")),
    kind("log_of_zero_counts", (r"(np|torch)\.log1p", r"\1.log")),
    kind("any_and_all_confused", (r"(.+)\.all", r"\1.any"), (r"(.+)\.any", r"\1.all")),
    kind("longest_for_shortest", (r"min\((.+)\)", r"max(\1)"), (r"max\((.+)\)", r"min(\1)")),
    kind("remainder_for_its_complement", (r"-(\S+) % (\S+)", r"\1 % \2")),
    kind("narrow_given_an_end", (r"(\S+\.narrow\(\S+), (\w+), (\w+)\)", r"\1, \2, \2 + \3)")),
    kind(
        "quotient_and_remainder_confused",
        (r"(\w+) = (cell|pos|code|hours) % (\w+)", r"\1 = \2 // \3"),
        (r"(\w+) = (cell|pos|code|hours) // (\w+)", r"\1 = \2 % \3"),
    ),
    kind("numpy_scalar_widens_the_array", (r"math\.(sqrt|log10)", r"np.\1")),
    kind("final_newline_gives_empty_record", (r"(.+)\.splitlines\(\)", r'\1.split("\\n")')),
    kind("dataclass_field_not_annotated", (r"(\w+): (?:int|float) = (.+)", r"\1 = \2")),
    kind(
        "hook_returns_what_it_records",
        (r"(lambda .+: \w+)\.update\((\w+)=(.+)\)", r'\1.setdefault("\2", \3)'),
    ),
    kind(
        "one_hot_distribution_confused",
        (r"(\w+)\.Categorical", r"\1.OneHotCategorical"),
        (r"(\w+)\.OneHotCategorical", r"\1.Categorical"),
    ),
    kind("gaps_from_lags_kept", (r"(.+)\.(dropna\(\)|bfill\(\)|fillna\(0\))", r"\1")),
    kind(
        "join_keeps_other_rows",
        (r'(.+\.merge\(.+), how="left"\)', r"\1)"),
        (r'(.+\.merge\(.+), how="inner"\)', r'\1, how="outer")'),
    ),
    kind("lowest_value_falls_outside_bins", (r"(pd\.cut\(.+), include_lowest=True\)", r"\1)")),
    kind(
        "estimator_asked_for_labels",
        (r"(\w+)\.predict_proba", r"\1.predict"),
        (r"(km\w*)\.transform", r"\1.predict"),
    ),
    kind("signs_for_binary_labels", (r"np\.heaviside\((.+), 0\)", r"np.sign(\1)")),
    kind(
        "name_pattern_matches_too_much",
        (r'(\w+)\.startswith\(("\w+\.?")\)', r"(\2 in \1)"),
        (r'"\^(\w+)"', r'"\1"'),
        (r'"\w+_\*(\.\w+)"', r'"*\1"'),
    ),
    kind("code_points_for_bytes", (r"list\((\w+)\.encode\(\)\)", r"list(map(ord, \1))")),
    kind("lookup_grows_default_dict", (r"(vocab|index)\.get\((\w+), 0\)", r"\1[\2]")),
    kind("ordered_pairs_for_unordered", (r"itertools\.combinations", "itertools.permutations")),
    kind("zipped_for_crossed", (r"itertools\.product", "zip")),
    kind("take_as_in_numpy", (r"([\w.]+)\.index_select\(0, (.+)\)", r"\1.take(\2)")),
    kind(
        "positions_come_as_a_column",
        (r"np\.flatnonzero", "np.argwhere"),
        (r"torch\.where\(([^,]+)\)\[0\]", r"torch.nonzero(\1)"),
    ),
    kind("repeats_merged_everywhere", (r"(.+)\.unique_consecutive", r"\1.unique")),
    kind("cache_buffer_saved", (r"(.+), persistent=False\)", r"\1)")),
    kind("not_learnable_by_default", (r"(.+), (freeze=False|affine=True)\)", r"\1)")),
    kind(
        "python_list_shared_not_copied",
        (r"(\w+) = list\(([A-Z_]+)\)", r"\1 = \2"),
        (r"(\w+) = ([A-Z_]+)\.copy\(\)", r"\1 = \2"),
    ),
    kind(
        "characters_stripped_for_affix",
        (r"(\w+)\.removeprefix", r"\1.lstrip"),
        (r"(\w+)\.removesuffix", r"\1.rstrip"),
    ),
    kind("numbers_sorted_as_text", (r"(sorted\(.+), key=int\)", r"\1)")),
    kind("natural_log_counts_halvings", (r"math\.log2", "math.log")),
    kind(
        "clamped_from_the_other_side",
        (r"(.+\.cl(?:amp|ip))\(max=([^()]+)\)", r"\1(min=\2)"),
        (r"(.+\.cl(?:amp|ip))\(min=([^()]+)\)", r"\1(max=\2)"),
    ),
    kind("label_slice_keeps_its_end", (r"(\w+)\.iloc(\[[^,]*:[^,]+\])", r"\1.loc\2")),
    kind(
        "absent_combinations_not_filled",
        (r"(.+\.unstack)\(fill_value=0\)", r"\1()"),
        (r"(.+)\.reindex\(.+, fill_value=0\)", r"\1"),
    ),
    kind("zero_taken_for_not_given", (r"(\S+) if (\w+) is None else \2", r"\2 or \1")),
    kind("vectors_chained_not_columned", (r"(np|torch)\.column_stack", r"\1.hstack")),
    kind("head_appended_not_replaced", (r"([\w.]+)\[-1\] = (nn\..+)", r"\1.append(\2)")),
    kind("mask_length_for_its_count", (r"int\((\w+)\.sum\(\)\)", r"len(\1)")),
    kind("distance_keeps_its_sign", (r"(\(.+ - .+\))\.abs\(\)", r"\1")),
    kind(
        "percent_for_fraction",
        (r"((?i:\w*(?:share|frac|quantile))) = 0\.([1-9]\d)", r"\1 = \2"),
        (r"((?i:\w*(?:share|frac|quantile))) = 0\.([1-9])", r"\1 = \g<2>0"),
    ),
    kind("duration_taken_for_samples", (r"(\w+) \* RATE // 1000", r"\1")),
    kind("break_for_continue", (r"continue", "break")),
    kind("union_for_intersection", (r"(set\(.+\)) & (set\(.+\))", r"\1 | \2")),
    kind(
        "logspace_given_values", (r"torch\.logspace\(0, 2, (.+)\)", r"torch.logspace(1, 100, \1)")
    ),
    kind(
        "whole_comparison_for_elementwise",
        (r"torch\.eq", "torch.equal"),
        (r"torch\.isclose", "torch.allclose"),
    ),
    kind("rebound_instead_of_filled", (r"([\w.]+)\[:\] = (.+)", r"\1 = \2")),
]
