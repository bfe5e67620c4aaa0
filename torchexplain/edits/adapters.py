"""Edits that add a forgotten step to a value: a reshaping, a conversion, a move or a part taken."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping
from types import FunctionType, MethodType
from typing import Any

import numpy as np
import torch

from ..inspection.evaluate import UNKNOWN
from ..source import changes, syntax
from ..source.imports import spelled
from ..source.sites import Site, quoted
from ..tensors import torch_private
from ..trace.facts import spoken
from ..trace.gating import is_users_callable
from .echoes import borrowed_steps, taken_elsewhere, twins_layers, twins_reductions
from .neighbours import with_neighbours
from .numerics import numerical_steps
from .options import devices_at
from .other_kinds import other_kinds
from .reshapings import reshapings
from .spot import LOSSY, Candidate, Spot, Steps
from .values import has_fractions, has_shape, is_dense, members_of, role_of

ACTIVATIONS = {name.lower() for name in torch.nn.modules.activation.__all__}
PURPOSES = (
    ((".unsqueeze(0)", "[None]"), "a batch axis in front"),
    ('{"', "a dict around it"),
    ("[{}]", "a list around it"),
    ("({} > ", "a threshold"),
    (".div(255)", "scaling to floats"),
)
LAST_MARKER = 3  # padding and its kin take the first ids
OVERRIDING = "convert", "astype", "view", "reshape"
ASKS_ONLY_FOR_FACTS = ("shape", "size", "device", "dtype", "dim", "ndim")
# What is left of a tensor after these steps broadcasts against almost anything.
SHRINKING, BY_LUCK = re.compile(r"\.(mean|sum)\(|\[(:, )*-?\d(, :)*\]"), 0.5
REORDERS = re.compile(r"\.(permute|transpose)\(")
LOSSLESS = re.compile(
    r"\.((un)?squeeze|permute|transpose|view|unflatten|item)\(|\.(T|mH)$|\[[:., ]*None(, None)?\]"
    r"|\.reshape\(-1, \d+\)|[\w.]+\.(tensor|from_numpy|one_hot)\("
)


def candidates(spot: Spot) -> Iterator[Candidate]:
    borrowed = borrowed_steps(spot)
    for site in spot.expressions:
        value, parent = spot.value(site.node), site.parent
        if value is UNKNOWN and isinstance(parent, ast.Assign) and _is_a_picture(spot.assigned):
            value = spot.assigned  # a file is not opened again to look at it
        if syntax.is_called(site) or getattr(parent, "attr", "") in ASKS_ONLY_FOR_FACTS[2:4]:
            continue
        if isinstance(parent, ast.Attribute) and isinstance(parent.ctx, ast.Store):
            continue
        is_literal = isinstance(site.node, ast.Constant) and not spot.suspect.has_failed
        if isinstance(site.node, ast.Starred) or is_literal or isinstance(parent, ast.Expr):
            continue
        if spot.is_filled(site) and torch.is_tensor(value):
            continue  # the tensor is meant as it is, and a step may give a copy
        steps = dict(_steps(spot, site, value))
        steps |= other_kinds(spot, site, value) if spot.takes_any_type(spot.around(site)) else ()
        if has_shape(value) and spot.conflict.is_about_layout:
            # To stretch an axis is a neighbour's step only for a value that has one of size 1.
            fitting = (step for step in borrowed if 1 in value.shape or "expand" not in step)
            steps = _cheapest(steps, {s: borrowed[s] for s in fitting if s not in site.code})
            steps |= twins_reductions(site)
        taken = dict([*taken_elsewhere(spot, site, value), *twins_layers(spot, site)])
        taken |= with_neighbours(spot, site, value)
        steps = _cheapest(steps, taken)
        # A value is better mended where it is made than where it is read.
        is_read = isinstance(site.node, ast.Name) and not isinstance(parent, ast.stmt)
        is_read |= isinstance(site.node, ast.Call) and _is_users_function(
            spot.value(site.node.func)
        )
        is_read |= type(value) is list and _is_a_models_result(spot, site)
        # But the other parts of a record may be wanted elsewhere.
        is_read = not is_read if role_of(value) is Mapping else is_read
        extra = 0.15 * is_read + 0.6 * (getattr(parent, "attr", "") in ASKS_ONLY_FOR_FACTS)
        extra += 0.3 * spot.is_data(site) if steps else 0
        subject = f"{site.quoted} is {spoken(value)}, and" if steps else ""
        subject = site.quoted if type(site.node) is ast.Constant else subject
        own = getattr(site.node, "attr", syntax.called(site.node))
        if {own, getattr(parent, "attr", "")} & {"T", "t", "mH"}:  # that is to drop this one
            steps = {step: cost for step, cost in steps.items() if step not in (".T", ".mH")}
        for step, cost in steps.items():
            is_suffix = "{}" not in step
            shown = quoted(step.replace("{}", "..."))
            title = (
                f"add {shown} to {site.quoted}" if is_suffix else f"put {site.quoted} in {shown}"
            )
            is_lucky = step not in taken and SHRINKING.match(step) and _is_broadcast(spot, site)
            cost += BY_LUCK * bool(is_lucky)
            # One `permute` can give any order, so nobody reorders just before it.
            cost += 0.7 * (getattr(parent, "attr", "") == "permute" and bool(REORDERS.match(step)))
            # A batch of products is nearly always taken with the second factor transposed.
            cost += 0.1 * (
                step == ".transpose(-2, -1)" and getattr(parent, "left", None) is site.node
            )
            purpose = next((words for start, words in PURPOSES if step.startswith(start)), "")
            lacking = f"{purpose} ({shown})" if purpose else shown
            mistake = f"{subject} lacks {lacking}"
            is_backed = step in taken or step in borrowed or bool(LOSSLESS.match(step))
            edit = _unpacking(site, value, step) or (
                changes.suffixed(site, step) if is_suffix else _wrapped(site, step)
            )
            if owner := _overridden(site, step):
                edit = changes.replace(site, changes.atom(owner) + step)
                title = f"write {shown} for {quoted(site.code.removeprefix(owner.code))}"
                mistake = f"{site.quoted} gives {spoken(value)}, where it needs {shown}"
            yield Candidate(
                site, [edit], cost + extra, title, mistake, is_backed=is_backed, has_facts=True
            )


def _wrapped(site: Site, template: str) -> changes.Change:
    code = template.replace("{}", site.code)
    if isinstance(site.node, ast.Tuple | ast.List):
        code = code.replace(f"(*{site.code})", f"({site.code[1:-1]})")
    return changes.replace(site, code)


def _overridden(site: Site, step: str) -> Site | None:
    """What the last call was applied to, if a second call of that method would undo it."""
    name = syntax.called(site.node)
    is_repeated = name in OVERRIDING and step.startswith(f".{name}(")
    return syntax.receiver(site) if is_repeated else None


def _cheapest(steps: dict[str, float], more: dict[str, float]) -> dict[str, float]:
    return steps | {step: min(cost, steps.get(step, cost)) for step, cost in more.items()}


def _is_a_picture(value: Any) -> bool:
    return type(value).__module__.startswith("PIL.") and hasattr(value, "convert")


def _has_converted(site: Site) -> bool:
    calls = site.at(site.scope).find(ast.Call)
    return any(syntax.called(each.node) == "convert" and each.line <= site.line for each in calls)


def _is_users_function(value: Any) -> bool:
    return isinstance(value, FunctionType | MethodType) and is_users_callable(value)


def _is_a_models_result(spot: Spot, site: Site) -> bool:
    return isinstance(site.node, ast.Call) and is_users_callable(spot.value(site.node.func))


def _is_broadcast(spot: Spot, site: Site) -> bool:
    """Whether it is an operand of the arithmetic that raised."""
    is_pointwise = isinstance(site.parent, ast.BinOp) and not isinstance(
        site.parent.op, ast.MatMult
    )
    return (
        is_pointwise
        and spot.suspect.distance == 0
        and role_of(spot.value(site.node)) is torch.Tensor
    )


def _unpacking(site: Site, value: Any, step: str) -> changes.Change | None:
    """`out, _ = lstm(x)` is the usual spelling of `out = lstm(x)[0]`."""
    statement = site.parent
    if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
        if isinstance(value, tuple) and len(value) == 2 and step in ("[0]", "[1]"):
            target = site.at(statement.targets[0])
            return changes.replace(
                target, ("{}, _" if step == "[0]" else "_, {}").format(target.code)
            )
    return None


def _steps(spot: Spot, site: Site, value: Any) -> Steps:
    role, aspects = role_of(value), spot.conflict.aspects
    if is_dense(value):
        yield from reshapings(spot, value) if spot.conflict.is_about_layout else ()
        yield from _conversions(spot, site, value) if "dtype" in aspects else ()
    yield from numerical_steps(spot, site, value)
    if spot.conflict.wants_classes and type(value) is list and spot.suspect.has_failed:
        yield from _classes_of_list(spot, site, value)
    if spot.conflict.wants_classes and has_fractions(value):
        if value.ndim and value.shape[-1] > 1:
            yield ".argmax(-1)", 1.2
        if 0 <= value.min() and value.max() <= 1:
            yield ".round()", 1.25
    if _is_a_picture(value):
        # What an earlier `convert` has thrown away, a second one does not bring back.
        is_second = syntax.called(site.node) != "convert" and _has_converted(site)
        yield from (('.convert("RGB")', 0.7 + is_second), ('.convert("L")', 1.4 + is_second))
    if role is torch.Tensor or (role is Mapping and spot.suspect.has_failed):
        yield from _layers(spot, site)
    if "device" in aspects and (role is torch.Tensor or _is_new_module(site, value)):
        yield from ((f".to({device})", 1.9) for device in devices_at(spot)[:1])
        if role is torch.Tensor and not (value.is_cpu or value.requires_grad):
            yield from [(".cpu()", 1.5)] if _is_past_the_model(spot) else []
    is_written_out = isinstance(site.node, ast.Tuple | ast.List | ast.Dict)
    is_written_out |= syntax.called(site.node) in ("dict", "OrderedDict")
    if isinstance(value, torch.Size) and type(site.parent) not in (ast.Subscript, ast.Assign):
        cuts = ("[2:]", "[1:]", "[:-1]", "[:2]")[len(value) < 3 :] if len(value) > 1 else ()
        yield from ((cut, 1.2 + 0.05 * rank) for rank, cut in enumerate(cuts))
    if role == list | tuple and value:
        if not is_written_out:
            # A short tuple holds a call's several results. A list, or what a loop reads, is data.
            is_data = (
                isinstance(value, list) or len(value) > 3 or isinstance(spot.site.node, ast.For)
            )
            cost = 2.3 if is_data else 1.5
            # Maps of many sizes are a backbone's stages, and the last is its result.
            is_staged = all(map(torch.is_tensor, value)) and len({t.shape for t in value}) > 2
            yield from ((f"[{index}]", cost + 0.1 * index) for index in range(min(len(value), 3)))
            yield "[-1]", 1.4 if is_staged and value[-1].grad_fn else cost + 0.4
            yield from [("[::-1]", 1.7)] if len(value) > 1 else []
        is_pair = isinstance(site.node, ast.Tuple | ast.List) and isinstance(site.parent, ast.Call)
        is_refused = spot.conflict.is_about_kind and spot.conflict.says(type(value).__name__)
        yield from _joinings(spot, value, is_refused) if is_refused or not is_pair else ()
    is_used_whole = hasattr(type(value), getattr(site.parent, "attr", ""))
    if (role is Mapping or isinstance(value, tuple)) and not (is_written_out or is_used_whole):
        cost = 2.3 if type(value) is dict else 1.45
        yield from ((part, cost + 0.002 * at) for at, (part, _) in enumerate(members_of(value)))
    if role is np.ndarray:
        yield from _as_tensor(spot, value)
    if role is float and not isinstance(site.node, ast.Name) and abs(value) >= 1:
        is_refused = spot.conflict.is_about_kind and spot.conflict.says("float|be integers")
        yield "int({})", 1.5 if is_refused else 2.0
    if type(value).__module__.startswith("pandas") and hasattr(value, "to_numpy"):
        yield ".values", 1.7
        columns = [c for c in getattr(value, "columns", ()) if type(c) is str and c.isidentifier()]
        yield from ((f'["{column}"]', 2.6) for column in columns[:12])


def _is_past_the_model(spot: Spot) -> bool:
    """Only a result may leave the GPU, or the patch would move the model's work off it."""
    _, *later = (each.site for each in spot.suspect.path)
    calls = (call for site in later or [spot.site] for call in site.find(ast.Call))
    runs_a_layer = any(role_of(spot.value(call.node.func)) is torch.nn.Module for call in calls)
    return not (runs_a_layer or any(site.is_in("forward") for site in (spot.site, *later)))


