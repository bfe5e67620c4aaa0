"""Slips that people make with distributions, linear algebra and Fourier transforms, as edits."""

from __future__ import annotations

import ast

from slips import Edits, atom, called, changed, is_method, rewritten

FAMILIES = set("Normal MultivariateNormal MVN Categorical Bernoulli Dirichlet Poisson".split())
FILLED = {"zeros", "ones", "eye", "full", "randn", "linspace", "hann_window"}


def _operand(node: ast.AST) -> ast.AST:
    """The tensor that a call works on, be it a method or a function."""
    takes_it = node.args and ast.unparse(node.func).startswith(("torch.", "F.", "LA."))
    return node.args[0] if takes_it or not is_method(node) else node.func.value


def _unwrapped(node: ast.AST, *names: str) -> Edits:
    if called(node) in names and (node.args or is_method(node)):
        yield node, atom(_operand(node))


def _renamed(node: ast.AST, **names: str) -> Edits:
    if (name := called(node)) in names:
        yield node.func, ast.unparse(node.func).removesuffix(name) + names[name]


def _without(node: ast.AST, *options: str) -> Edits:
    if isinstance(node, ast.Call):
        yield node, changed(node, keywords=[k for k in node.keywords if k.arg not in options])


def _relabelled(node: ast.AST, old: str, new: str) -> Edits:
    if isinstance(node, ast.keyword) and node.arg == old:
        yield node, f"{new}={ast.unparse(node.value)}"


def _is_product(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult)


