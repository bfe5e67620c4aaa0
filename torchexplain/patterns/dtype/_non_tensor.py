"""The value that stands where a tensor should."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...inspection.evaluate import UNKNOWN, running_expression, values_in, visible
from ...inspection.operands import failing_layer, handovers
from ...inspection.scene import Scene
from ...source import syntax
from ...source.sites import Site
from ...tensors import is_tensor


@dataclass(frozen=True)
class NonTensor:
    value: Any  # UNKNOWN for a temporary that is gone
    kind: str
    parts: list[Site]  # the operands that passed it on, the innermost first


def _is_named(value: Any, message: str) -> bool:
    if is_tensor(value):
        return False
    if "object is not callable" in message:  # an array's `size` is a number
        return type(value).__name__ in ("ndarray", "Series", "DataFrame")
    said = re.sub(r"(?s)but expected.*|must be .*?, (?:not|but)|expected \S+", "", message)
    return bool(re.search(rf"\b{re.escape(type(value).__name__)}\b", said))


def _suspects(scene: Scene) -> Iterator[Any]:
    if entered := failing_layer(scene):
        yield from entered.arguments
    for frame in scene.failure.frames[::-1]:
        node, names = running_expression(frame), visible(frame)
        if isinstance(node, ast.Attribute):
            node = node.value
        values = (
            [v for part, v in values_in(node, names) if not isinstance(part, ast.Constant)]
            if node
            else []
        )
        yield from values
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            yield from (value for _, value in values_in(node.func.value, names))
        yield from (item for value in values if type(value) in (list, tuple) for item in value[:50])
        if frame.site:
            break


def find_non_tensor(scene: Scene) -> NonTensor | None:
    raised = scene.failure.raised
    if raised is None:
        return None
    suspects = [value for value in _suspects(scene) if _is_named(value, scene.message)]
    owner = [raised.at(raised.node.value)] if isinstance(raised.node, ast.Attribute) else []
    for value in suspects:
        if parts := owner + handovers(scene, value):
            return NonTensor(value, type(value).__name__, parts)
    computed = [p for p in owner or syntax.operands(raised) if scene.value(p) is UNKNOWN]
    if suspects:
        return NonTensor(suspects[0], type(suspects[0]).__name__, [])
    named = re.search(
        r"\b(ndarray|tuple|list|NoneType|DataFrame|Series)\b",
        scene.message.partition("but expected")[0].replace("tuple of", ""),
    )
    # Of several results that are gone, only the message can tell which one it was.
    position = re.search(r"\(position (\d+)\)", scene.message)
    if position and len(computed) > 1 and scene.failure.frames[-1].site:
        computed = [*filter(None, [syntax.argument(raised, int(position[1]) - 1)])]
    return NonTensor(UNKNOWN, named[1], computed) if named and len(computed) == 1 else None


def a_kind(found: NonTensor) -> str:
    names = {"ndarray": "a NumPy array (ndarray)", "NoneType": "None", "int": "an int"}
    is_named = hasattr(type(found.value), "n_fields")  # as `max` returns, under that name
    return names.get(found.kind, "a named tuple" if is_named else f"a {found.kind}")
