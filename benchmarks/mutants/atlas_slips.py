"""Slips common in detection, graph, recommender, collate and metric code, as edits."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from slips import Edits, atom, called, changed, is_method, rewritten

JOINS = ("cat", "stack")
LIKES = ("zeros_like", "ones_like", "randn_like", "rand_like")
COLUMNWISE = ("sum", "mean", "prod", "any", "argmax", "max", "min")


def _text(node: ast.AST) -> str:
    return ast.unparse(node)


def _option(node: ast.AST, name: str) -> ast.expr | None:
    return next((k.value for k in getattr(node, "keywords", ()) if k.arg == name), None)


def _without(node: ast.Call, *names: str) -> str:
    return changed(node, keywords=[k for k in node.keywords if k.arg not in names])


def _renamed(node: ast.AST, names: dict[str, str]) -> Edits:
    if called(node) in names and isinstance(node.func, ast.Attribute):
        yield node.func, f"{atom(node.func.value)}.{names[called(node)]}"


def _is_torch(node: ast.AST, *names: str) -> bool:
    return called(node) in names and _text(node.func).startswith("torch.")


def _subscripts(node: ast.AST) -> list[ast.expr]:
    is_many = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Tuple)
    return node.slice.elts if is_many else []


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    return (each for each in ast.walk(node) if isinstance(each, ast.stmt))


def stack_for_cat(node: ast.AST, scope: ast.AST) -> Edits:
    """Pieces are stacked on a new axis where they should be joined end to end."""
    yield from _renamed(node, {"cat": "stack"})


def cat_for_stack(node: ast.AST, scope: ast.AST) -> Edits:
    """Pieces are joined end to end where they need a new axis."""
    yield from _renamed(node, {"stack": "cat"})


def new_axis_left_out(node: ast.AST, scope: ast.AST) -> Edits:
    """The None that makes two tensors broadcast against each other is left out of an index."""
    parts = _subscripts(node)
    kept = [part for part in parts if _text(part) != "None"]
    if len(kept) < len(parts):
        is_whole = all(_text(part) == ":" for part in kept)
        yield node, _text(node.value) if is_whole else changed(node, slice=ast.Tuple(kept))
    yield from rewritten(node, ast.Subscript, r"(.+)\[None\]", r"\1")


def row_for_column(node: ast.AST, scope: ast.AST) -> Edits:
    """A row is taken where a column is meant."""
    yield from rewritten(node, ast.Subscript, r"(.+)\[:, (\w+|\d*:\d*)\]", r"\1[\2]")


def column_for_row(node: ast.AST, scope: ast.AST) -> Edits:
    """An edge list or a stack of states is read by column, though it is stored by row."""
    if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name):
        if any(word in node.value.id for word in ("edge", "hn", "hidden")):
            yield from rewritten(node, ast.Subscript, r"(\w+)\[(-?\d)\]", r"\1[:, \2]")


def colon_for_ellipsis(node: ast.AST, scope: ast.AST) -> Edits:
    """Indexing written for a matrix is used on a tensor with more axes."""
    yield from rewritten(node, ast.Subscript, r"(\w+)\[\.\.\., ([^,]+)\]", r"\1[:, \2]")


def slice_colon_lost(node: ast.AST, scope: ast.AST) -> Edits:
    """A missing colon takes one position instead of a range."""
    for part in _subscripts(node) or ([node.slice] if isinstance(node, ast.Subscript) else []):
        if isinstance(part, ast.Slice) and not part.step and (part.lower or part.upper):
            yield part, _text(part.lower or part.upper)


def slice_end_inclusive(node: ast.AST, scope: ast.AST) -> Edits:
    """A slice is written as though its end were included."""
    if isinstance(node, ast.Slice) and isinstance(node.upper, ast.Constant):
        if type(node.upper.value) is int and node.upper.value > 1:
            yield node.upper, str(node.upper.value - 1)


def plus_one_lost(node: ast.AST, scope: ast.AST) -> Edits:
    """The largest id is taken for the count, or the padding row is not counted."""
    yield from rewritten(node, ast.BinOp, r"(.+) \+ 1", r"\1")


def ids_counted_from_one(node: ast.AST, scope: ast.AST) -> Edits:
    """Ids start at one, though tables are indexed from zero."""
    if called(node) == "enumerate" and len(node.args) == 1:
        yield node, f"enumerate({_text(node.args[0])}, 1)"
    if _is_torch(node, "arange") and len(node.args) == 1:
        yield node.args[0], f"1, {_text(node.args[0])} + 1"


def true_division(node: ast.AST, scope: ast.AST) -> Edits:
    """A single slash turns an index or a size into floats."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.FloorDiv):
        yield node, changed(node, op=ast.Div())


