"""Edits that go by a function's parameters: an option added or switched."""

from __future__ import annotations

import ast
import inspect
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import is_dataclass, replace
from typing import Any

import torch

from ..inspection.evaluate import UNKNOWN
from ..source import changes, syntax
from ..source.imports import spelled
from ..source.sites import Site
from ..trace.gating import is_users_callable, may_call
from .arguments import NEAR
from .axes import AXES, AXIS_KEYWORDS
from .names import unfamiliarity
from .spot import IMPLICATED, LOSSY, Candidate, Spot
from .values import has_fractions, role_of

# Options that decide a result's layout, which people forget far more often than the others.
LAYOUT_OPTIONS = ("batch_first", "keepdim", "keepdims", "return_tensors", "full_matrices")
SIZING_FLAG = 1.6
WRITES = re.compile("inplace|overwrite_|copy$")  # such a flag would spoil the traced values
NEVER_GIVEN = 1.0  # the cost of passing an option of the user's own that no call passes
# A loss without a graph is not meant: there, a gradient for the data would only hide the fault.
UNTRACKED_INPUT = "differentiated Tensors? .*not require grad"
# Left out, it is taken from the data.
A_SIZE = re.compile(r"^(\wdim|n_components|max_features)$|_(size|length|classes)$")
WRITTEN = {str(each): each for each in (False, True, 0, 1, -1)}  # defaults in a documentation
TYPES = ("float32", "long", "bool")


def candidates(spot: Spot) -> Iterator[Candidate]:
    return (each for each in _all(spot) if not spot.may_write_files(each.site))


def _all(spot: Spot) -> Iterator[Candidate]:
    for call in spot.find(ast.Call):
        for kind in (_added, _annotated, _like_siblings, _appended, _left_at_default, _unpadded):
            yield from kind(spot, call)
        yield from _without_maxlen(spot, call)
    for flag in spot.find(ast.Constant):
        if type(flag.node.value) is bool:
            cost = 1.2 if getattr(flag.parent, "arg", "") in (*LAYOUT_OPTIONS, "inplace") else 2.2
            option = getattr(flag.parent, "arg", "-")
            if spot.is_implicated(option, True) or not flag.node.value and _is_missed(spot, option):
                cost = IMPLICATED + 0.1  # it is simpler to drop a default than to spell it out
            around = spot.around(flag)
            subject = f"{around.quoted} is given" if around != flag else "this flag is"
            mistake = f"{subject} {flag.node.value}"
            is_own = is_users_callable(spot.value(getattr(around.node, "func", flag.node)))
            # A library's switch that is spelled out as off is as likely as one that is left out.
            is_sizing = spot.conflict.is_only_about_sizes or spot.conflict.is_about_an_index
            is_sizing &= type(flag.parent) is ast.keyword and not (is_own or flag.node.value)
            cost = min(cost, SIZING_FLAG) if is_sizing else cost
            found = spot.replacing(flag, str(not flag.node.value), cost, mistake)
            # Another branch of the user's own function may run.
            yield replace(found, may_dodge=is_own, is_backed=is_sizing)


def defaults_of(function: Any) -> dict[str, Any]:
    """A function's parameters in order. Native ones give theirs only in their documentation."""
    if isinstance(function, torch.nn.Module):
        function = function.forward
    try:
        parameters = inspect.signature(function).parameters.values()
        found = {each.name: each.default for each in parameters if each.kind.name[:3] != "VAR"}
    except (TypeError, ValueError):
        found = {}
    if not found and function is not UNKNOWN:
        text = getattr(function, "__doc__", None) or ""
        found = {n: UNKNOWN for n in (*AXIS_KEYWORDS[:3], "dtype", "device") if f"{n}=" in text}
        found |= {name: False for name in LAYOUT_OPTIONS[:3] if re.search(rf"\b{name}\b", text)}
        heading = re.match(r"\s*[\w.]+\((.*)\)", text)
        for name, default in re.findall(r"(\w+)=([-\w.]+)", heading[1] if heading else ""):
            found.setdefault(name, WRITTEN.get(default, UNKNOWN))
        found |= {"dim": UNKNOWN} if re.search(r"\(.*\bdim\b", text) else {}
        return {f"*{name}": default for name, default in found.items()}
    return found


def _added(spot: Spot, call: Site) -> Iterator[Candidate]:
    given = {keyword.arg for keyword in call.node.keywords}
    for index, (name, default) in enumerate(defaults_of(spot.value(call.node.func)).items()):
        is_free = name[0] == "*" or index >= len(call.node.args)
        if is_free and (name := name.lstrip("*")) not in given:
            is_dead = _is_never_given(spot, call, name, index)
            for code, cost in _settings(spot, call, name, default):
                is_sizing = type(default) is bool and cost == SIZING_FLAG
                is_backed = is_sizing or _is_missed(spot, name)
                cost = min(cost, NEVER_GIVEN) if is_dead and type(default) is bool else cost
                yield replace(spot.adding(call, name, code, cost), is_backed=is_backed)
            for code, cost in _forwarded(spot, call, name, default) if is_dead else ():
                yield spot.adding(call, name, code, cost)