def _layers(spot: Spot, site: Site) -> Steps:
    """A layer that no line calls, or one of the model's that other lines call."""
    # A layer comes before its activation and its dropout.
    taker = getattr(site.parent, "attr", None) or syntax.called(site.parent)
    is_activated = taker.lower().replace("_", "") in ACTIVATIONS
    cost = 2.0 if is_activated else 2.4 if isinstance(site.node, ast.Call) else 2.15
    for code in spot.unused_layers:
        is_anothers = "." in code and not code.startswith("self.")  # its own model should call it
        yield code + "({})", cost + 1.0 * is_anothers
    if site.is_in("forward") and site.code in syntax.parameters(site) and _skips_its_base(spot):
        yield "super().forward({})", 0.7
    is_first = isinstance(site.parent, ast.Call) and site.node in site.parent.args[:1]
    is_judged = spot.suspect.has_failed and is_first
    for code in _models(spot) if is_judged and not site.find(ast.Call) else ():
        if code != syntax.last_name(getattr(site.parent, "func", site.node)):
            yield code + "({})", 2.1 if spot.sources.calls(code) else 1.4
    if spot.suspect.distance <= 1 and isinstance(site.node, ast.Name):
        beside = {each.at(each.node.func).code for each in spot.find(ast.Call)}
        written = {each.code for each in site.at(site.scope).find(ast.Call)}
        for code, layer in spot.scope.items():
            is_own = code.startswith("self.") and role_of(layer) is torch.nn.Module
            if is_own and code not in spot.unused_layers and f"{code}({site.code})" not in written:
                yield code + "({})", 1.6 if code in beside else 2.1


