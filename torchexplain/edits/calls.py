"""Edits of what is called or computed: a call added or dropped, or another operator."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from dataclasses import replace
from os import PathLike
from types import BuiltinFunctionType, FunctionType, MethodType

import torch
from torch.utils.data import DataLoader, Dataset

from ..inspection.evaluate import UNKNOWN
from ..source import changes, syntax
from ..source.imports import spelled
from ..source.sites import Site, quoted
from ..trace.gating import is_users_callable, may_call
from .exchanges import COMMON, WITH_EFFECTS
from .spot import Candidate, Spot
from .values import has_shape, package_of, role_of

WRAPPED = list | tuple, Dataset, Mapping, torch.nn.Module, range, zip
LEAVE_TORCH = "item", "tolist", "numpy"
WANTS_A_TENSOR = r"(expected|must be) (a )?Tensor"
REARRANGING = """
    double half int bool byte astype type type_as contiguous ravel expand_dims swapaxes movedim
    array asarray as_tensor unbind unflatten view_as expand_as diag
""".split()
OPERATORS: dict[type, tuple[str, dict[str, float]]] = {
    ast.Mult: ("*", {"@": 1.6, "+": 2.2, "**": 2.3, "//": 2.4}),
    ast.MatMult: ("@", {"*": 1.6}),
    ast.Div: ("/", {"//": 1.0}),
    ast.FloorDiv: ("//", {"/": 1.8, "%": 2.1, "*": 2.2}),
    ast.Add: ("+", {"*": 2.2, "-": 2.2}),
    ast.Sub: ("-", {"+": 2.2}),
    ast.Mod: ("%", {"//": 1.5}),
    ast.BitXor: ("^", {"**": 1.0}),
}


def candidates(spot: Spot) -> Iterator[Candidate]:
    for site in spot.expressions:
        yield from _uncalled(spot, site)
        yield from _left_out(spot, site)
        yield from _other_operators(spot, site)
        for kind in (_joined, _chained, _number_taken):
            yield from kind(spot, site)
    for call in spot.find(ast.Call):
        yield from _called_early(spot, call)
        yield from _other_container(spot, call)
        yield from _bounded(spot, call)
        yield from _left_to_infer(spot, call)


def _uncalled(spot: Spot, site: Site) -> Iterator[Candidate]:
    value = spot.value(site.node)
    if type(value) is type and value in (int, float, str, bool):
        return  # it names a type
    if isinstance(value, MethodType | BuiltinFunctionType | type) and not syntax.is_called(site):
        if isinstance(site.node, ast.Name | ast.Attribute) and may_call(value):
            # A variable that holds a method is better mended where it was given that.
            cost = 0.8 + 0.5 * (type(site.node) is ast.Name and not isinstance(value, type))
            found = spot.replacing(site, f"{site.code}()", cost, f"{site.quoted} is never called")
            yield replace(found, rebinds=isinstance(site.parent, ast.Expr))  # it was for its effect
        if isinstance(site.parent, ast.Subscript) and site.parent.value is site.node:
            whole = site.at(site.parent)
            code = f"{site.code}({site.at(site.parent.slice).code})"
            yield spot.replacing(whole, code, 0.8, f"{site.quoted} is indexed, and not called")
    elif isinstance(value, type) and issubclass(value, torch.nn.Module) and site.parent.args:  # type: ignore[union-attr]
        if role_of(spot.value(site.parent.args[0])) in (torch.Tensor, UNKNOWN):  # type: ignore[union-attr]
            mistake = f"{site.quoted} is a class, and is given tensors before it is built"
            yield spot.replacing(site, f"{site.code}()", 1.0, mistake)
    elif isinstance(value, type) and issubclass(value, torch.autograd.Function):
        call = site.at(site.parent or site.node)
        mistake = f"{site.quoted} is built like a layer, and must be called through `apply`"
        yield spot.replacing(site if call.node.args else call, f"{site.code}.apply", 0.6, mistake)
    elif syntax.is_called(site) and value is not UNKNOWN and not callable(value):
        call = site.at(site.parent or site.node)
        index = ", ".join(call.at(each).code for each in call.node.args)
        code = f"{site.code}[{index}]" if index else site.code
        mistake = f"{site.quoted} is called, and is no function"
        yield spot.replacing(call, code, 0.8, mistake)
        if len(call.node.args) == 1 and isinstance(call.node.args[0], ast.BinOp):
            yield spot.replacing(call, f"{site.code} * ({index})", 1.0, mistake)


def _called_early(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A function's result is handed over, where the function itself is wanted."""
    function = call.at(call.node.func)
    is_argument = isinstance(call.parent, ast.Call | ast.keyword) and not syntax.is_called(call)
    if is_argument and is_users_callable(spot.value(function.node)) and spot.conflict.is_about_kind:
        mistake = f"{function.quoted} is called here, where it should be handed over"
        if spot.takes_any_type(spot.around(call)):
            # Its arguments may stand beside it, for the function that is to call it.
            beside = {each.code for each in syntax.operands(spot.around(call))}
            is_bare = all(call.at(n).code in beside for n in (*call.node.args, *call.node.keywords))
            code = function.code if is_bare else f"lambda: {call.code}"
            edit, cost = changes.replace(call, code), 0.9 + 0.7 * (code != function.code)
            yield Candidate(call, [edit], cost, f"write {quoted(code)} for {call.quoted}", mistake)


