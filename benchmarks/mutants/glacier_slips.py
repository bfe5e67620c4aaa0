"""Slips of people who steer autograd themselves. Each yields a node, and its new text."""

from __future__ import annotations

import ast
import re

from slips import atom, called, changed, is_method, neighbours, rewritten, span

text = ast.unparse
MAKERS = ("zeros", "ones", "rand", "randn", "full", "tensor", "linspace", "zeros_like")
LOOP = ast.For | ast.While


def _option(node, name):
    return next((k for k in getattr(node, "keywords", ()) if k.arg == name), None)


def _without(node, name):
    return changed(node, keywords=[k for k in node.keywords if k.arg != name])


def _is_grad(node):
    return isinstance(node, ast.Call) and text(node.func).endswith("autograd.grad")


def _name(node):
    is_plain = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    return node.targets[0].id if is_plain else ""


def _does(node, method):
    return isinstance(node, ast.Expr) and called(node.value) == method


def _is_differentiated(node, scope):
    name = _name(node)
    return name and re.search(rf"\b{name}\.backward\(|autograd\.grad\({name}\b", text(scope))


def _is_leaf(node):
    return isinstance(node, ast.Call) and called(node) in MAKERS and _option(node, "requires_grad")


def _is_no_grad(node):
    return isinstance(node, ast.With) and called(node.items[0].context_expr) == "no_grad"


def _is_backward(scope):
    return getattr(scope, "name", "") == "backward"


def _lines(first, *parts):
    return ("\n" + " " * first.col_offset).join(parts)


def leaf_scaled(node, scope):
    """A leaf is scaled after it is made, so that it is a leaf no more."""
    if _is_leaf(node):
        yield node, f"{text(node)} * 0.1"


def leaf_converted_afterwards(node, scope):
    """The tensor is moved or cast after it was told to need a gradient."""
    if _is_leaf(node):
        if device := _option(node, "device"):
            yield node, f"{_without(node, 'device')}.to({text(device.value)})"
        elif _option(node, "dtype"):
            yield node, f"{_without(node, 'dtype')}.double()"


def flag_set_too_early(node, scope):
    """requires_grad_ comes before the clone, the move or the arithmetic."""
    pattern = r"(.+)(\.clone\(\)|\.to\(\w+\)|\.detach\(\))(\.requires_grad_\(\w*\))"
    yield from rewritten(node, ast.Call, pattern, r"\1\3\2")
    yield from rewritten(
        node, ast.Call, r"\((.+\)) \* ([\d.]+)\)(\.requires_grad_\(\))", r"\1\3 * \2"
    )


def flag_misspelt(node, scope):
    """require_grad is assigned, which sets an attribute that nothing reads."""
    yield from rewritten(
        node, ast.stmt, r"(\w+)\.requires_grad(?:_\((?:True)?\)| = True)", r"\1.require_grad = True"
    )


def flag_set_after_forward(node, scope):
    """The input is told to need a gradient only after the forward pass."""
    for first, second in neighbours(node):
        if re.fullmatch(r"\w+\.requires_grad(_\((True)?\)| = True)", text(first)):
            yield span(first, second), _lines(first, text(second), text(first))


def objective_rewrapped(node, scope):
    """The objective is wrapped in torch.tensor, which cuts the graph."""
    if _is_differentiated(node, scope) and len(text(node.value)) < 34:
        yield node.value, f"torch.tensor({text(node.value)})"


def data_taken(node, scope):
    """.data is taken of a result that is differentiated later."""
    if _name(node) and isinstance(node.value, ast.Call) and node.value.args:
        if isinstance(node.value.func, ast.Name) and "backward" in text(scope):
            if _is_differentiated(node, scope) or _name(node).startswith(
                ("pred", "logit", "guess")
            ):
                yield node.value, f"{text(node.value)}.data"


def term_as_number(node, scope):
    """A term of the objective is turned into a Python number."""
    if _does(node, "append") and "loss" in called(node.value.args[0]):
        yield node.value.args[0], f"{text(node.value.args[0])}.item()"
    if isinstance(node, ast.Return) and called(node.value) in ("mean", "logsumexp"):
        yield node.value, f"{text(node.value)}.item()"


