"""A NumPy array, a table or a list of numbers is given where a tensor is needed."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from ...inspection.definitions import Definitions
from ...inspection.evaluate import UNKNOWN
from ...inspection.finding import Finding, Proposal, mark
from ...inspection.heap import is_table
from ...inspection.operands import failing_layer, given
from ...inspection.scene import Scene
from ...replay.native_sizes import holds_itself
from ...source import changes, syntax
from ...source.sites import Site
from .._casting import as_tensor
from .._devices import device_spellings
from ._non_tensor import NonTensor, a_kind, find_non_tensor

TABLES = ("DataFrame", "Series")


def explain(scene: Scene) -> Finding | None:
    found = find_non_tensor(scene)
    if found is None or not found.parts or found.kind in ("str", "bool"):
        return None
    if holds_itself(found.value):  # no patch may unfold that
        return None
    if found.kind in ("int", "float") and "must be tuple of" in scene.message:  # sizes are wanted
        return None
    outer, definitions = found.parts[-1], Definitions(scene)
    binding = definitions.binding(outer)
    rebound = _rebinding(outer, binding)
    made = definitions.aliases(outer)[-1]
    site = rebound or (
        made if "numpy" in {syntax.called(c.node) for c in made.find(ast.Call)} else outer
    )
    origin = binding.statement if binding and binding.statement != site.statement else None
    return Finding(
        f"{outer.quoted} is {a_kind(found)}, and is never turned into a tensor",
        site,
        f"{a_kind(found)} from here on" if site != outer else "not a tensor",
        mark(origin if origin and isinstance(origin.node, ast.Assign) else None, "assigned here"),
        [*_converted(scene, found)],
        subject=outer.code,
    )


def _rebinding(part: Site, binding: Site | None) -> Site | None:
    """A loop's later line that replaces what was a tensor on the first round."""
    if binding is None or not isinstance(part.node, ast.Name) or not part.loops:
        return None
    for target in syntax.assignments(part, part.node.id):
        if (
            target.line > part.line
            and target.loops
            and not any(s.contains(binding) for s in target.loops[:1])
        ):
            first = syntax.assigned_value(binding)
            if first and isinstance(first.node, ast.Call) and syntax.called(first.node) != "reset":
                return target.statement
    return None


def _converted(scene: Scene, found: NonTensor) -> Iterator[Proposal]:
    entered = failing_layer(scene)
    others = [*(entered.layer.parameters() if entered else ()), *given(scene)]
    gpu = next((tensor.device for tensor in others if not tensor.is_cpu), None)
    for part in dict.fromkeys([found.parts[-1], found.parts[0]]):
        extra = f", device={device_spellings(scene, part, gpu)[0]}" if gpu else ""
        if syntax.called(part.node) == "numpy" and (tensor := syntax.receiver(part)):
            yield Proposal("pass the tensor itself", [changes.replace(part, tensor.code)])
        for dtype in _types(found.value):
            wrap, *imports = as_tensor(scene, part, dtype, extra)
            if found.kind in TABLES:
                text = wrap.text.replace(
                    f"({part.code}", f"({changes.atom(part)}.to_numpy(copy=True)", 1
                )
                wrap = changes.replace(part, text)
            yield Proposal(f"make a tensor of {part.quoted}", [wrap, *imports])


def _types(value: Any) -> list[torch.dtype | None]:
    """Floats take the weights' type at once; whole numbers may be ids or labels."""
    while type(value) in (list, tuple) and value:
        value = value[0]
    if is_table(value):
        value = value.iloc[:1].to_numpy()
    whole = type(value) in (int, bool) or (
        isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "iub"
    )
    return [None] if whole and value is not UNKNOWN else [torch.get_default_dtype()]