def _other_container(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A `ModuleList` takes its layers as one list, and only a `Sequential` can run them."""
    if spot.value(call.node.func) is torch.nn.ModuleList and len(call.node.args) == 1:
        layers = call.at(call.node.args[0])
        is_listed = isinstance(layers.node, ast.List)
        given = layers.code[1:-1] if is_listed else f"*{changes.atom(layers)}"
        edits = [changes.rename(call, "Sequential"), changes.replace(layers, given)]
        mistake = f"{call.quoted} only holds layers, and cannot run them"
        is_named = spot.conflict.says("ModuleList")
        title, cost = "use `Sequential` for `ModuleList`", 0.7 if is_named else 1.2
        yield Candidate(call, edits, cost, title, mistake, is_backed=is_named)


def _left_to_infer(spot: Spot, call: Site) -> Iterator[Candidate]:
    """`view` works out a size that is given as -1. Of the layers, only the lazy ones can."""
    name, size = syntax.called(call.node), syntax.argument(call, 0)
    if size and size.code in ("-1", "None") and hasattr(torch.nn, f"Lazy{name}"):
        edits = [changes.rename(call, f"Lazy{name}"), changes.without_argument(call, size.node)]
        mistake = f"{call.quoted} is given {size.quoted}, and cannot work out that size itself"
        if isinstance(call.node.func, ast.Attribute):
            yield Candidate(call, edits, 1.9, f"use `Lazy{name}`", mistake, may_dodge=True)


def _bounded(spot: Spot, call: Site) -> Iterator[Candidate]:
    """`max(x, 0)` bounds a number. For a tensor, that 0 is an axis or is refused."""
    bound = {"max": "min", "min": "max"}.get(syntax.called(call.node).removesuffix("imum"))
    given = [*map(call.at, call.node.args)]
    tensors = [each for each in given if torch.is_tensor(spot.value(each.node))]
    numbers = [each for each in given if type(spot.value(each.node)) in (int, float)]
    outer = call.parent
    is_taken_apart = isinstance(outer, ast.Subscript | ast.Attribute)
    is_taken_apart = is_taken_apart and spot.value(outer or call.node) is not UNKNOWN
    if bound and len(tensors) == len(numbers) == 1 and not (call.node.keywords or is_taken_apart):
        code = f"{changes.atom(tensors[0])}.clamp({bound}={numbers[0].code})"
        mistake = f"{call.quoted} does not compare each element with {numbers[0].quoted}"
        # A pair of values and indices is far more often wanted along any other axis.
        is_an_axis = spot.value(call.node) is not UNKNOWN
        cost = 1.0 if not is_an_axis else 1.35 if numbers[0].code == "0" else 2.4
        yield spot.replacing(call, code, cost, mistake)


def _left_out(spot: Spot, site: Site) -> Iterator[Candidate]:
    """A step too many: the expression gives way to the value that it works on."""
    node, cost = site.node, 1.7
    inner: list[ast.AST] = []
    if isinstance(node, ast.Call):
        if spot.value(node.func) is UNKNOWN and spot.suspect.distance == 0:
            return  # a misnamed step was still meant to be taken
        is_big_work = len([*node.args, *node.keywords]) > 1 and spot.suspect.distance > 0
        is_big_work &= spot.suspect.has_failed and isinstance(spot.value(node.func), FunctionType)
        if is_big_work or (spot.value(node) is UNKNOWN and _is_a_librarys(spot.value(node.func))):
            return  # its work is not mended by leaving it undone
        is_layer = isinstance(spot.value(node.func), torch.nn.Module)
        inner, cost = [getattr(node.func, "value", node.func), *node.args[:1]], 1.7 + 1.3 * is_layer
        if any(ast.dump(getattr(n, "func", n)) == ast.dump(node.func) for n in node.args[:1]):
            inner, cost = [node.args[0]], 1.2  # it is applied twice
        elif syntax.called(node) in LEAVE_TORCH and spot.conflict.says(WANTS_A_TENSOR):
            cost = 1.2
    elif isinstance(node, ast.Subscript | ast.Attribute) and not syntax.is_called(site):
        has_run_out = spot.value(node) is UNKNOWN and spot.conflict.says("out of bounds")
        if has_run_out and syntax.loads(getattr(node, "slice", ast.Pass())):
            return  # an item was meant to be taken, and it is the data that is too short
        inner, cost = [node.value], 1.7 if type(node.value) is ast.Call or _is_a_view(node) else 1.9
        cost -= 0.35 * _is_taken_for_a_tuple(spot, site)
    elif isinstance(node, ast.List | ast.Tuple) and len(node.elts) == 1:
        inner, cost = [*node.elts], 1.7 if isinstance(node, ast.List) else 0.9
    elif isinstance(node, ast.BinOp):
        inner, cost = [node.left, node.right], 3.2
        # A skip connection around layers that change the shape.
        if spot.value(node) is UNKNOWN and isinstance(node.op, ast.Add):
            for skip, branch in (inner, inner[::-1]):
                if isinstance(skip, ast.Name) and skip.id in syntax.loads(branch):
                    # Along a map's length or width, a stride or a padding is the likelier fault.
                    old, new = (getattr(spot.value(n), "shape", ()) for n in (skip, branch))
                    is_a_map = len(old) == len(new) > 2 and old[:2] == new[:2] and _convolves(spot)
                    inner, cost = [branch], 2.7 if is_a_map else 1.6
    # A step that raised was meant to be taken, unless the axis that it removes is not there.
    has_raised = spot.value(node) is UNKNOWN and isinstance(node, ast.Call)
    is_needless = syntax.called(node) in ("argmax", "squeeze")
    is_needless &= spot.conflict.says("Dimension out of range")
    is_last = isinstance(site.parent, ast.Expr) or (has_raised and not is_needless and cost > 1.2)
    for kept in map(site.at, inner):
        value = spot.value(kept.node)
        is_data = has_shape(value) or isinstance(node, ast.List | ast.Tuple | ast.Subscript)
        is_wrapped = isinstance(node, ast.Call) and len([*node.args, *node.keywords]) == 1
        is_data |= is_wrapped and role_of(value) in WRAPPED and syntax.called(node) != "DataLoader"
        if isinstance(value, DataLoader) and spot.value(node) is value.dataset:
            is_data, cost = True, 1.0 if spot.conflict.is_about_layout else cost
        if is_data and type(kept.node) is not ast.Starred and type(site.parent) is not ast.Expr:
            step = quoted(site.code.replace(kept.code, "" if _leads(kept, site) else "...", 1))
            mistake = f"{step} is applied to {kept.quoted}, which is needed as it is"
            if is_boxed := isinstance(node, ast.List | ast.Tuple):
                box = type(node).__name__.lower()
                step, mistake = f"the {box}", f"{kept.quoted} is put in a {box}, and is needed bare"
            # A step that brings in other data was written for a purpose.
            others = (each for each in getattr(node, "args", ()) if each is not kept.node)
            loses = any(has_shape(spot.value(each)) for each in others)
            loses |= getattr(node, "attr", "") == "grad" or _is_looked_up(spot, site)
            # `x = x` is a deleted line, and that more often makes up for another that is missing.
            is_all = [site.at(n).code for n in getattr(site.parent, "targets", ())] == [kept.code]
            loses |= (
                is_all and len([*getattr(node, "args", ()), *getattr(node, "keywords", ())]) > 1
            )
            found = spot.replacing(site, kept.code, cost + 1.0 * is_last + 0.2 * loses, mistake)
            is_backed = spot.suspect.has_failed and has_shape(value) and cost < 2 and not loses
            title = f"drop {step}"
            yield replace(found, title=title, is_backed=is_boxed or is_backed, may_dodge=loses)


def _is_looked_up(spot: Spot, call: Site) -> bool:
    """Nobody calls a rare function that computes out of habit, or by a slip of the pen."""
    function = spot.value(getattr(call.node, "func", call.node))
    is_plain = isinstance(call.node, ast.Call) and package_of(function) in ("torch", "numpy")
    is_plain &= not isinstance(function, torch.nn.Module)
    name = syntax.called(call.node)
    return is_plain and name.islower() and name not in (*COMMON, *WITH_EFFECTS, *REARRANGING)


def _is_taken_for_a_tuple(spot: Spot, site: Site) -> bool:
    """`model(x)[0]` unwraps the results of many models, but takes one sample of a batch."""
    call = site.node.value
    is_first = isinstance(site.node, ast.Subscript) and site.at(site.node.slice).code == "0"
    if not (is_first and isinstance(call, ast.Call) and torch.is_tensor(spot.value(call))):
        return False
    return role_of(spot.value(call.func)) is torch.nn.Module and spot.value(call).shape[:1] > (1,)


def _convolves(spot: Spot) -> bool:
    return bool(spot.sources.calls("Conv1d", "Conv2d"))


def _is_a_librarys(function: object) -> bool:
    """Whether it is neither the user's own, nor a step of torch, NumPy or Python."""
    is_plain = package_of(function) in ("torch", "numpy", "builtins")
    return not (is_users_callable(function) or (is_plain and may_call(function)))


def _is_a_view(node: ast.AST) -> bool:
    return getattr(node, "attr", "") in ("T", "mT")


def _is_transposed(product: Site) -> bool:
    sides = product.node.left, product.node.right
    return any(_is_a_view(n) or syntax.called(n) in ("t", "transpose") for n in sides)


def _joined(spot: Spot, site: Site) -> Iterator[Candidate]:
    """Two tensors are added, and either differ in one axis or are needed twice as wide."""
    if isinstance(site.node, ast.BinOp) and isinstance(site.node.op, ast.Add):
        parts = site.at(site.node.left), site.at(site.node.right)
        one, other = (spot.value(each.node) for each in parts)
        if torch.is_tensor(one) and torch.is_tensor(other) and one.dim() == other.dim():
            axes = [axis for axis in range(one.dim()) if one.size(axis) != other.size(axis)]
            name, imports = spelled(spot.sources, site, "torch.cat")
            doubled = [a for a, n in enumerate(one.shape) if (n, 2 * n) in spot.conflict.sizes]
            if imports or len(axes) > 1 or (axes and spot.value(site.node) is not UNKNOWN):
                return
            for axis in axes or doubled:
                code = f"{name}([{parts[0].code}, {parts[1].code}], dim={axis})"
                mistake = f"{site.quoted} adds where it should join"
                found = spot.replacing(site, code, 1.7 if axis else 2.0, mistake)
                # Along a map's length or width, a padding is the likelier fault.
                if axes and axis > 1 and _convolves(spot):
                    yield replace(found, cost=2.7)
                else:
                    yield replace(found, is_backed=bool(axes and axis), may_dodge=not axis)


def _chained(spot: Spot, site: Site) -> Iterator[Candidate]:
    """Iterators are added, as those of two models' weights."""
    if type(getattr(site.node, "op", None)) is ast.Add and type(site.parent) is not ast.BinOp:
        terms = [term for each in site.find(ast.BinOp) for term in syntax.operands(each)]
        if loose := [each for each in terms if isinstance(spot.value(each.node), Iterator)]:
            edits = [changes.replace(each, f"list({each.code})") for each in loose]
            mistake = f"{loose[0].quoted} is an iterator, and only lists can be added"
            yield Candidate(site, edits, 0.8, "make lists of them", mistake, is_backed=True)


def _number_taken(spot: Spot, site: Site) -> Iterator[Candidate]:
    """`loss.data[0]`, as old tutorials write it."""
    if isinstance(site.node, ast.Subscript) and torch.is_tensor(
        data := spot.value(site.node.value)
    ):
        owner = site.at(site.node.value)
        owner = (
            owner.at(owner.node.value)
            if syntax.last_name(owner.node) == "data" and type(owner.node) is ast.Attribute
            else owner
        )
        if data.dim() == 0 and site.at(site.node.slice).code == "0":
            mistake = f"{owner.quoted} is one number, and has no items"
            cost = 1.6 if isinstance(owner.node, ast.Call) else 0.8  # which may lack its axis
            yield spot.replacing(site, f"{changes.atom(owner)}.item()", cost, mistake)


def _leads(part: Site, whole: Site) -> bool:
    return whole.code.startswith(part.code)


def _other_operators(spot: Spot, site: Site) -> Iterator[Candidate]:
    node = site.node
    is_a_path = isinstance(spot.value(getattr(node, "left", node)), PathLike)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS and not is_a_path:
        old, others = OPERATORS[type(node.op)]
        start = site.source.text.index(old, site.source.span(node.left)[1])
        is_one = old in "+-" and site.at(node.right).code == "1"  # a factor of 1 would do nothing
        for new, cost in (each for each in others.items() if not is_one or each[0] in "+-"):
            edit = changes.Change(site.source, start, start + len(old), new)
            mistake = f"{site.quoted} uses `{old}` where it needs `{new}`"
            # People transpose an operand for a product of matrices, and seldom for anything else.
            is_meant = new == "@" and spot.value(node) is UNKNOWN and _is_transposed(site)
            cost, title = 0.9 if is_meant else cost, f"use `{new}` for `{old}`"
            # Two matrices of one shape more often lack the transposition.
            left, right = (getattr(spot.value(n), "shape", ()) for n in (node.left, node.right))
            cost += 0.15 * (old == "@" and len(left) == 2 and left == right)
            yield Candidate(site, [edit], cost, title, mistake, is_backed=is_meant)
        if old == "//" and syntax.is_path(node.right) and isinstance(site.parent, ast.Assign):
            mistake = f"{site.quoted} counts whole blocks, and not their items"
            yield spot.replacing(site, f"{site.code} * {site.at(node.right).code}", 1.3, mistake)
    elif isinstance(node, ast.Tuple) and getattr(site.parent, "iter", site) == node:
        code = f"zip({', '.join(site.at(each).code for each in node.elts)})"
        yield spot.replacing(site, code, 1.2, f"{site.quoted} is gone through without `zip`")