def list_rewrapped(node, scope):
    """torch.tensor joins a list of tensors, in place of stack or cat."""
    yield from rewritten(node, ast.Call, r"torch\.(?:stack|cat)\((\w+)\)", r"torch.tensor(\1)")


def stack_for_cat(node, scope):
    """stack and cat are mixed up."""
    if called(node) in ("stack", "cat"):
        yield node.func, "torch.cat" if called(node) == "stack" else "torch.stack"


def grad_roles_swapped(node, scope):
    """autograd.grad gets the inputs before the outputs."""
    if _is_grad(node):
        yield node, changed(node, args=[node.args[1], node.args[0], *node.args[2:]])


def grad_of_a_copy(node, scope):
    """The gradient is asked with respect to a copy that the graph does not hold."""
    if _is_grad(node) and not text(node.args[1]).endswith(("s", "fast")):
        yield node.args[1], f"{atom(node.args[1])}.clone()"


def retain_for_create(node, scope):
    """retain_graph stands where create_graph is needed."""
    if _is_grad(node):
        yield from rewritten(node, ast.Call, r"(.+)create_graph(.+)", r"\1retain_graph\2")


def seed_of_wrong_shape(node, scope):
    """The vector of a vector-Jacobian product is a single one."""
    if called(node) == "ones_like":
        yield node, "torch.ones(1)"
        yield node, f"torch.ones(len({text(node.args[0])}))"


def tuple_of_one_kept(node, scope):
    """The comma that unpacks a tuple of one is missing."""
    if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Tuple):
        if len(target.elts) == 1:
            yield target, text(target.elts[0])


def no_grad_forgotten(node, scope):
    """A block is no longer under no_grad."""
    if _is_no_grad(node):
        if not any(hasattr(statement, "body") for statement in node.body):
            yield node, _lines(node, *map(text, node.body))


def inference_mode_for_no_grad(node, scope):
    """inference_mode makes tensors that autograd needs later."""
    if _is_no_grad(node) and isinstance(node.body[0], ast.Assign):
        yield node.items[0].context_expr, "torch.inference_mode()"


def helper_under_no_grad(node, scope):
    """A function that needs gradients is decorated with no_grad."""
    if isinstance(node, ast.FunctionDef) and not node.decorator_list and node.col_offset == 0:
        if re.search(r"autograd\.grad|backward\(|register_hook|rsample", text(node)):
            start = ast.Name(
                "def", lineno=node.lineno, end_lineno=node.lineno, col_offset=0, end_col_offset=3
            )
            yield start, "@torch.no_grad()\ndef"


def update_rebinds(node, scope):
    """A manual update makes a new tensor, where it should change the old one."""
    yield from rewritten(node, ast.AugAssign, r"(\w+) -= (.+)", r"\1 = \1 - \2")


def projection_on_leaf(node, scope):
    """A leaf is changed in place without .data."""
    yield from rewritten(node, ast.Attribute, r"(\w+)\.data", r"\1")


def decorator_forgotten(node, scope):
    """The no_grad decorator of an update is missing."""
    for decorator in getattr(node, "decorator_list", ()):
        if called(decorator) == "no_grad":
            start = ast.Name("@", lineno=decorator.lineno, end_lineno=node.lineno)
            start.col_offset = start.end_col_offset = node.col_offset
            yield start, ""


def step_before_backward(node, scope):
    """With several optimizers, one steps before the backward pass that needs its weights."""
    for first, second in neighbours(node):
        if _does(first, "backward") and _does(second, "step") and text(node).count(".step(") > 1:
            yield span(first, second), _lines(first, text(second), text(first))


def wrong_loss_backward(node, scope):
    """A pasted block still calls backward on the earlier loss."""
    if isinstance(node, LOOP):
        passes = [s.value.func.value for s in node.body if _does(s, "backward")]
        for later in passes[1:]:
            yield later, text(passes[0])


