"""More slips that people make, as edits. Each yields a node to replace, and its new text."""

from __future__ import annotations

import ast
import copy
import re
from collections.abc import Callable, Iterator

Edits = Iterator[tuple[ast.AST, str]]
Operator = Callable[[ast.AST, ast.AST], Edits]
text = ast.unparse


def called(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def changed(node: ast.AST, **fields: object) -> str:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return text(twin)


def rule(name: str, kind: type, *pairs: tuple[str, str]) -> Operator:
    """Rewrites a node whose whole text matches a pattern."""

    def operator(node: ast.AST, scope: ast.AST) -> Edits:
        for pattern, new in pairs if isinstance(node, kind) else ():
            if match := re.fullmatch(pattern, text(node)):
                yield node, match.expand(new)

    operator.__name__ = name
    return operator


def mixed_up(name: str, **others: str) -> Operator:
    """Calls one function for another."""

    def operator(node: ast.AST, scope: ast.AST) -> Edits:
        if called(node) in others and isinstance(node.func, ast.Attribute):
            yield node.func, changed(node.func, attr=others[called(node)])

    operator.__name__ = name
    return operator


def dropped(name: str, *options: str) -> Operator:
    def operator(node: ast.AST, scope: ast.AST) -> Edits:
        for option in node.keywords if isinstance(node, ast.Call) else ():
            if option.arg in options:
                yield node, changed(node, keywords=[k for k in node.keywords if k is not option])

    operator.__name__ = name
    return operator


def layer_left_out(node: ast.AST, scope: ast.AST) -> Edits:
    for layer in node.args if called(node) == "Sequential" else ():
        if re.search("Flatten|Pool|Sigmoid", called(layer)):
            yield node, changed(node, args=[a for a in node.args if a is not layer])


def stage_skipped(node: ast.AST, scope: ast.AST) -> Edits:
    if re.fullmatch("pool|down|up|gap|embed|embedding|emb|adapter|backbone|time", called(node)):
        yield node, text(node.args[0])


def squashing_forgotten(node: ast.AST, scope: ast.AST) -> Edits:
    if called(node) in ("sigmoid", "softmax", "exp"):
        yield node, text(node.args[0] if node.args else node.func.value)


def no_grad_forgotten(node: ast.AST, scope: ast.AST) -> Edits:
    if isinstance(node, ast.With) and called(node.items[0].context_expr) == "no_grad":
        yield node.items[0].context_expr, "torch.enable_grad()"


def results_misordered(node: ast.AST, scope: ast.AST) -> Edits:
    parts = None
    if isinstance(node, ast.Return):
        parts = node.value
    elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
        parts = node.targets[0]
    if isinstance(parts, ast.Tuple) and all(isinstance(p, ast.Name) for p in parts.elts):
        first, second, *rest = parts.elts
        yield parts, ", ".join(map(text, [second, first, *rest]))


def batch_misordered(node: ast.AST, scope: ast.AST) -> Edits:
    if isinstance(node, ast.For) and isinstance(node.target, ast.Tuple):
        if called(node.iter) != "enumerate":
            yield node.target, ", ".join(map(text, reversed(node.target.elts)))


def return_forgotten(node: ast.AST, scope: ast.AST) -> Edits:
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Call):
        yield node, text(node.value)


def result_not_kept(node: ast.AST, scope: ast.AST) -> Edits:
    if isinstance(node, ast.Assign) and called(node.value) in ("to", "view", "reshape"):
        if text(node.value).startswith(text(node.targets[0]) + "."):
            yield node, text(node.value)


def trailing_comma(node: ast.AST, scope: ast.AST) -> Edits:
    if isinstance(node, ast.Assign) and isinstance(scope, ast.FunctionDef):
        if scope.name == "forward" and isinstance(node.value, ast.Call):
            yield node.value, text(node.value) + ","


def too_few_outputs(node: ast.AST, scope: ast.AST) -> Edits:
    if called(node) == "Linear" and re.search(
        r"(?i)class|label|slots|kinds|^(4|10|V)$", text(node.args[1])
    ):
        size = node.args[1]
        yield size, str(size.value - 1) if isinstance(size, ast.Constant) else "1"


def two_outputs_for_binary(node: ast.AST, scope: ast.AST) -> Edits:
    if called(node) in ("Linear", "Conv2d") and text(node.args[1]) == "1":
        yield node.args[1], "2"


