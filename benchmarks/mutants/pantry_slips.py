"""Slips that people make in generative and attention models written from scratch."""

from __future__ import annotations

import ast
import re

from slips import atom, called, changed, is_method, neighbours, rewritten, span

text = ast.unparse
RESHAPES = ("view", "reshape")
MAKERS = ("zeros", "ones", "randn", "rand")
EINOPS = ("rearrange", "repeat", "reduce")


def _axes(node):
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    return []


def _indexed(node, parts):
    return f"{atom(node.value)}[{', '.join(parts)}]"


def _without(node, *names):
    for option in node.keywords if isinstance(node, ast.Call) else ():
        if option.arg in names:
            yield node, changed(node, keywords=[k for k in node.keywords if k is not option])


def _renamed(node, names):
    if called(node) in names and isinstance(node.func, ast.Attribute):
        yield node.func, f"{atom(node.func.value)}.{names[called(node)]}"


def _pattern(node, *names):
    if called(node) in names:
        for argument in node.args:
            if isinstance(argument, ast.Constant) and "->" in str(argument.value):
                yield argument, *argument.value.split("->")


def _is(node, operator):
    return isinstance(node, ast.BinOp) and isinstance(node.op, operator)


def _sizes(node):
    layers = ("Linear", "Conv1d", "Conv2d", "Embedding", "GroupNorm", "LSTM", "eye")
    return node.args[:2] if called(node) in layers else node.args if called(node) in MAKERS else []


def new_axis_on_wrong_side(node, scope):
    """x[None, :] for x[:, None]."""
    parts = [text(a) for a in _axes(node)]
    if "None" in parts and set(parts) <= {"None", ":"} and parts != parts[::-1]:
        yield node, _indexed(node, parts[::-1])


def one_new_axis_short(node, scope):
    """One None too few when lining tensors up for broadcasting."""
    parts = [text(a) for a in _axes(node)]
    if "None" in parts and len(parts) > 2:
        parts.remove("None")
        yield node, _indexed(node, parts)


def coefficient_rank_short(node, scope):
    """A per-sample coefficient is viewed with one trailing 1 too few."""
    if called(node) in RESHAPES and len(node.args) > 1 and text(node.args[-1]) == "1":
        yield node, changed(node, args=node.args[:-1])


def ellipsis_as_colon(node, scope):
    """x[:, k] for x[..., k], as if there were one leading axis."""
    for axis in _axes(node)[:1]:
        if text(axis) == "...":
            yield axis, ":"


def batch_axis_not_skipped(node, scope):
    """x[t] for x[:, t]."""
    parts = [text(a) for a in _axes(node)]
    if len(parts) > 1 and parts[0] == ":" and "None" not in parts:
        yield node, _indexed(node, parts[1:])


def index_drops_axis(node, scope):
    """An integer index where a slice or list was needed to keep the axis."""
    for axis in _axes(node):
        if new := {":1": "0", "[-1]": "-1"}.get(text(axis)):
            yield axis, new


def index_keeps_axis(node, scope):
    """A slice where an integer index was meant."""
    for axis in _axes(node)[1:]:
        if text(axis) in ("-1", "0", "3"):
            yield axis, text(axis) + ":"


def colon_on_wrong_side(node, scope):
    """x[n:] for x[:n], or the other way."""
    for axis in _axes(node):
        if isinstance(axis, ast.Slice) and (axis.lower is None) != (axis.upper is None):
            yield axis, changed(axis, lower=axis.upper, upper=axis.lower)


def slice_start_without_offset(node, scope):
    """x[start:n] for x[start:start + n]."""
    if isinstance(node, ast.Slice) and node.lower and _is(node.upper, ast.Add):
        if text(node.upper.left) == text(node.lower):
            yield node.upper, text(node.upper.right)


def plus_one_lost(node, scope):
    """The extra row for a class token, null class, background or Nyquist bin is left out."""
    if _is(node, ast.Add | ast.Sub) and text(node.right) == "1":
        yield node, text(node.left)


def true_division_for_size(node, scope):
    """A size is worked out with / and so is a float."""
    if _is(node, ast.FloorDiv):
        yield node, changed(node, op=ast.Div())


def halving_lost(node, scope):
    """The full width where half of it, or one head's share, was needed."""
    if _is(node, ast.FloorDiv):
        yield node, text(node.left)


def fused_projection_too_narrow(node, scope):
    """A layer whose output is split later is not made two or three times as wide."""
    for size in _sizes(node)[1:] + (node.args[2:3] if called(node) in MAKERS else []):
        if _is(size, ast.Mult):
            yield size, text(size.right if isinstance(size.left, ast.Constant) else size.left)