def mask_made_float(node: ast.AST, scope: ast.AST) -> Edits:
    """A mask is made of floats, and later used to select or to invert."""
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Compare):
        yield node.value, f"{atom(node.value)}.float()"
    yield from _renamed(node, {"bool": "float"})
    yield from rewritten(node, ast.Attribute, r"torch\.bool", "torch.float")


def mask_made_integer(node: ast.AST, scope: ast.AST) -> Edits:
    """A mask of zeros and ones is kept as integers, so it is read as positions."""
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Compare):
        yield node.value, f"{atom(node.value)}.long()"


def python_logic_on_masks(node: ast.AST, scope: ast.AST) -> Edits:
    """Masks are combined with the words and, or and not."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr):
        word = "and" if isinstance(node.op, ast.BitAnd) else "or"
        yield node, f"{atom(node.left)} {word} {atom(node.right)}"


def mask_subtracted_from_one(node: ast.AST, scope: ast.AST) -> Edits:
    """A boolean mask is inverted the old way, by subtracting it from one."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Invert):
        yield node, f"(1 - {atom(node.operand)})"


def filter_on_one_side(node: ast.AST, scope: ast.AST) -> Edits:
    """Two tensors need the same selection, and only one of them gets it."""
    if isinstance(node, ast.Assign | ast.Return | ast.AugAssign):
        picks = [n for n in ast.walk(node) if isinstance(n, ast.Subscript)]
        picks = [n for n in picks if isinstance(n.slice, ast.Name) and isinstance(n.ctx, ast.Load)]
        for pick in picks:
            if sum(other.slice.id == pick.slice.id for other in picks) > 1:
                yield pick, _text(pick.value)


def values_and_indices_swapped(node: ast.AST, scope: ast.AST) -> Edits:
    """The values of a max or a topk are taken for its indices."""
    if isinstance(node, ast.Assign) and called(node.value) in ("max", "min", "topk", "sort"):
        if isinstance(pair := node.targets[0], ast.Tuple):
            yield pair, ", ".join(_text(part) for part in reversed(pair.elts))
    yield from rewritten(node, ast.Attribute, r"(.+)\.indices", r"\1.values")
    yield from rewritten(node, ast.Subscript, r"(.+topk\(.+\))\[1\]", r"\1[0]")


def max_for_argmax(node: ast.AST, scope: ast.AST) -> Edits:
    """Max or sort is called where only the positions are wanted."""
    yield from _renamed(node, {"argmax": "max", "argsort": "sort"})


def named_result_kept_whole(node: ast.AST, scope: ast.AST) -> Edits:
    """The pair that a max or a topk returns is used as though it were one tensor."""
    if isinstance(node, ast.Attribute) and node.attr in ("values", "indices"):
        if called(node.value) in ("max", "min", "topk", "sort"):
            yield node, _text(node.value)


def results_in_wrong_order(node: ast.AST, scope: ast.AST) -> Edits:
    """A function returns its results in another order than its callers expect."""
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Tuple):
        *head, first, second = map(_text, node.value.elts)
        yield node.value, ", ".join([*head, second, first])


def batch_unpacked_in_wrong_order(node: ast.AST, scope: ast.AST) -> Edits:
    """The parts of a batch or a shape are unpacked in the wrong order."""
    target = node.target if isinstance(node, ast.For) else None
    if isinstance(node, ast.Assign) and not isinstance(node.value, ast.Tuple | ast.Call):
        target = node.targets[0]
    if isinstance(target, ast.Tuple) and called(getattr(node, "iter", node)) != "enumerate":
        *head, first, second = map(_text, target.elts)
        yield target, ", ".join([*head, second, first])


def batch_size_hard_coded(node: ast.AST, scope: ast.AST) -> Edits:
    """A number copied from another notebook stands where the batch's own size belongs."""
    if isinstance(node, ast.Call | ast.Subscript):
        yield from rewritten(node, ast.AST, r"\w+\.(size\(0\)|shape\[0\])", "32")


def shape_entry_confused(node: ast.AST, scope: ast.AST) -> Edits:
    """The number of rows is read where the number of columns is meant, or the reverse."""
    yield from rewritten(node, ast.Subscript, r"(.+)\.shape\[1\]", r"\1.shape[0]")
    yield from rewritten(node, ast.Subscript, r"(.+)\.shape\[0\]", r"\1.shape[-1]")
    yield from rewritten(node, ast.Subscript, r"(.+)\.shape\[-2:\]", r"\1.shape[:2]")