def channels_of_another_dataset(node: ast.AST, scope: ast.AST) -> Edits:
    if called(node) == "Conv2d" and text(node.args[0]) == "1":
        yield node.args[0], "3"


def state_axes_swapped(node: ast.AST, scope: ast.AST) -> Edits:
    if called(node) in ("zeros", "randn") and len(node.args) >= 2:
        yield node, changed(node, args=[node.args[1], node.args[0], *node.args[2:]])


def prediction_before_loss(node: ast.AST, scope: ast.AST) -> Edits:
    if re.fullmatch("criterion|objective|hard|xent|cross_entropy|nll_loss", called(node)):
        if isinstance(node.args[0], ast.Name | ast.Call):
            yield node.args[0], text(node.args[0]) + ".argmax(1)"


def graph_cut(node: ast.AST, scope: ast.AST) -> Edits:
    if re.fullmatch("criterion|mse|loss_f.*|[a-z1]+_loss", called(node)) and node.args:
        yield node.args[0], text(node.args[0]) + ".data"


def loss_unreduced(node: ast.AST, scope: ast.AST) -> Edits:
    if called(node).endswith("Loss") and not node.keywords:
        yield node, text(node.func) + '(reduction="none")'


Call = ast.Call
OPERATORS = [
    layer_left_out,
    stage_skipped,
    squashing_forgotten,
    no_grad_forgotten,
    results_misordered,
    batch_misordered,
    return_forgotten,
    result_not_kept,
    trailing_comma,
    too_few_outputs,
    two_outputs_for_binary,
    channels_of_another_dataset,
    state_axes_swapped,
    prediction_before_loss,
    graph_cut,
    loss_unreduced,
    mixed_up("cat_for_stack", stack="cat"),
    mixed_up("stack_for_cat", cat="stack"),
    mixed_up("view_for_reshape", reshape="view"),
    mixed_up("max_for_argmax", argmax="max"),
    mixed_up("squeeze_for_unsqueeze", unsqueeze="squeeze", squeeze="unsqueeze"),
    mixed_up("split_for_chunk", chunk="split"),
    mixed_up("extend_for_append", append="extend"),
    mixed_up("other_recurrent_layer", GRU="LSTM", LSTM="GRU", GRUCell="LSTMCell"),
    mixed_up(
        "layer_of_other_rank",
        BatchNorm2d="BatchNorm1d",
        BatchNorm1d="BatchNorm2d",
        Conv1d="Conv2d",
        AdaptiveAvgPool1d="AdaptiveAvgPool2d",
    ),
    mixed_up(
        "other_loss",
        BCEWithLogitsLoss="BCELoss",
        CrossEntropyLoss="BCEWithLogitsLoss",
        nll_loss="mse_loss",
    ),
    mixed_up("other_tensor_type", LongTensor="FloatTensor", FloatTensor="LongTensor"),
    mixed_up("pool_not_adaptive", AdaptiveAvgPool2d="AvgPool2d", AdaptiveAvgPool1d="AvgPool1d"),
    mixed_up("conv_not_transposed", ConvTranspose2d="Conv2d"),
    mixed_up("other_cast", float="double", long="int"),
    dropped("padding_forgotten", "padding"),
    dropped("stride_forgotten", "stride"),
    dropped("depth_or_direction_forgotten", "bidirectional", "num_layers"),
    dropped("class_count_inferred", "num_classes"),
    rule("capital_tensor", Call, (r"torch\.tensor\(([^=]*)\)", r"torch.Tensor(\1)")),
    rule(
        "other_dtype",
        ast.Attribute,
        (r"torch\.(long|int64|bool)", "torch.float"),
        (r"(torch|np)\.float32", r"\1.float64"),
    ),
    rule(
        "layer_not_instantiated",
        Call,
        (r"(nn\.(ReLU|Tanh|SiLU|GELU|Sigmoid|Flatten|\w+Loss))\(\)", r"\1"),
    ),
    rule(
        "parentheses_forgotten",
        Call,
        (r"(.+\.(parameters|state_dict|detach|float|item|sample|mean|exp))\(\)", r"\1"),
    ),
    rule(
        "plain_list_of_layers",
        Call,
        (r"nn\.ModuleList\((.*)\)", r"\1"),
        (r"nn\.Sequential\(\*(\w+)\)", r"nn.Sequential(\1)"),
    ),
    rule(
        "buffer_not_registered", Call, (r"self\.register_buffer\('(\w+)', (.*)\)", r"self.\1 = \2")
    ),
    rule("like_forgotten", Call, (r"torch\.(randn|zeros)_like\((\w+)\)", r"torch.\1(\2.shape)")),
    rule("true_division", ast.BinOp, (r"(.+) // (.+)", r"\1 / \2")),
    rule("plus_one_forgotten", ast.BinOp, (r"(.+) \+ 1", r"\1")),
    rule(
        "star_for_matmul",
        ast.expr,
        (r"(\w+) @ ([^/]+)", r"\1 * \2"),
        (r"torch\.(?:matmul|mm|bmm)\((\w+), (.+)\)", r"\1 * \2"),
    ),
    rule(
        "python_logic_on_masks",
        ast.expr,
        (r"(.+) & (.+)", r"\1 and \2"),
        (r"(.+) \| (.+)", r"\1 or \2"),
        (r"~(\w+)", r"(1 - \1)"),
    ),
    rule("batch_size_hard_coded", ast.expr, (r"\w+\.(size\(0\)|shape\[0\])", "16")),
    rule(
        "other_shape_entry",
        ast.Subscript,
        (r"(\w+\.shape)\[1\]", r"\1[0]"),
        (r"(\w+\.shape)\[[02]\]", r"\1[1]"),
    ),
    rule(
        "batch_axis_indexed",
        ast.Subscript,
        (r"(.+)\[:, (-1|0|t)(, :)?\]", r"\1[\2]"),
        (r"(\w+)\[:, (.*:.*)\]", r"\1[\2]"),
    ),
    rule(
        "slice_colon_lost",
        ast.Subscript,
        (r"(\w+)\[:(1|cut|20)\]", r"\1[\2]"),
        (r"(\w+)\[(cut|20):\]", r"\1[\2]"),
    ),
    rule(
        "slice_on_other_side",
        ast.Subscript,
        (r"(\w+)\[:(cut|20)\]", r"\1[\2:]"),
        (r"(\w+)\[(cut|20):\]", r"\1[:\2]"),
    ),
    rule(
        "permuted_wrongly",
        Call,
        (r"(.+\.(permute|transpose))\(2, 0, 1\)", r"\1(1, 2, 0)"),
        (r"(.+\.permute)\(0, 2, 1\)", r"\1(2, 0, 1)"),
        (r"(.+\.transpose)\((1, 2|-2, -1)\)", r"\1(0, 1)"),
    ),
    rule("squeezed_everywhere", Call, (r"(.+\.squeeze)\(-?\d\)", r"\1()")),
    rule(
        "batch_flattened_too",
        Call,
        (r"(.+\.view)\(\w+\.size\(0\), -1\)", r"\1(-1)"),
        (r"torch\.flatten\((.+), 1\)", r"torch.flatten(\1)"),
        (r"nn\.Flatten\(\)", "nn.Flatten(0)"),
    ),
    rule(
        "left_as_numpy",
        Call,
        (r"torch\.from_numpy\(([\w.]+|np\.array\(\w+\))\)", r"\1"),
        (r"torch\.(?:Float|Long)Tensor\((.+)\)", r"\1"),
    ),
    rule("values_forgotten", ast.Attribute, (r"(.+)\.(values|indices)", r"\1")),
    rule(
        "column_brackets",
        ast.Subscript,
        (r"(\w+)\[\[('\w+')\]\]", r"\1[\2]"),
        (r"(df|ratings)\[('\w+')\]", r"\1[[\2]]"),
    ),
    rule("whole_model_saved", Call, (r"(\w+)\.state_dict\(\)", r"\1")),
    rule("loss_as_number", ast.Assign, (r"(loss|L|nll) = (.+\))", r"\1 = \2.item()")),
    rule("super_init_forgotten", ast.Expr, (r"super\(\)\.__init__\(\)", "")),
    rule(
        "bad_index_range",
        Call,
        (r"torch\.arange\((n_\w+)\)", r"torch.arange(1, \1 + 1)"),
        (r"torch\.randint\(0, (\w+), (.+)\)", r"torch.rand(\2) * \1"),
    ),
    rule("label_literal_type", Call, (r"(torch\.full\(.+\), 1)\.0(.*)", r"\1\2")),
    rule("weights_one_short", ast.List, (r"\[(\d\.\d+, \d\.\d+), \d\.\d+\]", r"[\1]")),
    rule(
        "kernel_changed",
        ast.keyword,
        (r"kernel_size=[13]", "kernel_size=5"),
        (r"kernel_size=5", "kernel_size=3"),
    ),
]