def sibling_size(node, scope):
    """Two sizes with like names are mixed up, such as n_heads and n_kv_heads."""
    if called(node) in (*RESHAPES, *MAKERS, "Linear", "Embedding", "Conv2d", "split"):
        known = {n.id for n in ast.walk(scope) if isinstance(n, ast.Name)}
        for size in [n for a in node.args for n in ast.walk(a) if isinstance(n, ast.Name)]:
            words = set(size.id.lower().split("_"))
            for name in sorted(known):
                if words & set(name.lower().split("_")) - {"x", "t"}:
                    yield size, name


def chunk_split_confused(node, scope):
    """split takes a size and chunk takes a count."""
    yield from _renamed(node, {"chunk": "split", "split": "chunk"})


def stack_for_cat(node, scope):
    """stack where cat was meant."""
    yield from _renamed(node, {"cat": "stack"})


def cat_for_stack(node, scope):
    """cat where stack was meant."""
    yield from _renamed(node, {"stack": "cat"})


def repeat_expand_confused(node, scope):
    """expand, repeat and repeat_interleave are taken for each other."""
    yield from _renamed(node, {"repeat": "expand", "expand": "repeat"})
    if called(node) == "repeat_interleave":
        yield node, f"{atom(node.func.value)}.repeat({text(node.args[0])}, 1)"


def view_after_transpose(node, scope):
    """view on a tensor that is not contiguous."""
    yield from _renamed(node, {"reshape": "view"})


def star_for_matmul(node, scope):
    """An elementwise product where the paper has a matrix product."""
    if _is(node, ast.MatMult):
        yield node, changed(node, op=ast.Mult())


def matmul_for_star(node, scope):
    """A matrix product where the paper has an elementwise one."""
    if _is(node, ast.Mult) and isinstance(node.left, ast.Name | ast.Subscript):
        if isinstance(node.right, ast.Name | ast.Subscript | ast.Attribute):
            yield node, changed(node, op=ast.MatMult())


def product_in_paper_order(node, scope):
    """W @ x as in the paper, though the rows are the samples."""
    if _is(node, ast.MatMult):
        yield node, changed(node, left=node.right, right=node.left)


def dot_t_on_batch(node, scope):
    """.T reverses every axis of a batch."""
    if called(node) == "transpose" and is_method(node):
        yield node, atom(node.func.value) + ".T"


def attribute_lost(node, scope):
    """.T, .real or .indices is left off."""
    if isinstance(node, ast.Attribute) and node.attr in ("T", "real", "indices"):
        yield node, text(node.value)


def transpose_from_single_head(node, scope):
    """The axes of a transpose are those of code with another number of axes."""
    if called(node) == "transpose" and is_method(node):
        new = "0, 1" if [text(a) for a in node.args] == ["1", "2"] else "1, 2"
        yield node, f"{text(node.func)}({new})"


def permutation_inverted(node, scope):
    """permute is told where each axis goes, not where it comes from."""
    if called(node) == "permute" and all(isinstance(a, ast.Constant) for a in node.args):
        order = [a.value for a in node.args]
        yield node, changed(node, args=[ast.Constant(order.index(i)) for i in range(len(order))])


def heads_viewed_first(node, scope):
    """The two middle sizes of a view are in the wrong order."""
    if called(node) in RESHAPES and len(node.args) >= 4:
        a, b, c, *rest = node.args
        yield node, changed(node, args=[a, c, b, *rest])


def shape_unpacked_out_of_order(node, scope):
    """The last two names for a shape's sizes are exchanged."""
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple):
        if text(node.value).endswith(".shape"):
            *rest, a, b = node.targets[0].elts
            yield node.targets[0], ", ".join(map(text, [*rest, b, a]))


def results_unpacked_out_of_order(node, scope):
    """Values and indices, or two other results, are taken in the wrong order."""
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple):
        if called(node.value) not in ("", "chunk", "unbind", "permute"):
            a, b, *rest = node.targets[0].elts
            yield node.targets[0], ", ".join(map(text, [b, a, *rest]))


def wrong_entry_of_shape(node, scope):
    """The neighbouring entry of .shape is read."""
    yield from rewritten(node, ast.Subscript, r"(.+)\.shape\[(0|2)\]", r"\1.shape[1]")
    yield from rewritten(node, ast.Subscript, r"(.+)\.shape\[1\]", r"\1.shape[-1]")


def buffer_as_attribute(node, scope):
    """A plain attribute does not move to the device with its module."""
    yield from rewritten(node, ast.Call, r"self\.register_buffer\('(\w+)', (.+)\)", r"self.\1 = \2")


def modules_in_plain_list(node, scope):
    """Layers in a Python list are not moved with the model."""
    if called(node) == "ModuleList":
        yield node, text(node.args[0])


def parameter_not_wrapped(node, scope):
    """A learned tensor is not made a Parameter."""
    if called(node) == "Parameter":
        yield node, text(node.args[0])


