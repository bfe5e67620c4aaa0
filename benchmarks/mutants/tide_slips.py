"""Slips in probabilistic and numerical code. Each yields a node to replace, and its new text."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator

Edits = Iterator[tuple[ast.AST, str]]
Operator = Callable[[ast.AST, ast.AST], Edits]

AXIS = r"(?:dim=)?"
REDUCE = "sum|mean|std|var|norm|argmax|argmin|logsumexp"


def called(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def parses(text: str) -> bool:
    try:
        ast.parse(text)
    except SyntaxError:
        return False
    return True


def slip(name: str, kind: type, *rules: tuple[str, str]) -> Operator:
    """A slip that rewrites nodes of one kind whose whole text matches a pattern."""

    def operator(node: ast.AST, scope: ast.AST) -> Edits:
        if not isinstance(node, kind) or isinstance(getattr(node, "ctx", None), ast.Store):
            return
        for pattern, new in rules:
            match = re.fullmatch(pattern, ast.unparse(node))
            if match and parses(match.expand(new)):
                yield node, match.expand(new)

    operator.__name__ = name
    return operator


def call(name: str, *rules: tuple[str, str]) -> Operator:
    return slip(name, ast.Call, *rules)


def swapped(name: str, functions: str) -> Operator:
    def operator(node: ast.AST, scope: ast.AST) -> Edits:
        if re.fullmatch(functions, called(node)) and len(node.args) >= 2:
            first, second, *rest = node.args
            yield node, ast.unparse(ast.Call(node.func, [second, first, *rest], node.keywords))

    operator.__name__ = name
    return operator


def left_out(name: str, functions: str, options: str) -> Operator:
    def operator(node: ast.AST, scope: ast.AST) -> Edits:
        if isinstance(node, ast.Call) and re.fullmatch(functions, called(node)):
            kept = [k for k in node.keywords if not re.fullmatch(options, ast.unparse(k))]
            if len(kept) < len(node.keywords):
                yield node, ast.unparse(ast.Call(node.func, node.args, kept))

    operator.__name__ = name
    return operator


def star_for_matmul(node: ast.AST, scope: ast.AST) -> Edits:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
        yield node, ast.unparse(ast.BinOp(node.left, ast.Mult(), node.right))


def factors_commuted(node: ast.AST, scope: ast.AST) -> Edits:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
        if not isinstance(node.left, ast.BinOp):
            yield node, ast.unparse(ast.BinOp(node.right, node.op, node.left))


def update_in_place(node: ast.AST, scope: ast.AST) -> Edits:
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.BinOp):
        target, value = node.targets[0], node.value
        if ast.unparse(target) == ast.unparse(value.left):
            yield node, ast.unparse(ast.AugAssign(target, value.op, value.right))


def results_in_other_order(node: ast.AST, scope: ast.AST) -> Edits:
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
        if isinstance(target := node.targets[0], ast.Tuple) and len(target.elts) in (2, 3):
            *rest, first, second = map(ast.unparse, target.elts)
            yield target, ", ".join([*rest, second, first])


OPERATORS = [
    star_for_matmul,
    factors_commuted,
    update_in_place,
    results_in_other_order,
    swapped("solver_arguments_swapped", r"(cholesky_)?solve(_triangular)?|lstsq"),
    swapped("pair_in_other_order", r"kernel|cdist|outer|Normal|MultivariateNormal|meshgrid"),
    left_out("constant_left_on_cpu", r"eye|zeros|arange|randn?|full|tensor|r?fftfreq", "device=.*"),
    left_out("default_precision", r"tensor|eye|linspace|ones", r"dtype=.*(float\d+|dtype)"),
    left_out("real_buffer_for_spectrum", r"zeros|rand", r"dtype=torch.cfloat"),
    left_out("kept_axis_dropped", r"\w+", "keepdim=True"),
    left_out("inverse_length_not_given", r"irfft2?|istft", r"(n|s|length)=.*"),
    left_out(
        "default_not_what_was_meant", r"svd|stft|istft|diagonal|conv2d", r"(full_m|hop|dim\d|pad).*"
    ),
    call(
        "scale_not_made_positive",
        (r"(?:F.softplus|torch.exp)\((.*(?:raw|rho|sigma|beta).*)\)", r"\1"),
        (r"(.*log_(?:std|noise|amp))\.exp\(\)", r"\1"),
    ),
    call(
        "logits_taken_for_probabilities",
        (r"(?:F|torch)\.softmax\((.+), dim=-?\d\)", r"\1"),
        (r"(.*Bernoulli)\(logits=(.+)\)", r"\1(\2)"),
        (r"F\.softmax(\(.+\))", r"F.log_softmax\1"),
    ),
    call(
        "event_axis_not_summed",
        (rf"(.*log_prob\(.*\))\.sum\({AXIS}-?\d\)", r"\1"),
        (r"(?:td\.)?Independent\((.+), 1\)", r"\1"),
    ),
    call("sample_count_not_a_shape", (r"(.+\.r?sample)\(\((\w+),\)\)", r"\1(\2)")),
    call(
        "loss_not_reduced",
        (
            r"(.*(?:log_prob|kl_div|energy|returns|logsumexp|model|entropy|minimum).*)\.(?:mean|sum)\(\)",
            r"\1",
        ),
    ),
    call("graph_kept_across_steps", (r"(.+)\.detach\(\)", r"\1"), (r".*log_probs\.clear\(\)", "")),
    call(
        "gradient_not_asked_for",
        (r"(.+)\.requires_grad_\(True\)", r"\1"),
        (r"(torch.tensor\(.+), requires_grad=True\)", r"\1)"),
    ),
    call("cast_forgotten", (r"(.+)\.(?:float|double|long)\(\)", r"\1")),
    call("list_rewrapped_as_tensor", (r"torch\.(?:stack|cat)\((\w+)\)", r"torch.tensor(\1)")),
    call("cat_for_stack", (r"torch\.stack(\(.+\))", r"torch.cat\1")),
    call("stack_for_cat", (r"torch\.cat(\(.+\))", r"torch.stack\1")),
    call("columns_stacked_as_rows", (r"(torch\.(?:stack|cat)\(.+), dim=-?1\)", r"\1)")),
    call(
        "reduced_over_other_axis",
        (rf"(.+)\.({REDUCE})\(({AXIS})-?1(, keepdim=True)?\)", r"\1.\2(\g<3>0\4)"),
        (rf"(.+)\.({REDUCE})\(({AXIS})0\)", r"\1.\2(\g<3>1)"),
    ),
    call("reduced_over_everything", (rf"(.+)\.({REDUCE})\({AXIS}-?\d\)", r"\1.\2()")),
    call(
        "broadcast_axis_forgotten",
        (r"(.+)\.unsqueeze\(-?\d\)", r"\1"),
        (r"(.+)\.view\(-1, 1, 1\)", r"\1"),
    ),
    call(
        "broadcast_axis_misplaced",
        (r"(.+)\.unsqueeze\(-?1\)", r"\1.unsqueeze(0)"),
        (r"(.+)\.unsqueeze\(0\)", r"\1.unsqueeze(1)"),
    ),
    call("column_not_squeezed", (r"(.+)\.squeeze\(-?1\)", r"\1")),
    call(
        "two_sided_transform",
        (r"torch\.fft\.rfft(2|freq)?(\(.+\))", r"torch.fft.fft\1\2"),
        (r"torch\.fft\.irfft(2?)(\(.+\))", r"torch.fft.ifft\1\2"),
    ),
    call("magnitude_not_taken", (r"(spec|w_hat)\.abs\(\)", r"\1")),
    call(
        "stft_as_real_pairs",
        (r"(torch\.stft\(.+), return_complex=True\)", r"\1, return_complex=False)"),
    ),
    call(
        "window_of_other_length",
        (r"torch\.hann_window\(n_fft\)", "torch.hann_window(hop)"),
        (r"torch\.hann_window\(N_FFT\)", "torch.hann_window(HOP)"),
    ),
    call("general_eigensolver", (r"(.+)\.eig(vals)?h(\(.+\))", r"\1.eig\2\3")),
    call(
        "old_svd_returns_v", (r"torch\.linalg\.svd\((.+), full_matrices=False\)", r"torch.svd(\1)")
    ),
    call("ones_for_identity", (r"torch\.eye(\(.+\))", r"torch.ones\1")),
    call(
        "diag_forgotten_or_confused",
        (r"torch\.diag(?:onal)?\((\w+)\)", r"\1"),
        (r"torch\.diagonal\((\w+), dim1.*\)", r"torch.diag(\1)"),
    ),
    call(
        "product_for_outer",
        (r"torch\.outer\((\w+), (\w+)\)", r"(\1 @ \2)"),
        (r"torch\.outer\((\w+), (\w+)\)", r"(\1 * \2)"),
    ),
    call("max_with_indices", (r"(.+)\.arg(max|min)(\(dim=\d\))", r"\1.\2\3")),
    call("numpy_function_on_graph", (r"torch\.(sin|cos|exp|log|sqrt)(\(.+\))", r"np.\1\2")),
    call("math_function_on_tensor", (r"torch\.(cos|exp|log|sqrt|sin)(\(.+\))", r"math.\1\2")),
    call(
        "array_never_converted",
        (r"torch\.(?:from_numpy|as_tensor)\((\w+)\)", r"\1"),
        (r"torch\.tensor\((\w+), dtype=torch\.float32\)", r"\1"),
    ),
    call(
        "plain_attribute_for_buffer",
        (r"self\.register_buffer\('(\w+)', (.+)\)", r"self.\1 = \2"),
        (r"nn\.ModuleList\((.+)\)", r"\1"),
    ),
    call("not_moved", (r"(.+)\.to\((?:device|DEVICE|dev)\)", r"\1"), (r"(.+)\.cpu\(\)", r"\1")),
    call(
        "einsum_letters_mixed",
        (r"(torch\.einsum\('\w+,)(\w)(\w)(\w)(->.+\))", r"\1\4\3\2\5"),
        (r"(torch\.einsum\('ijk,)j(->.+\))", r"\1k\2"),
        (r"(torch\.einsum\('n,ni,)nj(->.+\))", r"\1jn\2"),
    ),
    call(
        "integer_literals",
        (
            r"torch\.tensor\(\[\[1\.0, 0\.0, 0\.0, 0\.0\].*\)",
            "torch.tensor([[1, 0, 0, 0], [0, 1, 0, 0]])",
        ),
        (r"(torch\.(?:full|tensor)\(.*-?\d)\.0\)", r"\1)"),
        (r"torch\.(full|tensor)\((.*\d)\.0((?:, requires_grad=True)?)\)", r"torch.\1(\2\3)"),
    ),
    call(
        "axes_not_exchanged",
        (r"(.+)\.(?:t\(\)|transpose\(1, 2\)|permute\(0, 2, 1\))", r"\1"),
        (r"(torch\.meshgrid\(.+), indexing='ij'\)", r'\1, indexing="xy")'),
    ),
    slip("transpose_forgotten", ast.Attribute, (r"(.+)\.T", r"\1")),
    slip(
        "field_of_result_not_taken",
        ast.Attribute,
        (r"(.+\))\.(?:solution|values|logabsdet)", r"\1"),
    ),
    slip(
        "wrong_length_of_shape",
        ast.Subscript,
        (r"(.+)\.shape\[1\]", r"\1.shape[0]"),
        (r"(.+)\.shape\[0\]", r"\1.shape[1]"),
    ),
    slip(
        "rows_for_columns",
        ast.Subscript,
        (r"(\w+)\[:, ([^,]*(?<!None))\]", r"\1[\2]"),
        (r"(Vh)\[(:.+)\]", r"\1[:, \2]"),
    ),
    slip(
        "new_axis_forgotten",
        ast.Subscript,
        (r"(.+)\[:, None\]", r"\1"),
        (r"(.+)\[None, None\]", r"\1"),
        (r"(.+\[:?-?\d:?), None\]", r"\1]"),
    ),
    slip("grad_tuple_not_indexed", ast.Subscript, (r"(torch\.autograd\.grad\(.+\))\[0\]", r"\1")),
    slip(
        "off_by_one",
        ast.BinOp,
        (r"(\w+ // 2) \+ 1", r"\1"),
        (r"(int\(.+\)|DEGREE) \+ 1", r"\1"),
        (r"(N_MELS) \+ 2", r"\1"),
    ),
    slip("python_and_on_masks", ast.BinOp, (r"(\(.+\)) & (\(.+\))", r"\1 and \2")),
    slip(
        "layer_width_not_multiplied",
        ast.BinOp,
        (r"2 \* (LATENT|N_MFCC)", r"\1"),
        (r"(n_gaussians) \* n_out", r"\1"),
    ),
]