def _dropped(node: ast.AST, *names: str) -> Edits:
    """A sum without its last term, if that term calls one of these."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        if any(called(part) in names for part in ast.walk(node.right)):
            yield node, ast.unparse(node.left)


def scale_unconstrained(node: ast.AST, scope: ast.AST) -> Edits:
    """A raw parameter is used where its positive transform belongs."""
    yield from _unwrapped(node, "softplus")
    if called(node) == "exp" and isinstance(_operand(node), ast.Name | ast.Attribute):
        yield from _unwrapped(node, "exp")


def logits_given_as_probs(node: ast.AST, scope: ast.AST) -> Edits:
    """Logits are passed by position, where they count as probabilities."""
    if called(node) in FAMILIES and [k.arg for k in node.keywords] == ["logits"]:
        yield node, changed(node, args=[node.keywords[0].value], keywords=[])


def probabilities_not_normalised(node: ast.AST, scope: ast.AST) -> Edits:
    """Scores or log-probabilities are used as probabilities."""
    yield from _unwrapped(node, "softmax", "sigmoid")
    yield from _renamed(node, softmax="log_softmax")


def location_and_scale_swapped(node: ast.AST, scope: ast.AST) -> Edits:
    """A distribution gets its two parameters in the wrong order."""
    if called(node) in FAMILIES and len(node.args) == 2:
        yield node, changed(node, args=node.args[::-1])


def event_axis_not_declared(node: ast.AST, scope: ast.AST) -> Edits:
    """Independent coordinates are taken for one multivariate event."""
    if called(node) == "Independent":
        yield node, ast.unparse(node.args[0])
    if called(node) in ("MultivariateNormal", "MVN") and len(node.args) == 2:
        yield from rewritten(node.args[1], ast.Call, r"torch\.eye\((\w+)\)", r"torch.ones(\1)")


def log_prob_not_summed(node: ast.AST, scope: ast.AST) -> Edits:
    """A log-density is left per coordinate."""
    if called(node) == "sum" and is_method(node) and called(node.func.value) == "log_prob":
        yield node, ast.unparse(node.func.value)


def sample_shape_lost(node: ast.AST, scope: ast.AST) -> Edits:
    """One draw is taken where many were meant."""
    if called(node) in ("sample", "rsample") and node.args:
        yield node, changed(node, args=[])


def sample_shape_of_one(node: ast.AST, scope: ast.AST) -> Edits:
    """Asking for one draw adds a leading axis."""
    if called(node) in ("sample", "rsample") and not node.args:
        yield node, ast.unparse(node.func) + "((1,))"


def draw_keeps_graph(node: ast.AST, scope: ast.AST) -> Edits:
    """A reparameterised draw is used where a plain one was meant."""
    yield from _renamed(node, sample="rsample")


def covariance_given_as_factor(node: ast.AST, scope: ast.AST) -> Edits:
    """A covariance and its Cholesky factor are mixed up."""
    yield from _relabelled(node, "covariance_matrix", "scale_tril")
    yield from _relabelled(node, "scale_tril", "covariance_matrix")


def wrong_triangle(node: ast.AST, scope: ast.AST) -> Edits:
    """A factor is not made lower triangular."""
    yield from _renamed(node, tril="triu")
    yield from _unwrapped(node, "tril")


def jitter_forgotten(node: ast.AST, scope: ast.AST) -> Edits:
    """Nothing is added to the diagonal of a matrix that is nearly singular."""
    yield from _dropped(node, "eye", "diag", "diag_embed")


def diagonal_left_as_vector(node: ast.AST, scope: ast.AST) -> Edits:
    """A vector is not turned into a diagonal matrix, or a diagonal is not taken."""
    yield from _unwrapped(node, "diag", "diag_embed", "diagonal")


def diag_on_a_batch(node: ast.AST, scope: ast.AST) -> Edits:
    """The function for one matrix is used on a batch of them."""
    yield from _renamed(node, diag_embed="diag", bmm="mm")


def star_for_matrix_product(node: ast.AST, scope: ast.AST) -> Edits:
    """A matrix product is written with a star, as in MATLAB."""
    if _is_product(node):
        yield node, changed(node, op=ast.Mult())


def factors_in_wrong_order(node: ast.AST, scope: ast.AST) -> Edits:
    """Two matrices are multiplied the other way round."""
    if _is_product(node):
        yield node, changed(node, left=node.right, right=node.left)


def transpose_left_out(node: ast.AST, scope: ast.AST) -> Edits:
    """A transpose in a formula is not typed."""
    if isinstance(node, ast.Attribute) and node.attr in ("T", "mT", "mH"):
        yield node, atom(node.value)


def transpose_on_wrong_factor(node: ast.AST, scope: ast.AST) -> Edits:
    """An inner product of matrices becomes the outer one, or the reverse."""
    yield from rewritten(node, ast.BinOp, r"(\w+)\.(T|mT|mH) @ (\w+)", r"\1 @ \3.\2")
    yield from rewritten(node, ast.BinOp, r"(\w+) @ (\w+)\.(T|mT|mH)", r"\1.\3 @ \2")


def batch_transposed_whole(node: ast.AST, scope: ast.AST) -> Edits:
    """All the axes of a batch are reversed, and not only the last two."""
    yield from rewritten(node, ast.Call, r"(.+)\.transpose\((-1, -2|-2, -1|1, 2)\)", r"\1.T")
    yield from rewritten(node, ast.Attribute, r"(.+)\.mT", r"\1.T")


def solve_arguments_in_old_order(node: ast.AST, scope: ast.AST) -> Edits:
    """The matrix and the right-hand side are passed as another solver takes them."""
    if called(node) in ("solve", "lstsq", "cholesky_solve", "solve_triangular"):
        yield node, changed(node, args=node.args[::-1])


def full_decomposition(node: ast.AST, scope: ast.AST) -> Edits:
    """A decomposition returns square factors where the thin ones were expected."""
    yield from _without(node, "full_matrices")
    if called(node) == "qr" and not node.keywords:
        yield node, changed(node, keywords=[ast.keyword("mode", ast.Constant("complete"))])


def general_eigensolver(node: ast.AST, scope: ast.AST) -> Edits:
    """The general eigensolver, whose results are complex, is used on a symmetric matrix."""
    yield from _renamed(node, eigh="eig", eigvalsh="eigvals")


def rows_for_columns(node: ast.AST, scope: ast.AST) -> Edits:
    """Rows are taken where the vectors are columns, or the reverse."""
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        yield from rewritten(node, ast.Subscript, r"(.+)\[:, (?!None)([^,\]]+)\]", r"\1[\2]")
        yield from rewritten(node, ast.Subscript, r"(V\w*)\[(:[^,\]]+)\]", r"\1[:, \2]")


def result_field_not_taken(node: ast.AST, scope: ast.AST) -> Edits:
    """A named tuple of results is used as if it were the tensor."""
    if isinstance(node, ast.Attribute) and node.attr in ("solution", "indices", "values"):
        if isinstance(node.value, ast.Call):
            yield node, ast.unparse(node.value)


def results_unpacked_in_wrong_order(node: ast.AST, scope: ast.AST) -> Edits:
    """The first two results of a call are named the other way round."""
    if isinstance(node, ast.Assign) and isinstance(names := node.targets[0], ast.Tuple):
        if isinstance(node.value, ast.Call):
            first, second, *rest = map(ast.unparse, names.elts)
            yield names, ", ".join([second, first, *rest])


def sizes_unpacked_in_wrong_order(node: ast.AST, scope: ast.AST) -> Edits:
    """The number of rows is taken for the number of columns."""
    yield from rewritten(node, ast.Assign, r"(\w+), (\w+) = (\w+\.shape)", r"\2, \1 = \3")
    yield from rewritten(node, ast.Subscript, r"(\w+)\.shape\[-?1\]", r"\1.shape[0]")


def identity_of_wrong_size(node: ast.AST, scope: ast.AST) -> Edits:
    """An identity matrix gets another size that is used nearby."""
    if called(node) == "eye" and len(node.args) == 1:
        makers = [n for n in ast.walk(scope) if called(n) in ("eye", "arange") and n.args]
        sizes = {ast.unparse(n.args[0]) for n in makers}
        for size in sorted(sizes):
            yield node.args[0], size


def outer_product_as_elementwise(node: ast.AST, scope: ast.AST) -> Edits:
    """Two vectors are multiplied where their outer product was meant."""
    if called(node) == "outer" and len(node.args) == 2:
        yield node, " * ".join(map(atom, node.args))


def einsum_output_misspelt(node: ast.AST, scope: ast.AST) -> Edits:
    """The output of an einsum has its axes in another order, or loses one."""
    if called(node) == "einsum" and isinstance(node.args[0], ast.Constant):
        given, _, out = node.args[0].value.partition("->")
        if len(out) > 1:
            yield node.args[0], f'"{given}->{out[:-2]}{out[-1]}{out[-2]}"'
            yield node.args[0], f'"{given}->{out[:-1]}"'


def two_sided_spectrum(node: ast.AST, scope: ast.AST) -> Edits:
    """The full transform is used where the rest expects half a spectrum."""
    yield from _renamed(node, rfft="fft", rfft2="fft2", irfft="ifft")


def one_sided_spectrum(node: ast.AST, scope: ast.AST) -> Edits:
    """The real transform is used where the rest expects a whole spectrum."""
    yield from _renamed(node, fft="rfft", fft2="rfft2", ifft="irfft", ifft2="irfft2")


def frequencies_of_other_transform(node: ast.AST, scope: ast.AST) -> Edits:
    """The frequency axis belongs to the other kind of transform."""
    yield from _renamed(node, rfftfreq="fftfreq", fftfreq="rfftfreq")


def signal_length_not_given(node: ast.AST, scope: ast.AST) -> Edits:
    """A transform is left to choose its own length, hop or window."""
    if "fft" in called(node) or "stft" in called(node):
        for option in ("n", "length", "hop_length"):
            yield from _without(node, option)


def axis_given_as_length(node: ast.AST, scope: ast.AST) -> Edits:
    """An axis is passed by position, where it means a length or an order."""
    if called(node) in ("fft", "ifft", "rfft", "irfft", "norm") and len(node.args) == 1:
        for axis in (k for k in node.keywords if k.arg == "dim"):
            others = [k for k in node.keywords if k is not axis]
            yield node, changed(node, args=[*node.args, axis.value], keywords=others)


def bin_count_wrong(node: ast.AST, scope: ast.AST) -> Edits:
    """The number of frequency bins is miscounted."""
    yield from rewritten(node, ast.BinOp, r"(.+) // 2 \+ 1", r"\1 // 2")
    yield from rewritten(node, ast.BinOp, r"(.+) // 2 \+ 1", r"\1")


def spectrogram_as_real_pairs(node: ast.AST, scope: ast.AST) -> Edits:
    """A spectrogram is asked for in the old layout, with a last axis of two."""
    yield from rewritten(node, ast.keyword, "return_complex=True", "return_complex=False")


def magnitude_not_taken(node: ast.AST, scope: ast.AST) -> Edits:
    """Complex values go on where their magnitude or phase was meant."""
    yield from _unwrapped(node, "abs", "angle", "view_as_real")


def real_part_not_taken(node: ast.AST, scope: ast.AST) -> Edits:
    """A result that is real in theory stays complex."""
    if isinstance(node, ast.Attribute) and node.attr == "real":
        yield node, atom(node.value)


def complex_made_real(node: ast.AST, scope: ast.AST) -> Edits:
    """A tensor that must be complex is made with a real type."""
    yield from rewritten(node, ast.Attribute, r"torch\.(cfloat|complex64)", "torch.float32")
    if called(node) == "polar":
        yield node, " * ".join(map(atom, node.args))


def precision_mixed(node: ast.AST, scope: ast.AST) -> Edits:
    """One tensor is given another precision than the rest."""
    yield from rewritten(node, ast.Attribute, r"torch\.float32", "torch.float64")
    yield from rewritten(node, ast.Attribute, r"torch\.float64", "torch.float32")
    yield from rewritten(node, ast.Attribute, r"torch\.(cfloat|complex64)", "torch.complex128")


def buffer_as_plain_attribute(node: ast.AST, scope: ast.AST) -> Edits:
    """A constant of a module is not registered, so it stays on the CPU."""
    yield from rewritten(node, ast.Call, r"self\.register_buffer\('(\w+)', (.+)\)", r"self.\1 = \2")


def cat_for_stack(node: ast.AST, scope: ast.AST) -> Edits:
    """Tensors are joined along an old axis where a new one was meant."""
    yield from _renamed(node, stack="cat")


def chunk_count_as_size(node: ast.AST, scope: ast.AST) -> Edits:
    """The size of a piece and the number of pieces are mixed up."""
    yield from _renamed(node, chunk="split")
    if called(node) == "unfold" and len(node.args) == 3:
        yield node, changed(node, args=[node.args[0], node.args[2], node.args[1]])


def parameter_scaled_after_creation(node: ast.AST, scope: ast.AST) -> Edits:
    """A tensor to be optimised is scaled after it is made, and is no longer a leaf."""
    if called(node) in FILLED and any(k.arg == "requires_grad" for k in node.keywords):
        yield node, f"0.1 * {ast.unparse(node)}"


def gradients_left_on(node: ast.AST, scope: ast.AST) -> Edits:
    """A block that only reads the model records gradients."""
    yield from _renamed(node, no_grad="enable_grad")


def numpy_function_on_tensor(node: ast.AST, scope: ast.AST) -> Edits:
    """A NumPy function is left in code that was ported to tensors."""
    names = r"exp|log|log1p|sqrt|sin|cov|eye|linalg\.(?:inv|pinv|cholesky|solve|det)"
    if isinstance(node, ast.Call):
        yield from rewritten(node.func, ast.Attribute, rf"torch\.({names})", r"np.\1")


def broadcast_axis_on_wrong_side(node: ast.AST, scope: ast.AST) -> Edits:
    """A new axis for broadcasting goes in front instead of behind."""
    yield from rewritten(node, ast.Subscript, r"(.+)\[:, None(, :)?\]", r"\1[None]")


def reduced_over_everything(node: ast.AST, scope: ast.AST) -> Edits:
    """A sum or mean over one axis is taken over all of them."""
    if called(node) in ("sum", "mean") and is_method(node) and (node.args or node.keywords):
        yield node, changed(node, args=[], keywords=[])


OPERATORS = [
    scale_unconstrained,
    logits_given_as_probs,
    probabilities_not_normalised,
    location_and_scale_swapped,
    event_axis_not_declared,
    log_prob_not_summed,
    sample_shape_lost,
    sample_shape_of_one,
    draw_keeps_graph,
    covariance_given_as_factor,
    wrong_triangle,
    jitter_forgotten,
    diagonal_left_as_vector,
    diag_on_a_batch,
    star_for_matrix_product,
    factors_in_wrong_order,
    transpose_left_out,
    transpose_on_wrong_factor,
    batch_transposed_whole,
    solve_arguments_in_old_order,
    full_decomposition,
    general_eigensolver,
    rows_for_columns,
    result_field_not_taken,
    results_unpacked_in_wrong_order,
    sizes_unpacked_in_wrong_order,
    identity_of_wrong_size,
    outer_product_as_elementwise,
    einsum_output_misspelt,
    two_sided_spectrum,
    one_sided_spectrum,
    frequencies_of_other_transform,
    signal_length_not_given,
    axis_given_as_length,
    bin_count_wrong,
    spectrogram_as_real_pairs,
    magnitude_not_taken,
    real_part_not_taken,
    complex_made_real,
    precision_mixed,
    buffer_as_plain_attribute,
    cat_for_stack,
    chunk_count_as_size,
    parameter_scaled_after_creation,
    gradients_left_on,
    numpy_function_on_tensor,
    broadcast_axis_on_wrong_side,
    reduced_over_everything,
]
