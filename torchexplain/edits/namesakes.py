"""Edits that call the same thing from another library, or in another form."""

from __future__ import annotations

import ast
import builtins
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np
import torch

from ..inspection.evaluate import UNKNOWN
from ..source import changes, syntax
from ..source.imports import spelled
from ..source.sites import Site, quoted
from ..tensors import tensors_in
from ..trace.gating import may_call
from .spot import Candidate, Spot
from .values import has_shape

MODULES = (torch, torch.nn.functional, torch.nn, np, math, builtins)
# One thing under the names that torch, NumPy, TensorFlow and Python have for it.
SYNONYMS = [
    group.split()
    for group in """
    cat concatenate
    unsqueeze expand_dims
    clone copy
    permute transpose
    view reshape
    clamp clip
    repeat tile
    tensor array
    dim ndim
    numel size len
    to astype
    pow power
    maximum max
    minimum min
    bce binary_cross_entropy
    bce_with_logits binary_cross_entropy_with_logits
    """.strip().splitlines()
]
SUCCESSOR = re.compile(r"torch\.linalg\.\w+")
NEAR = 4  # statements from the failure


def candidates(spot: Spot) -> Iterator[Candidate]:
    if spot.suspect.distance > NEAR and not spot.conflict.is_about_kind:
        return
    for site in spot.find(ast.Name, ast.Attribute):
        is_called = syntax.is_called(site)
        owner = spot.value(site.node.value) if isinstance(site.node, ast.Attribute) else builtins
        if isinstance(owner, ModuleType) and owner in MODULES:
            if is_called and (owner is not builtins or site.code in vars(builtins)):
                yield from _from_elsewhere(spot, site.at(site.parent or site.node), owner)
            elif callable(spot.value(site.node)) and isinstance(site.parent, ast.Call | ast.List):
                yield from _as_layer(spot, site)
        elif is_called and (owner is np.linalg or owner is np.fft):
            yield from _in_torch(spot, site, owner)
        elif is_called and isinstance(owner, torch.nn.Module) and spot.value(site.node) is UNKNOWN:
            yield from _missing_layer(spot, site)
        elif is_called and isinstance(owner, torch.nn.Module) and _is_half_a_pass(site):
            model = site.at(site.node.value)
            mistake = f"{site.quoted} runs only a part of {model.quoted}"
            yield replace(spot.replacing(site, model.code, 1.6, mistake), is_backed=True)
        elif is_called and owner is not UNKNOWN and spot.suspect.has_failed:
            yield from _other_method(spot, site.at(site.parent or site.node), owner)


def _in_torch(spot: Spot, function: Site, owner: ModuleType) -> Iterator[Candidate]:
    """torch's `linalg` and `fft` take their names from NumPy's."""
    part, name = owner.__name__.removeprefix("numpy."), function.node.attr
    code, imports = spelled(spot.sources, function, f"torch.{part}.{name}")
    given = [spot.value(each) for each in getattr(function.parent, "args", ())]
    if hasattr(getattr(torch, part), name) and tensors_in(given) and not imports:
        mistake = f"{function.quoted} is NumPy's, and gets a tensor"
        yield spot.replacing(function, code, 1.1, mistake)


def _is_half_a_pass(method: Site) -> bool:
    return method.node.attr.startswith("forward_") and not method.code.startswith("self.forward")


def _plain(name: str) -> str:
    return name.lower().replace("_", "").removesuffix("loss")


@cache
def _namesakes(module: ModuleType, name: str) -> list[str]:
    """`relu` for `ReLU`, and `cat` for `concatenate`."""
    wanted = {_plain(name)}
    wanted |= {_plain(n) for group in SYNONYMS if wanted & {*map(_plain, group)} for n in group}
    public = (n for n in vars(module) if n[0] != "_" != n[-1] and _plain(n) in wanted)
    usable = (n for n in public if callable(vars(module)[n]) and may_call(vars(module)[n]))
    own = (n for n in usable if module is torch or vars(module)[n] is not torch.Tensor)
    return sorted(own, key=lambda other: (other != name, other.islower() != name.islower()))


def _spellings(spot: Spot, site: Site, name: str) -> Iterator[tuple[ModuleType, str]]:
    for module in MODULES:
        for other in _namesakes(module, name):
            code, imports = spelled(spot.sources, site, f"{module.__name__}.{other}")
            if module is builtins or not imports:
                yield module, other if module is builtins else code