def like_replaced_by_shape(node, scope):
    """randn(x.shape) does not take on the device and dtype of x."""
    yield from rewritten(
        node, ast.Call, r"torch\.(randn|zeros|ones)_like\((\w+)\)", r"torch.\1(\2.shape)"
    )


def padding_left_out(node, scope):
    """A convolution shrinks its input, for want of padding."""
    yield from _without(node, "padding", "output_padding")


def kernel_does_not_fit_stride(node, scope):
    """Kernel 3 with the padding for kernel 4, or the other way."""
    if called(node).startswith("Conv") and len(node.args) > 2:
        if new := {"3": "4", "4": "3", "5": "3"}.get(text(node.args[2])):
            yield node.args[2], new


def signal_length_left_out(node, scope):
    """An FFT or STFT is left to choose its own length or hop."""
    yield from _without(node, "n", "length", "hop_length", "return_complex")


def count_left_to_the_data(node, scope):
    """one_hot and bincount size their result from the values that they happen to see."""
    yield from _without(node, "num_classes", "minlength")


def meshgrid_order(node, scope):
    """meshgrid's ij and xy are mixed up."""
    if isinstance(node, ast.keyword) and node.arg == "indexing":
        yield node.value, '"ij"' if node.value.value == "xy" else '"xy"'


def complex_left_complex(node, scope):
    """A spectrum or rotated pair is used without going back to real numbers."""
    if called(node) == "abs" and is_method(node):
        yield node, atom(node.func.value)
    if called(node) in ("view_as_real", "view_as_complex"):
        yield node, atom(node.args[0])
    yield from _renamed(node, {"rfft": "fft", "irfft": "ifft"})


def einsum_output_order(node, scope):
    """The last two axes of an einsum's result are exchanged."""
    for pattern, left, right in _pattern(node, "einsum"):
        new = re.sub(r"(\w)( ?)(\w)$", r"\3\2\1", right)
        yield pattern, f'"{left}->{new}"'


def einsum_operand_letters(node, scope):
    """An operand of an einsum is labelled as if it were transposed."""
    for pattern, left, right in _pattern(node, "einsum"):
        new = re.sub(r"(\w)( ?)(\w)( ?)$", r"\3\2\1\4", left)
        yield pattern, f'"{new}->{right}"'


def einops_output_order(node, scope):
    """Two axes on the right of an einops pattern are exchanged."""
    for pattern, left, right in _pattern(node, *EINOPS):
        axes = re.findall(r"\(.*?\)|\w+", right)
        if len(axes) > 2:
            axes[1], axes[2] = axes[2], axes[1]
            yield pattern, f'"{left}-> {" ".join(axes)}"'


def einops_group_left_open(node, scope):
    """The brackets that merge axes are left out of a pattern."""
    for pattern, left, right in _pattern(node, *EINOPS):
        if "(" in right:
            new = re.sub(r"\((.*?)\)", r"\1", right, count=1)
            yield pattern, f'"{left}->{new}"'


def mask_not_boolean(node, scope):
    """A mask is made of floats, as older tutorials do."""
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Compare):
        yield node.value, atom(node.value) + ".float()"


def python_logic_on_tensors(node, scope):
    """and, not or the built-in max is used on tensors."""
    if _is(node, ast.BitAnd):
        yield node, f"{atom(node.left)} and {atom(node.right)}"
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Invert):
        yield node, f"(not {text(node.operand)})"
    yield from rewritten(node, ast.Call, r"torch\.((max|min)\(.+\))", r"\1")


def one_minus_boolean(node, scope):
    """1 - mask on a boolean mask."""
    yield from rewritten(node, ast.UnaryOp, r"~(\w+)", r"(1 - \1)")


def math_for_torch(node, scope):
    """math's function on a tensor, or torch's on a number."""
    yield from rewritten(node, ast.Attribute, r"math\.(sqrt|log)", r"torch.\1")
    yield from rewritten(node, ast.Attribute, r"torch\.(exp|sin|cos)", r"math.\1")


def squashing_left_out(node, scope):
    """Raw scores are used where probabilities are needed."""
    if called(node) in ("softmax", "sigmoid"):
        yield node, atom(node.func.value if is_method(node) else node.args[0])


def values_for_indices(node, scope):
    """max or sort where argmax or argsort was meant."""
    yield from _renamed(node, {"argmax": "max", "argmin": "min", "argsort": "sort"})


def random_range_too_wide(node, scope):
    """Timesteps or positions are drawn from 1 to T as in the paper, or float for integer."""
    yield from rewritten(
        node, ast.Call, r"torch\.randint\(0, (\w+), (.+)\)", r"torch.randint(1, \1 + 1, \2)"
    )
    yield from rewritten(
        node, ast.Call, r"torch\.randint\(0, (\w+), (.+)\)", r"torch.rand(\2) * \1"
    )


