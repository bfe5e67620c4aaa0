"""Edits that keep a sequence within the positions that a model has."""

from __future__ import annotations

import ast
from collections.abc import Iterator

import torch

from ..inspection.definitions import Definitions
from ..inspection.finding import Proposal
from ..inspection.operands import handovers, layers_entered
from ..inspection.scene import Scene
from ..source import changes, syntax
from ..source.sites import Site
from ._tokenizing import tokenizer_calls


def room_in(table: torch.nn.Embedding | torch.nn.EmbeddingBag) -> int:
    """RoBERTa and its kin count their positions on from that of the padding."""
    return table.num_embeddings - (0 if table.padding_idx is None else table.padding_idx + 1)


def shortened(scene: Scene, limit: int) -> Iterator[Proposal]:
    definitions = Definitions(scene)
    entered = layers_entered(scene)
    passed = handovers(scene, entered[0].input) if entered and entered[0].input is not None else []
    for part in (each for each in passed if not each.is_in("forward")):
        if _grows(part):
            edit = changes.suffixed(part, f"[:, -{_name_of(scene, part, limit)}:]")
            caveat = f"The model sees only the last {limit} tokens."
            yield Proposal(
                "keep the end of the sequence",
                [edit],
                caveat=caveat,
                cause=part,
                intent="shorter input",
            )
            return
    sites = [each for each in scene.failure.stack[::-1] if isinstance(each.node, ast.Call)]
    behind = [(site, definitions.calls_behind(site)) for site in sites]
    # A data set or a `map` hides the way from the tokenizer.
    behind += [(site, tokenizer_calls(scene)) for site in sites[:1]]
    for site, calls in behind:
        for call in (each for each in calls if _tokenizes(scene, each)):
            new = syntax.keyword(site.node, "max_new_tokens")  # they need positions too
            room = f"{limit} - {changes.atom(site.at(new.value))}" if new else str(limit)
            own = syntax.keyword(call.node, "max_length")
            if own and not new and scene.value(call.at(own.value)) in range(limit + 1):
                room = call.at(own.value).code  # it would do, if it took effect
            edits = [changes.with_keyword(call, "max_length", room)]
            truncation = syntax.keyword(call.node, "truncation")
            if truncation is None or getattr(truncation.value, "value", True) is False:
                edits.append(changes.with_keyword(call, "truncation", "True"))
            caveat = f"Tokens beyond {room} are dropped."
            yield Proposal(
                f"truncate to {room} tokens",
                edits,
                caveat=caveat,
                cause=call,
                intent="shorter input",
            )
            return


def _grows(part: Site) -> bool:
    """Whether the loop around it appends to it, as in generating text."""
    for loop in part.loops[:1]:
        for target in (
            s for s in loop.find(ast.Name) if type(s.node.ctx) is ast.Store and s.code == part.code
        ):
            value = syntax.assigned_value(target)
            if value and syntax.called(value.node) in ("cat", "concat", "hstack"):
                return True
        appends = (
            syntax.receiver(c) for c in loop.find(ast.Call) if syntax.called(c.node) == "append"
        )
        feeding = {
            name
            for each in loop.find(ast.Assign)
            if part.code in syntax.stores(each.node)
            for name in syntax.loads(each.node)
        }
        return any(each and each.code in feeding | syntax.loads(part.node) for each in appends)
    return False


def _tokenizes(scene: Scene, call: Site) -> bool:
    """Layers take a `padding` too, and `generate` a `max_length`."""
    given = {each.arg for each in call.node.keywords}
    callee = scene.value(call.at(call.node.func))
    has_options = {"return_tensors", "truncation"} & given and syntax.called(call.node) != "pad"
    return bool(has_options) or hasattr(type(callee), "tokenize")


def _name_of(scene: Scene, site: Site, limit: int) -> str:
    """The variable that says how many rows a table has."""
    tables = scene.sources.calls("Embedding", "arange", "zeros", "ones")
    sizes = {
        syntax.last_name(node)
        for table in tables
        if (size := syntax.argument(table, 0))
        for link in Definitions(scene).aliases(size)
        for node in ast.walk(link.node)
    }
    names = (n for n, v in scene.names_at(site).items() if type(v) is int and v == limit)
    return next((name for name in names if name in sizes), str(limit))
