"""`None` is given where a tensor is needed."""

from __future__ import annotations

import ast
import re
from difflib import get_close_matches

from ...inspection.definitions import Definitions
from ...inspection.finding import Finding, Proposal
from ...inspection.operands import layers_entered
from ...inspection.scene import Scene
from ...source import changes, syntax
from ...source.sites import Site
from ...tensors.torch_private import members
from ._non_tensor import find_non_tensor


def explain(scene: Scene) -> Finding | None:
    found = find_non_tensor(scene)
    if found is None or found.kind != "NoneType":
        return None
    definitions = Definitions(scene)
    if not found.parts:
        layers = (
            kid for e in layers_entered(scene)[::-1] for kid in members(e.layer)["module"].values()
        )
        forwards = (scene.sources.definition(type(k).forward.__code__) for k in layers)
        return next(filter(None, (_no_return("a layer's input", f) for f in forwards if f)), None)
    name, made = found.parts[0].quoted, definitions.aliases(found.parts[0])[-1]
    for _ in range(3):  # a function may pass on the `None` of another
        function = definitions.callee(made)
        if function and (finding := _no_return(name, function)):
            return finding
        made = next((definitions.aliases(each)[-1] for each in definitions.results(made)), made)
    summary = f"{name} is None" + f", which {made.quoted} gave it" * (made.quoted != name)
    proposals = [*_other_key(definitions, made)] if syntax.called(made.node) == "get" else []
    return Finding(summary, made, "gives None", proposals=proposals)


def _no_return(name: str, function: Site) -> Finding | None:
    last = function.at(function.node.body[-1])
    if not _falls_through(last.node):
        return None
    targets = [s for s in last.find(ast.Name) if isinstance(s.node.ctx, ast.Store)]
    proposals = []
    if isinstance(last.node, ast.Expr):
        proposals = [changes.replace(last, f"return {last.code}")]
    elif isinstance(last.node, ast.Return):
        targets = [s for s in function.find(ast.Name) if isinstance(s.node.ctx, ast.Store)]
        proposals = [changes.replace(last, f"return {target.code}") for target in targets[-1:]]
    elif not last.find(ast.Return):
        proposals = [changes.insert_after(last, f"return {target.code}") for target in targets[-1:]]
    return Finding(
        f"{name} is None, because `{last.location.function}` can end without a `return` of a value",
        last,
        "nothing is returned after this",
        proposals=[Proposal("return the result", [edit]) for edit in proposals],
    )


def _falls_through(statement: ast.stmt) -> bool:
    match statement:
        case ast.Return(value=value):
            return value is None
        case ast.If(body=body, orelse=orelse):
            return not orelse or _falls_through(body[-1]) or _falls_through(orelse[-1])
        case ast.With(body=body) | ast.Try(body=body):
            return _falls_through(body[-1])
    return not isinstance(statement, ast.Raise)


def _other_key(definitions: Definitions, call: Site) -> list[Proposal]:
    table = definitions.value(call.at(call.node.func.value))
    key = definitions.aliases(call.at(call.node.args[0]))[-1]
    if not isinstance(table, dict) or not isinstance(getattr(key.node, "value", None), str):
        return []
    keys = {_letters(each): each for each in reversed(table) if isinstance(each, str)}
    wanted = _letters(key.node.value)
    return [
        Proposal(
            f"look up `{keys[near]!r}`, which the table has",
            [changes.replace(key, repr(keys[near]))],
            guess=near != wanted,
        )
        for near in get_close_matches(wanted, keys, 1)
    ]


def _letters(key: str) -> str:
    return re.sub(r"[\W_]", "", key).lower()