def _skips_its_base(spot: Spot) -> bool:
    """It extends one of torch's layers, and uses neither that layer's work nor its weight."""
    base, method = type(spot.scope.get("self")).__mro__[1:2], spot.site.at(spot.site.scope)
    is_extended = any(each.__module__.startswith("torch.nn") for each in base)
    is_extended &= base != (torch.nn.Module,)
    used = {each.node.attr for each in method.find(ast.Attribute)}
    return is_extended and used.isdisjoint({"forward", "weight"})


def _models(spot: Spot) -> list[str]:
    """Those that have a name of their own here, and weights."""
    named = (code for code in spot.scope if code.isidentifier() and code != "self")
    modules = (code for code in named if role_of(spot.scope[code]) is torch.nn.Module)
    weighted = (code for code in modules if [*torch_private.weights_of(spot.scope[code])])
    return [code for code in weighted if code not in spot.unused_layers]


def _classes_of_list(spot: Spot, site: Site, scores: list[Any]) -> Steps:
    """Here, and not where it is filled, since another metric may need the scores themselves."""
    if all(isinstance(each, float | np.floating) and 0 <= each <= 1 for each in scores):
        name, imports = spelled(spot.sources, site, "numpy.round")
        yield "[round(p) for p in {}]" if imports else name + "({})", 0.6