def inclusive_range(node, scope):
    """A range of positions or steps runs one too far."""
    if called(node) in ("arange", "range") and len(node.args) in (1, 2):
        if not isinstance(node.args[-1], ast.Constant):
            yield node.args[-1], text(node.args[-1]) + " + 1"


def flatten_from_wrong_axis(node, scope):
    """flatten starts one axis too early, or runs to the end."""
    if called(node) == "flatten" and is_method(node) and node.args:
        start = max(node.args[0].value - 1, 0) if len(node.args) == 1 else 1
        yield node, f"{text(node.func)}({start})"


def reduced_over_too_few_axes(node, scope):
    """One axis is reduced where all the spatial ones should be."""
    if isinstance(node, ast.keyword) and node.arg == "dim" and isinstance(node.value, ast.Tuple):
        yield node.value, text(node.value.elts[-1])


def made_without_unit_axis(node, scope):
    """A column, token or table is made without its axis of size 1."""
    if called(node) in MAKERS and len(node.args) > 1:
        kept = [a for a in node.args if text(a) != "1"]
        yield node, changed(node, args=kept)


def table_made_transposed(node, scope):
    """A weight, state or mask is made with its last two sizes exchanged."""
    if called(node) in MAKERS and len(node.args) > 1:
        *rest, a, b = node.args
        yield node, changed(node, args=[*rest, b, a])


def own_arguments_out_of_order(node, scope):
    """One's own function or module is called with two arguments exchanged."""
    if isinstance(node, ast.Call) and len(node.args) > 1:
        own = re.fullmatch(r"(self\.)?\w+", text(node.func))
        if own and called(node) not in ("print", "range", "zip", "round", "einsum", *EINOPS):
            if not re.search("loss|criterion|register", called(node)):
                *rest, a, b = node.args
                yield node, changed(node, args=[*rest, b, a])


def result_not_assigned(node, scope):
    """A tensor is reshaped or moved, and the result is thrown away."""
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
        name = node.targets[0].id
        if re.match(rf"{name}\.(view|permute|flatten|repeat)|rearrange\({name},", text(node.value)):
            yield node, text(node.value)


def steps_out_of_order(node, scope):
    """Two steps that rework the same variable are done in the wrong order."""
    for first, second in neighbours(node):
        if isinstance(first, ast.Assign) and isinstance(second, ast.Assign):
            if text(first.targets[0]) == text(second.targets[0]):
                yield span(first, second), f"{text(second)}\n{' ' * first.col_offset}{text(first)}"


def twin_line_not_updated(node, scope):
    """A line is copied for its twin, and the layer in it is not renamed."""
    for first, second in neighbours(node):
        if isinstance(first, ast.Assign) and isinstance(second, ast.Assign):
            old, new = (
                [
                    c.func
                    for c in ast.walk(s)
                    if called(c) and re.fullmatch(r"self\.\w+", text(c.func))
                ]
                for s in (first, second)
            )
            if len(old) == len(new) == 1:
                yield new[0], text(old[0])


OPERATORS = [
    new_axis_on_wrong_side,
    one_new_axis_short,
    coefficient_rank_short,
    ellipsis_as_colon,
    batch_axis_not_skipped,
    index_drops_axis,
    index_keeps_axis,
    colon_on_wrong_side,
    slice_start_without_offset,
    plus_one_lost,
    true_division_for_size,
    halving_lost,
    fused_projection_too_narrow,
    sibling_size,
    chunk_split_confused,
    stack_for_cat,
    cat_for_stack,
    repeat_expand_confused,
    view_after_transpose,
    star_for_matmul,
    matmul_for_star,
    product_in_paper_order,
    dot_t_on_batch,
    attribute_lost,
    transpose_from_single_head,
    permutation_inverted,
    heads_viewed_first,
    shape_unpacked_out_of_order,
    results_unpacked_out_of_order,
    wrong_entry_of_shape,
    buffer_as_attribute,
    modules_in_plain_list,
    parameter_not_wrapped,
    like_replaced_by_shape,
    padding_left_out,
    kernel_does_not_fit_stride,
    signal_length_left_out,
    count_left_to_the_data,
    meshgrid_order,
    complex_left_complex,
    einsum_output_order,
    einsum_operand_letters,
    einops_output_order,
    einops_group_left_open,
    mask_not_boolean,
    python_logic_on_tensors,
    one_minus_boolean,
    math_for_torch,
    squashing_left_out,
    values_for_indices,
    random_range_too_wide,
    inclusive_range,
    flatten_from_wrong_axis,
    reduced_over_too_few_axes,
    made_without_unit_axis,
    table_made_transposed,
    own_arguments_out_of_order,
    result_not_assigned,
    steps_out_of_order,
    twin_line_not_updated,
]