def _is_never_given(spot: Spot, call: Site, option: str, index: int) -> bool:
    """People give their own functions an option in order to use it."""
    if not is_users_callable(spot.value(call.node.func)):
        return False
    calls = spot.sources.calls(syntax.called(call.node))
    return not any(syntax.argument(each, index, option) for each in calls)


def _forwarded(spot: Spot, call: Site, option: str, default: Any) -> Iterator[tuple[str, float]]:
    """A setting that fits where the default does not, or a tensor that the caller has at hand."""
    for other in (each for each in spot.sources.find(ast.keyword) if each.node.arg == option):
        if syntax.is_path(other.node.value) and spot.value(other.node.value) is not UNKNOWN:
            yield other.at(other.node.value).code, NEVER_GIVEN  # another function is given it
    used = syntax.loads(call.node)
    for code, value in spot.scope.items():
        if default is None and code.endswith(f'["{option}"]'):
            yield code, NEVER_GIVEN
        elif type(default) is type(value) is int and value > 1:
            if (default, value) in spot.conflict.sizes:  # though many a default is meant to stay
                yield code, NEVER_GIVEN + 0.5 + unfamiliarity(spot, call, code) / 4
        elif default is None and torch.is_tensor(value) and code in spot.of_this_turn - used:
            yield code, NEVER_GIVEN + 0.4


def _is_missed(spot: Spot, option: str) -> bool:
    is_untracked = option == "requires_grad" and spot.conflict.says(UNTRACKED_INPUT)
    is_untracked |= option == "create_graph" and spot.conflict.says("does not require grad")
    is_named = spot.suspect.distance == 0 and spot.conflict.says(f"without {option}")
    return is_untracked or is_named or spot.is_implicated(option, False)