def indices_made_float(node: ast.AST, scope: ast.AST) -> Edits:
    """Ids or class labels are made floats, like the features beside them."""
    yield from rewritten(node, ast.Attribute, r"torch\.long", "torch.float")
    yield from _renamed(node, {"long": "float", "LongTensor": "FloatTensor"})


def capital_tensor(node: ast.AST, scope: ast.AST) -> Edits:
    """torch.Tensor is called for torch.tensor, which turns integers into floats."""
    if _is_torch(node, "tensor") and not node.keywords:
        yield node.func, "torch.Tensor"


def targets_made_long(node: ast.AST, scope: ast.AST) -> Edits:
    """Values that must be floats are cast to integers, as class labels would be."""
    yield from rewritten(node, ast.Attribute, r"torch\.float(32)?", "torch.long")
    if is_method(node):
        yield from _renamed(node, {"float": "long"})


def numpy_doubles(node: ast.AST, scope: ast.AST) -> Edits:
    """Python's float is given as the type, which means double precision."""
    yield from rewritten(node, ast.Attribute, r"(np|torch)\.float32", "float")
    yield from rewritten(node, ast.Constant, r"'float32'", "'float'")


def array_left_unconverted(node: ast.AST, scope: ast.AST) -> Edits:
    """An array or a list is passed on without being made a tensor."""
    if _is_torch(node, "from_numpy", "tensor") and not node.keywords:
        yield node, _text(node.args[0])


def list_left_unjoined(node: ast.AST, scope: ast.AST) -> Edits:
    """A list of tensors is passed on without being joined into one."""
    if _is_torch(node, *JOINS) and isinstance(node.args[0], ast.Name | ast.ListComp):
        yield node, _text(node.args[0])


def tensor_of_tensors(node: ast.AST, scope: ast.AST) -> Edits:
    """A list of tensors is wrapped in torch.tensor instead of being stacked."""
    if _is_torch(node, "stack") and len(node.args) == 1 and not node.keywords:
        yield node.func, "torch.tensor"


def plain_list_of_layers(node: ast.AST, scope: ast.AST) -> Edits:
    """Layers are kept in a Python list, so they do not move with the model."""
    if called(node) == "ModuleList" and node.args:
        yield node, _text(node.args[0])


def tensor_not_registered(node: ast.AST, scope: ast.AST) -> Edits:
    """A weight or a constant is a plain attribute, so it does not move with the model."""
    if called(node) == "Parameter":
        yield node, _text(node.args[0])
    if called(node) == "register_buffer" and isinstance(node.args[0], ast.Constant):
        yield node, f"self.{node.args[0].value} = {_text(node.args[1])}"


def scratch_made_from_shape(node: ast.AST, scope: ast.AST) -> Edits:
    """A new tensor copies another's shape, but not its device."""
    if _is_torch(node, *LIKES):
        yield node, f"torch.{called(node).removesuffix('_like')}({atom(node.args[0])}.shape)"
    if called(node) == "new_zeros":
        yield node.func, "torch.zeros"


def move_not_assigned(node: ast.AST, scope: ast.AST) -> Edits:
    """A method is called as though it changed its tensor, and the result is dropped."""
    if isinstance(node, ast.Assign) and is_method(node.value):
        if _text(node.value.func.value) == _text(node.targets[0]):
            yield node, _text(node.value)


def view_for_reshape(node: ast.AST, scope: ast.AST) -> Edits:
    """View is used on a tensor whose axes have been reordered."""
    if called(node) == "reshape" and is_method(node):
        yield from _renamed(node, {"reshape": "view"})


def squeeze_everything(node: ast.AST, scope: ast.AST) -> Edits:
    """Squeeze without an axis also removes a batch of one."""
    if called(node) == "squeeze" and is_method(node) and node.args:
        yield node, changed(node, args=[])


def flatten_everything(node: ast.AST, scope: ast.AST) -> Edits:
    """Flatten without a first axis also merges the batch."""
    if called(node) == "flatten" and is_method(node) and node.args:
        yield node, changed(node, args=[])
    yield from rewritten(node, ast.Call, r"(.+)\.view\(\w+\.size\(0\), -1\)", r"\1.view(-1)")


def permutation_inverted(node: ast.AST, scope: ast.AST) -> Edits:
    """The permutation for the opposite direction, channels first or last, is used."""
    if called(node) == "permute" and all(isinstance(a, ast.Constant) for a in node.args):
        order = [axis.value for axis in node.args]
        yield node, changed(node, args=[ast.Constant(order.index(i)) for i in sorted(order)])


def transpose_attribute_lost(node: ast.AST, scope: ast.AST) -> Edits:
    """The .T of a similarity or an adjacency matrix is left out."""
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield node, _text(node.value)


