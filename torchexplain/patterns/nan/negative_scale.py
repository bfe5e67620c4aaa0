"""A distribution's scale, rate or concentration is not positive."""

from __future__ import annotations

import ast
import re

from ...inspection.definitions import Definitions
from ...inspection.finding import Finding
from ...inspection.operands import library_frames, operand_notes
from ...inspection.scene import Scene
from ...source import syntax
from ...tensors import is_tensor, spread

POSITIVE = re.compile(
    r"(?s)Expected parameter (\w+) .{0,400}?constraint (?:GreaterThan|Independent\w*\(GreaterThan)"
)


def explain(scene: Scene) -> Finding | None:
    said, raised = POSITIVE.search(scene.message), scene.failure.raised
    if said is None or raised is None or not isinstance(raised.node, ast.Call):
        return None
    name, frame = said[1], library_frames(scene)[0].live
    order = frame.f_code.co_varnames[1 : frame.f_code.co_argcount]
    part = syntax.argument(raised, (*order, name).index(name), name)
    tensor = frame.f_locals.get(name)
    values = spread(tensor) if is_tensor(tensor) else None
    if part is None or values is None:
        return None
    chain = Definitions(scene).aliases(part)
    made = chain[-1] if chain[-1].function is part.function else part
    summary = f"the {name} {part.quoted} is {values}, and must be positive"
    # Any function with positive results ends this error, so the general edits must compete.
    return Finding(summary, made, "not kept positive", operand_notes(scene), observed=False)
