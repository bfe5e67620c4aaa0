"""A computed tensor is given to an optimizer, or has its `requires_grad` switched."""

from __future__ import annotations

import ast

from ...inspection.bindings import bindings, fillers
from ...inspection.finding import Finding, Proposal, mark
from ...inspection.scene import Scene
from ...source import changes, syntax
from ...source.sites import Site
from ...tensors import describe, tensors_in
from ._leaves import as_leaf


def explain(scene: Scene) -> Finding | None:
    raised = scene.failure.raised
    if raised is None:
        return None
    if "optimize" not in scene.message:
        return _flag_switched(scene)
    given = tensors_in(scene.failure.frames[-1].live.f_locals.get("param_group"))
    computed = [tensor for tensor in given if not tensor.is_leaf]
    values: list[Site] = []
    for tensor in computed:
        made = scene.trace.writes.maker(tensor.grad_fn) if scene.trace and tensor.grad_fn else ()
        if made and isinstance(made[-1].parent, ast.Assign):
            values += made[-1:] * (made[-1] not in values)
            continue
        for held in scene.heap.holding(tensor)[:1]:
            listed = fillers(scene, held.parent) if held.kind == "item" and held.parent else []
            targets = bindings(scene, held.holder)
            values += listed[:1] or [*filter(None, map(syntax.assigned_value, targets))][:1]
    if not values:
        return None
    values = [
        value.at(part)
        for value in values
        for part in getattr(value.node, "elts", None) or getattr(value.node, "values", [value.node])
    ]
    name, node = scene.heap.name(computed[0]), computed[0].grad_fn
    return Finding(
        f"`{name}` ({describe(computed[0])}) is the result of {node and node.name()}, "
        "not a leaf, and an optimizer can update only leaves",
        values[0],
        "computed from a tensor that requires grad",
        mark(raised, "needs leaves"),
        [Proposal("make it a leaf after computing it", [*map(as_leaf, values)])],
    )


def _flag_switched(scene: Scene) -> Finding | None:
    site = scene.failure.stack[-1]
    owner = syntax.receiver(site)
    if isinstance(site.node, ast.Attribute):
        owner = site.at(site.node.value)
    if owner is None or not syntax.is_path(owner.node):
        return None
    name, statement = owner.code, site.statement
    keeps = not syntax.has_flag(statement, False)
    line = f"{name} = {name}.detach()" + ".requires_grad_()" * keeps
    edit = changes.replace(statement, line)
    if isinstance(site.node, ast.Call) and not isinstance(site.parent, ast.Expr):
        edit = changes.replace(site, f"{name}.detach()")
    caveat = f"No gradient flows through `{name}` to what it was computed from."
    return Finding(
        f"`{name}` is computed from tensors that require grad, so it is no leaf, "
        "and its `requires_grad` cannot be set",
        site,
        "not a leaf",
        (),
        [Proposal(f"detach `{name}`", [edit], caveat=caveat)],
    )