def _from_elsewhere(spot: Spot, call: Site, owner: ModuleType) -> Iterator[Candidate]:
    old, has_raised = call.at(call.node.func), spot.value(call.node) is UNKNOWN
    if has_raised and owner in (np, torch) and syntax.called(call.node) in ("array", "tensor"):
        yield from _joined(spot, call)
    is_gone = has_raised and spot.conflict.says("is now removed")
    for name in dict.fromkeys(SUCCESSOR.findall(spot.conflict.message) if is_gone else ()):
        code, mistake = spot.spelled(name), f"{old.quoted} is gone from torch"
        title = f"use {quoted(code)} for {old.quoted}"
        yield Candidate(call, [changes.replace(old, code)], 1.0, title, mistake)
    is_given_data = any(has_shape(spot.value(each)) for each in call.node.args[:1])
    yield from _as_method(spot, call) if owner is builtins else ()
    given = [spot.value(each) for each in call.node.args]
    given += [item for each in given if type(each) in (list, tuple) for item in each[:1]]
    is_for_numpy = any(isinstance(each, np.ndarray | np.generic) for each in given)
    is_for_numpy &= not tensors_in(given) and syntax.called(call.node) != "tensor"
    is_for_torch = not is_for_numpy if owner is torch else bool(tensors_in(given))
    for rank, (module, code) in enumerate(_spellings(spot, call, syntax.called(call.node))):
        if module is owner or (module is torch.nn and is_given_data):
            continue
        edits = [changes.replace(old, code)]
        for keyword in call.node.keywords if module is np else ():
            if new := {"dim": "axis", "keepdim": "keepdims"}.get(keyword.arg or ""):
                edits.append(changes.renamed_keyword(call, keyword, new))
        is_misused = (owner is torch.nn) == is_given_data and torch.nn in (owner, module)
        cost = 0.8 if is_misused else 1.1 if has_raised else 1.7
        cost += 0.8 * (module is np and is_for_torch)  # which only leaves torch out
        # An array takes whatever a tensor refuses, as objects or as texts.
        cost += 0.8 * (module is np and has_raised and syntax.called(call.node) == "tensor")
        mistake = f"{call.quoted} uses {old.quoted} where it needs {quoted(code)}"
        title = f"use {quoted(code)} for {old.quoted}"
        yield Candidate(call, edits, cost + 0.02 * rank, title, mistake)


def _as_method(spot: Spot, call: Site) -> Iterator[Candidate]:
    """Python's `float(x)` and `sum(x)` are not a tensor's `x.float()` and `x.sum()`."""
    name, given = syntax.called(call.node), [*map(call.at, call.node.args)]
    if (
        len(given) == 1
        and torch.is_tensor(spot.value(given[0].node))
        and hasattr(torch.Tensor, name)
    ):
        mistake = f"{call.quoted} is Python's `{name}`, and not the tensor's"
        yield spot.replacing(call, f"{changes.atom(given[0])}.{name}()", 1.05, mistake)


def _joined(spot: Spot, call: Site) -> Iterator[Candidate]:
    """Batches that differ only in their length are made one array, where they should be joined."""
    parts = spot.value(call.node.args[0]) if len(call.node.args) == 1 else None
    if type(parts) is list and parts and all(map(has_shape, parts)):
        if len({part.shape for part in parts[:-1]}) == 1 < len({part.shape for part in parts}):
            name = "concatenate" if syntax.called(call.node) == "array" else "cat"
            mistake = f"{call.quoted} stacks batches, and the last one is shorter than the others"
            yield Candidate(call, [changes.rename(call, name)], 0.5, f"use `{name}`", mistake)


def _as_layer(spot: Spot, site: Site) -> Iterator[Candidate]:
    for module, code in _spellings(spot, site, syntax.last_name(site.node)):
        if module is torch.nn and not isinstance(spot.value(site.node), type):
            mistake = f"{site.quoted} is a function, where a layer is needed"
            yield spot.replacing(site, f"{code}()", 0.9, mistake)


def _missing_layer(spot: Spot, site: Site) -> Iterator[Candidate]:
    """A model is asked for one of torch's functions, or for another framework's way to run it."""
    owner, name = site.at(site.node.value), site.node.attr
    functions = [c for module, c in _spellings(spot, site, name) if module in MODULES[:2]]
    for rank, code in enumerate(reversed(functions)):
        mistake = f"{owner.quoted} has no `{name}`, which is a function of torch's"
        yield spot.replacing(site, code, 0.9 + 0.02 * rank, mistake)
    if not functions and owner.code != "self":
        mistake = f"{owner.quoted} has no `{name}`; a model is run by calling it"
        yield spot.replacing(site, owner.code, 1.3, mistake)


def _other_method(spot: Spot, call: Site, owner: Any) -> Iterator[Candidate]:
    """Of a value that lacks this one, or whose own takes other arguments."""
    receiver, name = call.at(call.node.func.value), syntax.called(call.node)
    if spot.value(call.node) is not UNKNOWN or not (has_shape(owner) or type(owner) is list):
        return
    given = [call.at(each).code for each in (*call.node.args, *call.node.keywords)]
    kind = type(owner).__name__
    others = {other for group in SYNONYMS if name in group for other in group} - {name}
    for other in sorted(other for other in others if hasattr(type(owner), other)):
        mistake = f"{call.quoted} uses `{name}`, which is `{other}` for a {kind}"
        title = f"use `{other}` for `{name}`"
        if (step := _conversion(spot, call, other)) and torch.is_tensor(owner):
            yield spot.replacing(call, changes.atom(receiver) + step, 0.9, mistake)
        else:
            yield Candidate(call, [changes.rename(call, other)], 1.1, title, mistake)
    if not hasattr(type(owner), name):
        for _, function in _spellings(spot, call, name):
            code = f"{function}({', '.join([receiver.code, *given])})"
            yield spot.replacing(call, code, 1.9, f"a {kind} has no `{name}`")


def _conversion(spot: Spot, call: Site, method: str) -> str:
    """`.float()` for `.astype(np.float32)`."""
    if method != "to" or not call.node.args:
        return ""
    name = re.findall(r"\w+", call.at(call.node.args[0]).code)[-1]
    short = {"float32": "float", "int64": "long", "int": "long", "float64": "double"}
    if (step := short.get(name, name)) in ("float", "long", "double", "bool", "half"):
        return f".{step}()"
    return f".to({spelled(spot.sources, call, f'torch.{name}')[0]})"