def products_confused(node: ast.AST, scope: ast.AST) -> Edits:
    """An elementwise product stands for a matrix product, or mm for a batched one."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
        yield node, changed(node, op=ast.Mult())
    yield from _renamed(node, {"bmm": "mm", "mm": "mul", "matmul": "mul"})


def padding_left_out(node: ast.AST, scope: ast.AST) -> Edits:
    """A convolution or a pooling has no padding, so the map shrinks."""
    if _option(node, "padding"):
        yield node, _without(node, "padding")


def stride_left_out(node: ast.AST, scope: ast.AST) -> Edits:
    """A layer keeps its default stride, so the map has another size."""
    if _option(node, "stride"):
        yield node, _without(node, "stride")


def count_inferred_from_data(node: ast.AST, scope: ast.AST) -> Edits:
    """The number of classes is left to be guessed from whichever labels turn up."""
    if called(node) in ("bincount", "one_hot"):
        yield node, changed(node, args=node.args[:1], keywords=[])


def reduction_confused(node: ast.AST, scope: ast.AST) -> Edits:
    """A loss is averaged where one per item is needed, or the reverse."""
    if _option(node, "reduction"):
        yield node, _without(node, "reduction")
    elif called(node).endswith(("Loss", "cross_entropy", "_loss", "with_logits")):
        if _text(node.func).startswith(("nn.", "F.")):
            each = ast.keyword("reduction", ast.Constant("none"))
            yield node, changed(node, keywords=[*node.keywords, each])


def reduced_axis_kept(node: ast.AST, scope: ast.AST) -> Edits:
    """A reduction keeps its axis, and the column later broadcasts against a row."""
    if called(node) in COLUMNWISE and _option(node, "dim") and not _option(node, "keepdim"):
        keep = ast.keyword("keepdim", ast.Constant(True))
        yield node, changed(node, keywords=[*node.keywords, keep])


def sigmoid_left_out(node: ast.AST, scope: ast.AST) -> Edits:
    """Raw scores reach a loss that wants probabilities."""
    if _is_torch(node, "sigmoid"):
        yield node, atom(node.args[0])
    yield from _renamed(node, {"BCEWithLogitsLoss": "BCELoss"})
    yield from _renamed(node, {"binary_cross_entropy_with_logits": "binary_cross_entropy"})


def append_and_extend_confused(node: ast.AST, scope: ast.AST) -> Edits:
    """Results are gathered with extend, which takes each tensor apart."""
    yield from _renamed(node, {"append": "extend"})


def offset_one_too_far(node: ast.AST, scope: ast.AST) -> Edits:
    """A running offset is advanced by one more than the size of each piece."""
    if isinstance(node, ast.For):
        for each in _statements(node):
            if isinstance(each, ast.AugAssign) and isinstance(each.value, ast.Name):
                yield each.value, f"{each.value.id} + 1"


def constructor_arguments_swapped(node: ast.AST, scope: ast.AST) -> Edits:
    """Two sizes are given to one's own class or to a new tensor in the wrong order."""
    is_own = isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    is_maker = _is_torch(node, "zeros", "ones", "randn", "rand")
    if (is_maker or (is_own and called(node)[0].isupper())) and len(node.args) >= 2:
        yield node, changed(node, args=[node.args[1], node.args[0], *node.args[2:]])


OPERATORS = [
    stack_for_cat,
    cat_for_stack,
    new_axis_left_out,
    row_for_column,
    column_for_row,
    colon_for_ellipsis,
    slice_colon_lost,
    slice_end_inclusive,
    plus_one_lost,
    ids_counted_from_one,
    true_division,
    mask_made_float,
    mask_made_integer,
    python_logic_on_masks,
    mask_subtracted_from_one,
    filter_on_one_side,
    values_and_indices_swapped,
    max_for_argmax,
    named_result_kept_whole,
    results_in_wrong_order,
    batch_unpacked_in_wrong_order,
    batch_size_hard_coded,
    shape_entry_confused,
    indices_made_float,
    capital_tensor,
    targets_made_long,
    numpy_doubles,
    array_left_unconverted,
    list_left_unjoined,
    tensor_of_tensors,
    plain_list_of_layers,
    tensor_not_registered,
    scratch_made_from_shape,
    move_not_assigned,
    view_for_reshape,
    squeeze_everything,
    flatten_everything,
    permutation_inverted,
    transpose_attribute_lost,
    products_confused,
    padding_left_out,
    stride_left_out,
    count_inferred_from_data,
    reduction_confused,
    reduced_axis_kept,
    sigmoid_left_out,
    append_and_extend_confused,
    offset_one_too_far,
    constructor_arguments_swapped,
]