def part_backward_too(node, scope):
    """One term is backpropagated alone, and then the sum again."""
    for first, second in neighbours(node):
        if (
            _name(first)
            and _is_differentiated(second, scope)
            and isinstance(second.value, ast.BinOp)
        ):
            if re.search(rf"\b{_name(first)}\b", text(second.value)):
                yield first, _lines(first, text(first), f"{_name(first)}.backward()")


def detach_result_dropped(node, scope):
    """A state is detached or repackaged, and the result is thrown away."""
    yield from rewritten(
        node, ast.Assign, r"(\w+) = ((?:repackage|detach\w*)\(\1\)|\1\.detach\(\))", r"\2"
    )


def clone_for_detach(node, scope):
    """clone is trusted to cut the graph."""
    if is_method(node) and called(node) == "detach":
        yield node.func, f"{atom(node.func.value)}.clone"


def number_kept_as_tensor(node, scope):
    """A coefficient stays a tensor with a graph, and is shared by several losses."""
    if _name(node) and called(node.value) == "item":
        yield node.value, text(node.value.func.value)


def closure_called(node, scope):
    """A function is called where it should be handed over."""
    yield from rewritten(node, ast.Call, r"(\w+\.step)\((\w+)\)", r"\1(\2())")
    yield from rewritten(
        node, ast.Call, r"checkpoint\((\w+), (.+), (use_.+)\)", r"checkpoint(\1(\2), \3)"
    )
    yield from rewritten(node, ast.Call, r"(jacobian|hessian)\((\w+), (\w+)\)", r"\1(\2(\3), \3)")


def return_forgotten(node, scope):
    """A closure or a forward pass returns nothing."""
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Name):
        yield node, ""


def optimizer_given_bare(node, scope):
    """The optimizer gets a bare tensor or a module, not a list of parameters."""
    if isinstance(node, ast.Call) and "optim." in text(node.func) and node.args:
        yield from rewritten(node.args[0], ast.List, r"\[(\w+)\]", r"\1")
        yield from rewritten(node.args[0], ast.List, r"(.+)\*(.+)", r"\1\2")


def generator_used_up(node, scope):
    """A generator of parameters is kept where a list is needed twice."""
    yield from rewritten(node, ast.Call, r"list\((.+\.parameters\(\))\)", r"\1")
    if _name(node) and isinstance(node.value, ast.ListComp):
        yield node.value, f"({text(node.value)[1:-1]})"


def parameter_left_plain(node, scope):
    """A weight or buffer is a plain attribute, which .to() does not move."""
    yield from rewritten(node, ast.Call, r"nn\.Parameter\((torch\.full.+)\)", r"\1")
    yield from rewritten(node, ast.Call, r"nn\.ModuleList\((.+)\)", r"\1")


def backward_returns_too_few(node, scope):
    """A custom backward does not return one gradient for each input."""
    if _is_backward(scope) and isinstance(node, ast.Return):
        if isinstance(node.value, ast.Tuple):
            yield node.value, ", ".join(map(text, node.value.elts[:-1]))
        else:
            yield node.value, f"{text(node.value)}, None"


def results_out_of_order(node, scope):
    """The results of a function come back in another order."""
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Tuple):
        first, second, *rest = node.value.elts
        if not isinstance(second, ast.Call):
            yield node.value, ", ".join(map(text, [second, first, *rest]))


def saved_out_of_order(node, scope):
    """Tensors are saved for backward in another order, or not at all."""
    if _does(node, "save_for_backward"):
        if len(node.value.args) > 1:
            yield node.value, changed(node.value, args=node.value.args[::-1])
        else:
            yield node, ""


def function_instantiated(node, scope):
    """An autograd.Function is used like a module."""
    yield from rewritten(node, ast.Attribute, r"([A-Z]\w+)\.apply", r"\1()")


def transpose_forgotten(node, scope):
    """.T is missing from a matrix product."""
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield node, text(node.value)


def star_for_matmul(node, scope):
    """* stands for a matrix product."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
        yield node, changed(node, op=ast.Mult())


def solve_sides_swapped(node, scope):
    """A solver gets its matrix and right-hand side in the other library's order."""
    if "solve" in called(node):
        yield node, changed(node, args=node.args[::-1])