def _joinings(spot: Spot, items: Any, is_refused: bool) -> Steps:
    """Ways to make one tensor of a list."""
    are_tensors = all(map(torch.is_tensor, items[:8]))
    for name in ("stack", "cat") if are_tensors else ("tensor",):
        yield from spot.wrapping(f"torch.{name}", 1.55 + 0.1 * are_tensors if is_refused else 2.0)
    for step, cost in spot.wrapping("torch.tensor", 1.6) if is_refused and not are_tensors else ():
        for device in _named_gpus(spot)[:1]:
            yield step.replace("{}", f"{{}}, device={device}"), cost
    if are_tensors and is_refused and len(items) > 1 and items[0].dim():
        for step, cost in spot.wrapping("torch.stack", 1.75) if items[0].dim() > 1 else ():
            yield step.replace("{}", "{}, dim=1"), cost
        for step, cost in spot.wrapping("torch.cat" if items[0].dim() > 1 else "torch.stack", 1.7):
            yield step.replace("{}", "{}, dim=1"), cost
            yield from [(step.replace("{}", "{}, dim=-1"), cost)] if items[0].dim() > 2 else []


def _named_gpus(spot: Spot) -> list[str]:
    """The names for a GPU to which the user's code moves things."""
    given = (part.code for call in spot.sources.calls("to") for part in syntax.operands(call))
    named = (code for code in given if type(spot.scope.get(code)) in (str, torch.device))
    return [code for code in named if str(spot.scope[code]) in ("cuda", "cuda:0")]