def _left_at_default(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A size in conflict is a library's default. A factory passes its options on to the class."""
    function = spot.value(call.node.func)
    if is_users_callable(function) or not (inspect.isfunction(function) or type(function) is type):
        return
    defaults = dict([*defaults_of(function).items()][len(call.node.args) :])
    if call.parent is spot.site.node and isinstance(spot.assigned, torch.nn.Module):
        defaults |= defaults_of(type(spot.assigned)) if inspect.isfunction(function) else {}
    for name, default in defaults.items():
        if type(default) is int and default > 1 and not syntax.keyword(call.node, name):
            for needs in (needs for has, needs in spot.conflict.sizes if has == default):
                found = spot.adding(call, name, spot.named(needs), 1.3)
                mistake = f"{call.quoted} leaves `{name}` at {default}, where {needs} is needed"
                yield replace(found, mistake=mistake, is_backed=True, has_facts=True)


def _unpadded(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A convolution loses at its edges just as many positions as are missing."""
    layer = spot.value(call.node)
    if type(layer) in (torch.nn.Conv1d, torch.nn.Conv2d) and {*layer.padding} == {0}:
        lost = layer.dilation[0] * (layer.kernel_size[0] - 1)
        # Each layer that the line builds may have a dilation or a kernel of its own.
        kernel = syntax.argument(call, 2, "kernel_size")
        varies = syntax.keyword(call.node, "dilation") and lost
        varies = varies or (kernel and kernel.find(ast.Name) and call.loops)
        if varies or (lost and any(b - a == lost for a, b in spot.conflict.sizes)):
            code = '"same"' if varies or lost % 2 else str(lost // 2)
            yield replace(spot.adding(call, "padding", code, 1.4), is_backed=True)
        # Patches do not overlap. The usual odd kernels are made to.
        if kernel and lost > 1 and kernel.code not in ("3", "5", "7") and {*layer.stride} == {1}:
            yield spot.adding(call, "stride", kernel.code, 1.45)
        # One number suits neither a kernel that is a setting, nor one with unequal sides.
        if kernel and syntax.is_path(kernel.node) and type(spot.value(kernel.node)) is int:
            yield spot.adding(call, "padding", f"{kernel.code} // 2", 1.35)
        elif len({*layer.kernel_size}) > 1:
            yield spot.adding(call, "padding", str(tuple(n // 2 for n in layer.kernel_size)), 1.3)


def _annotated(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A call lacks an object that is at hand, and of a class that it asks for."""
    function = spot.value(call.node.func)
    run = inspect.getattr_static(function, "__init__") if type(function) is type else function
    if not inspect.isfunction(getattr(run, "__func__", run)):
        return
    used = syntax.loads(call.node)
    for each in [*inspect.signature(function).parameters.values()][len(call.node.args) :]:
        wanted = {*re.findall(r"\b[A-Z]\w+", str(each.annotation))} - {"Tensor", "Module"}
        if each.default is None and not syntax.keyword(call.node, each.name):
            spelled_as_class = each.name.title().replace("_", "")
            for code, value in spot.scope.items():
                kinds = {kind.__name__ for kind in type(value).__mro__}
                is_named = "_" in each.name and any(k.startswith(spelled_as_class) for k in kinds)
                # Data that is in use is likely the training set, which must not be tested on.
                is_free = spot.suspect.has_failed and not hasattr(type(value), "__len__")
                is_asked_for = (wanted & kinds or is_named) and code not in used
                if is_asked_for and (is_free or spot.unread.has(call, code)):
                    cost = 1.6 + 0.02 * len(wanted)  # the parameter that takes only such objects
                    yield spot.adding(call, each.name, code, cost)


def _like_siblings(spot: Spot, call: Site) -> Iterator[Candidate]:
    """An option that the user gives to other calls of the same function."""
    given = {keyword.arg: call.at(keyword.value) for keyword in call.node.keywords}
    name = syntax.called(call.node)
    options = {
        (keyword.arg, other.at(keyword.value).code)
        for other in map(call.at, call.source.nodes)
        if isinstance(other.node, ast.Call) and syntax.called(other.node) == name
        for keyword in other.node.keywords
        if keyword.arg and not other.at(keyword.value).find(ast.Call)
    }
    for name, code in sorted(options):
        is_text = code[-1] in "'\""
        if name not in given and not (is_text and not may_call(spot.value(call.node.func))):
            yield spot.adding(call, name, code, 1.5)


def _settings(spot: Spot, call: Site, name: str, default: Any) -> Iterator[tuple[str, float]]:
    # Another library's flag may skip the work that failed, or do anything else.
    aspects, is_known = spot.conflict.aspects, may_call(spot.value(call.node.func))
    if name in AXIS_KEYWORDS and not (type(default) is int and default > len(AXES)):  # a width
        yield from ((str(axis), 1.3 + 0.08 * rank) for rank, axis in enumerate((1, 0, -1, 2)))
    elif name == "dtype":
        is_layer = isinstance(spot.value(call.node), torch.nn.Module)
        for kind in TYPES if "dtype" in aspects and not is_layer else ():
            code, imports = spelled(spot.sources, call, f"torch.{kind}")
            cost = 1.7 + LOSSY * (kind != "float32" and has_fractions(spot.value(call.node)))
            cost += 0.1 * (kind == "bool")
            yield from [] if imports else [(code, cost)]
    elif name == "prepend" and spot.conflict.is_off_by_one and (data := syntax.subject(call)):
        given = syntax.keyword(call.node, "dim")
        axis = call.at(given.value).code if given else "-1"
        is_tensor = torch.is_tensor(spot.value(data.node))
        yield f"{changes.atom(data)}.narrow({axis}, 0, 1)" if is_tensor else "0", 1.1
    elif name == "return_tensors":
        yield from [('"pt"', 1.3)] if spot.conflict.is_about_kind else []
    elif name == "device":
        yield from ((code, 1.7) for code in devices_at(spot) if "device" in aspects)
    elif WRITES.match(name):
        return
    elif type(default) is bool and (is_known or spot.conflict.says(name)):
        is_likely = _is_missed(spot, name) or name in LAYOUT_OPTIONS
        # Few flags bear on a size at all, so one that gives the right size is no accident.
        is_of_sizes = is_known and spot.conflict.is_only_about_sizes
        yield str(not default), 1.3 if is_likely else SIZING_FLAG if is_of_sizes else 2.8
    elif type(default) is int and default in (0, 1) and "shape" in aspects:
        kernel, stride = (
            getattr(spot.value(call.node), n, None) for n in ("kernel_size", "stride")
        )
        costs = {default + more: 1.9 + 0.2 * more for more in (1, 2, 3)}
        if name == "padding" and type(kernel) is type(stride) is tuple and kernel[0] > stride[0]:
            costs[(kernel[0] - stride[0] + 1) // 2] = 1.3  # the map then shrinks by just the stride
        elif name == "padding":  # it adds twice its own width
            gaps = (abs(has - needs) for has, needs in spot.conflict.sizes[:2])
            costs |= {gap // 2: 1.3 for gap in gaps if gap in (2, 4, 6) and kernel is None}
        if name == "stride" and type(kernel) is tuple:  # an even kernel is made for one
            is_even, is_padded = kernel[0] in (2, 4), syntax.keyword(call.node, "padding")
            is_halved = is_padded and spot.conflict.is_off_by_a_stride
            costs[2] = 1.3 if is_even else 1.6 if is_halved else costs[2]
        if name == "step" and spot.conflict.is_off_by_half:
            costs[2] = 1.3
        if name == "output_padding" and type(stride) is tuple and stride[0] > 1:
            costs[stride[0] - 1] = 1.2  # the map then grows by just the stride
        yield from ((str(number), cost) for number, cost in costs.items())
        if name == "num_layers":  # the first size of a state counts them
            yield from ((spot.named(n), 1.2) for has, n in spot.conflict.sizes[:2] if has == 1)
    elif (
        A_SIZE.search(name)
        and is_known
        and (default is None or type(default) is int and default < 0)
    ):
        for code, size in spot.scope.items() if spot.conflict.is_about_layout else ():
            if role_of(size) is int and size > 1:
                cost = 1.9 - 0.3 * (size in spot.conflict.said) + unfamiliarity(spot, call, code)
                fits = size in _widths_that_fit(spot, call)
                # An object that is only built here gives its widths later.
                is_a_part = size in spot.conflict.said or spot.is_joined
                fits |= is_a_part and isinstance(spot.value(call.node.func), type)
                yield code, min(cost, 1.3) if fits else cost
    if default is None and is_known and spot.conflict.says(rf"\b{name}=True"):
        yield "True", IMPLICATED
    is_asked_for = spot.conflict.says(f"[`'\"]{name}[`'\"]")
    is_only_stored = is_asked_for and is_dataclass(spot.value(call.node.func))
    if name == "out" or not (is_only_stored or spot.takes_any_type(call)):
        return
    is_required = default is inspect.Parameter.empty
    if name not in ("dtype", "device") and (default is None or is_required):
        for code in (each for each in spot.scope if each.isidentifier() or each[-1] == "]"):
            if spot.unread.has(call, code):
                yield code, 2.0 if code == name or is_required or is_asked_for else 2.8
            elif is_required and spot.suspect.has_failed and code in spot.locals:
                yield code, 2.2
    if name in spot.scope and name not in AXIS_KEYWORDS:
        yield name, 1.6


def _widths_that_fit(spot: Spot, call: Site) -> set[int]:
    """Its result may be joined to other features before the sizes are compared."""
    widths = getattr(spot.value(call.node), "shape", ())[-1:]
    return {width + needs - has for width in widths for has, needs in spot.conflict.sizes[:2]}


def _without_maxlen(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A `deque` keeps all of its items, where it was to keep the last few."""
    if spot.value(call.node.func) is deque and not syntax.argument(call, 1, "maxlen"):
        for code, size in spot.scope.items():
            pairs = spot.conflict.sizes if role_of(size) is int and size > 1 else ()
            if any(has * size == needs * (size + 1) for has, needs in pairs):
                yield replace(spot.adding(call, "maxlen", code, 0.9), is_backed=True, rebinds=True)


def devices_at(spot: Spot) -> list[str]:
    """Ways to write a GPU that an operand is on, the user's own name for it first."""
    wanted = {device.type for device in spot.conflict.devices} - {"cpu", "meta"}
    scope = spot.scope.items()
    named = [
        c for c, v in scope if type(v) in (str, torch.device) and str(v).split(":")[0] in wanted
    ]
    tensors = ((c, v) for c, v in scope if c in spot.locals and role_of(v) is torch.Tensor)
    return [*named[:1], *[f"{c}.device" for c, v in tensors if v.device.type in wanted][:1]]


def _appended(spot: Spot, call: Site) -> Iterator[Candidate]:
    """An argument is missing, of a function whose parameters cannot be seen from the call."""
    if not call.node.args or not spot.takes_any_type(call):
        return
    is_short = spot.conflict.missing and spot.value(call.node) is UNKNOWN
    is_opaque = spot.suspect.distance <= NEAR and inspect.isbuiltin(spot.value(call.node.func))
    last = call.at(call.node.args[-1])
    for code in filter(str.isidentifier, spot.scope):
        is_spare = is_opaque and spot.unread.has(call, code)
        if code != "self" and (is_spare or (is_short and code in spot.locals)):
            cost = 1.2 if code in spot.conflict.missing else 2.2 if is_short else 2.8
            mistake = f"{call.quoted} is not given `{code}`"
            for rank, step in enumerate(_moves(spot, last, code)):
                edit = changes.replace(last, f"{last.code}, {code}{step}")
                yield Candidate(call, [edit], cost + 0.05 * rank, f"pass `{code}{step}`", mistake)


def _moves(spot: Spot, neighbour: Site, code: str) -> list[str]:
    """A tensor is passed as it is, or moved as the argument beside it is."""
    is_moved = syntax.called(neighbour.node) in ("to", "cuda") and torch.is_tensor(spot.scope[code])
    owner = syntax.receiver(neighbour) if is_moved else None
    return ["", neighbour.code.partition(owner.code)[2].lstrip(")")] if owner else [""]