def positivity_forgotten(node, scope):
    """A scale is used raw, without exp or softplus."""
    if _name(node) and re.match("std|scale|sigma|noise|diag", _name(node)):
        yield from rewritten(node.value, ast.Call, r"(\w+)\.exp\(\)", r"\1")
        yield from rewritten(
            node.value, ast.Call, r"(?:F\.softplus|torch\.exp)\((\w+|[\w.]+\(\w+\))\)(.*)", r"\1\2"
        )


def logits_as_probabilities(node, scope):
    """Raw scores go where probabilities are expected."""
    yield from rewritten(node, ast.Call, r"(.*(?:Categorical|Bernoulli))\(logits=(.+)\)", r"\1(\2)")
    if _name(node):
        yield from rewritten(node.value, ast.Call, r"F\.softmax(.+)", r"F.log_softmax\1")
        yield from rewritten(node.value, ast.Call, r"torch\.sigmoid\((self.+)\)", r"\1")


def sample_count_bare(node, scope):
    """A sample shape is given as a bare number."""
    yield from rewritten(node, ast.Call, r"(\w+\.r?sample)\(\((\w+),\)\)", r"\1(\2)")


def event_dims_wrong(node, scope):
    """Independent is left out, or takes an axis too many."""
    yield from rewritten(node, ast.Call, r"\w*\.?Independent\((.+), 1\)", r"\1")
    yield from rewritten(node, ast.Call, r"(\w*\.?Independent\(.+), 1\)", r"\1, 2)")


def factor_as_covariance(node, scope):
    """A Cholesky factor is passed as the covariance, or a diagonal as a matrix."""
    yield from rewritten(node, ast.Call, r"(.+)scale_tril=(.+)", r"\1\2")
    yield from rewritten(node, ast.Call, r"torch\.eye\((\w+)\)", r"torch.ones(\1)")


def transform_option_wrong(node, scope):
    """A torch.func transform lacks in_dims, has_aux or argnums."""
    for name in ("in_dims", "has_aux", "argnums"):
        if _option(node, name):
            yield node, _without(node, name)


def reentrant_checkpoint(node, scope):
    """The reentrant checkpoint is used on inputs that need no gradient."""
    if option := _option(node, "use_reentrant"):
        yield option.value, "True"


def retain_grad_forgotten(node, scope):
    """The gradient of an intermediate is read without retain_grad."""
    if _does(node, "retain_grad"):
        yield node, ""


def backward_forgotten(node, scope):
    """A gradient is read when there is none: backward is missing."""
    for first, second in neighbours(node):
        if _does(first, "backward") and ".grad" in text(second):
            yield first, ""


def coefficients_not_broadcast(node, scope):
    """A per-sample coefficient has too few axes to broadcast."""
    yield from rewritten(node, ast.Call, r"(.+\((?:-1|[\w.()]+), 1), 1, 1(.*\))", r"\1\2")
    yield from rewritten(node, ast.Subscript, r"(\w+)\[:, None, :\]", r"\1[None]")


def batch_size_fixed(node, scope):
    """The nominal batch size is written out, and the last batch is smaller."""
    if isinstance(node, ast.For) and called(node.iter) == "split":
        for inner in ast.walk(node):
            yield from rewritten(inner, ast.Call, r"\w+\.size\(0\)", text(node.iter.args[0]))


def like_lost(node, scope):
    """A tensor is made from a shape, and so loses the device and dtype of its model."""
    yield from rewritten(
        node,
        ast.Call,
        r"torch\.(zeros|ones)_like\(([^,]+|\w+\[.+\])(, req.+)?\)",
        r"torch.\1(\2.shape\3)",
    )


def numpy_on_graph(node, scope):
    """A numpy function is applied to a tensor in the graph."""
    if isinstance(scope, ast.FunctionDef):
        yield from rewritten(
            node, ast.Call, r"torch\.(exp|sin|cos|sqrt|log|tanh)\((.+)\)", r"np.\1(\2)"
        )