def _as_tensor(spot: Spot, array: Any) -> Steps:
    """NumPy computes in float64, which no layer takes, so the type changes in the same step."""
    cost = 1.5 if spot.conflict.says("ndarray") else 2.0
    if array.dtype != np.float64:
        yield from spot.wrapping("torch.from_numpy", cost)
        return
    yield from spot.wrapping("torch.from_numpy", cost + 0.1)
    for step, _ in spot.wrapping("torch.tensor", cost):
        yield step.replace("{}", f"{{}}, dtype={spot.spelled('torch.float32')}"), cost


def _is_new_module(site: Site, value: Any) -> bool:
    return isinstance(value, torch.nn.Module) and isinstance(site.node, ast.Call)


def _conversions(spot: Spot, site: Site, value: Any) -> Steps:
    if isinstance(value, np.ndarray):
        yield '.astype("float32")', 2.1
        yield '.astype("int64")', 2.1 + LOSSY * has_fractions(value)
        return
    if value.is_complex():
        return
    for target in map(site.at, getattr(spot.site.node, "targets", ())):
        owner = target.at(getattr(target.node, "value", target.node))
        if type(target.node) is ast.Subscript and site.parent is spot.site.node:
            yield f".to({changes.atom(owner)}.dtype)", 1.5
    is_whole = not has_fractions(value)
    if value.dtype is torch.uint8 and value.dim() > 2 and value.numel() and value.max() > 127:
        yield ".div(255)", 1.5  # pixels, which a library takes from 0 to 1
    if not is_whole and spot.conflict.says(r"(?i)\bbool"):
        yield from [("({} > 0.5)", 1.5)] if 0 <= value.min() and value.max() <= 1 else []
        yield from [("({} > 0)", 1.5)] if value.min() <= 0 and value.max() > 1 else []
    if is_whole and spot.conflict.says(r"(?i)\bbool") and spot.suspect.has_failed:
        yield "({} == 0)", 2.0  # a mask of what is kept, for a call that takes what is hidden
    yield from ((".float()", 1.9), (".long()", 1.9 + LOSSY * (not is_whole)))
    are_truths = is_whole and bool((value.bool() == value).all())
    yield ".bool()", 1.9 - 0.3 * spot.conflict.says(r"(?i)\bbool") if are_truths else 4.0
    if is_whole and not are_truths and spot.conflict.says(r"(?i)\bbool"):
        markers = (c for c, v in spot.scope.items() if role_of(v) is int and 0 <= v <= LAST_MARKER)
        held = (c for c in markers if c not in spot.counters and (value == spot.scope[c]).any())
        yield from ((f"({{}} == {code})", 1.5) for code in held)
    if spot.suspect.has_failed and is_whole and value.unique().tolist() == [-1, 1]:
        yield f"({{}} > 0).{'float' if value.is_floating_point() else 'long'}()", 1.5
    if value.numel() == 1:
        indexed = spot.value(getattr(spot.around(site).node, "value", site.node))
        yield (
            ".item()",
            1.0 if isinstance(indexed, Mapping) else 2.3 - 0.6 * spot.conflict.is_about_kind,
        )
    if spot.suspect.has_failed:
        yield ".detach()" * value.requires_grad + ".cpu()" * (not value.is_cpu) + ".numpy()", 2.2