def precision_mixed(node, scope):
    """Data or a model stays in the wrong precision."""
    yield from rewritten(node, ast.Call, r"torch\.from_numpy\((\w+)\)", r"torch.Tensor(\1)")
    yield from rewritten(node, ast.Call, r"([A-Z]\w+\(\))\.double\(\)", r"\1")


def integer_literal(node, scope):
    """A learnable value is written without its decimal point."""
    if called(node) in ("tensor", "full") and re.fullmatch(r"-?\d+\.0", text(node.args[-1])):
        if not _option(node, "dtype"):
            yield node.args[-1], text(node.args[-1])[:-2]


def reduction_switched_off(node, scope):
    """The loss is left per-sample, and then differentiated."""
    if called(node).endswith("Loss") and not node.args:
        yield node, f"{text(node.func)}(reduction='none')"
    if called(node) in ("mse_loss", "cross_entropy", "binary_cross_entropy"):
        yield node, f"{text(node)[:-1]}, reduction='none')"


def saved_output_overwritten(node, scope):
    """The output of exp, tanh or softmax is tidied up in place."""
    if _name(node) and called(node.value) in ("exp", "tanh", "softmax", "sigmoid", "sqrt"):
        yield node, _lines(node, text(node), f"{_name(node)} += 1e-8")


def wrong_network_frozen(node, scope):
    """Everything that the loss depends on is frozen."""
    if _name(node) and isinstance(node.value, ast.Call) and "optim." in text(node.value.func):
        if match := re.fullmatch(r"(\w+)\.parameters\(\)", text(node.value.args[0])):
            yield node, _lines(node, text(node), f"{match[1]}.requires_grad_(False)")


def time_and_state_swapped(node, scope):
    """A callback's signature has its two arguments in the other order."""
    if isinstance(node, ast.FunctionDef) and not node.decorator_list and node.name != "__init__":
        names = [a for a in node.args.args if a.arg != "self"]
        if len(names) == 2 and not node.args.defaults:
            both = ast.Name("", lineno=node.lineno, end_lineno=node.lineno)
            both.col_offset, both.end_col_offset = names[0].col_offset, names[1].end_col_offset
            yield both, f"{names[1].arg}, {names[0].arg}"


def property_or_method(node, scope):
    """A method is not called, or a property is."""
    if _name(node):
        yield from rewritten(node.value, ast.Call, r"(.+\.(?:r?sample|sign|exp|detach))\(\)", r"\1")
        yield from rewritten(
            node.value, ast.Attribute, r"(.+\.(?:mean|covariance_matrix))", r"\1()"
        )


OPERATORS = [
    leaf_scaled,
    leaf_converted_afterwards,
    flag_set_too_early,
    flag_misspelt,
    flag_set_after_forward,
    objective_rewrapped,
    data_taken,
    term_as_number,
    list_rewrapped,
    stack_for_cat,
    grad_roles_swapped,
    grad_of_a_copy,
    retain_for_create,
    seed_of_wrong_shape,
    tuple_of_one_kept,
    no_grad_forgotten,
    inference_mode_for_no_grad,
    helper_under_no_grad,
    update_rebinds,
    projection_on_leaf,
    decorator_forgotten,
    step_before_backward,
    wrong_loss_backward,
    part_backward_too,
    detach_result_dropped,
    clone_for_detach,
    number_kept_as_tensor,
    closure_called,
    return_forgotten,
    optimizer_given_bare,
    generator_used_up,
    parameter_left_plain,
    backward_returns_too_few,
    results_out_of_order,
    saved_out_of_order,
    function_instantiated,
    transpose_forgotten,
    star_for_matmul,
    solve_sides_swapped,
    positivity_forgotten,
    logits_as_probabilities,
    sample_count_bare,
    event_dims_wrong,
    factor_as_covariance,
    transform_option_wrong,
    reentrant_checkpoint,
    retain_grad_forgotten,
    backward_forgotten,
    coefficients_not_broadcast,
    batch_size_fixed,
    like_lost,
    numpy_on_graph,
    precision_mixed,
    integer_literal,
    reduction_switched_off,
    saved_output_overwritten,
    wrong_network_frozen,
    time_and_state_swapped,
    property_or_method,
]
