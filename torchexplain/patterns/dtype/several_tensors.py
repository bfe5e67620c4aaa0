"""A tuple, a list or a model's output object is given where one tensor is needed."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

import torch

from ...inspection.building import building, wanted_to_build
from ...inspection.definitions import Definitions
from ...inspection.evaluate import UNKNOWN
from ...inspection.finding import Finding, Proposal, mark
from ...inspection.operands import failing_layer, layers_entered
from ...inspection.scene import Scene
from ...inspection.trail import layer_name
from ...source import changes
from ...source.imports import spelled
from ...source.sites import Site
from ...tensors import is_tensor, tensors_in
from ...tensors.torch_private import members
from ._non_tensor import NonTensor, a_kind, find_non_tensor

GIVE_TUPLES = (torch.nn.RNNBase, torch.nn.MultiheadAttention, torch.nn.LSTMCell)
OUTPUT_KEYS = ("logits", "out", "last_hidden_state")


def explain(scene: Scene) -> Finding | None:
    found = find_non_tensor(scene)
    unseen = found and found.value is UNKNOWN and found.kind in ("tuple", "list")
    if found is None or not (unseen or tensors_in(found.value)):
        return None
    definitions = Definitions(scene)
    if not found.parts:
        return _between_layers(scene, found)
    made = definitions.aliases(found.parts[0])[-1]
    callee = definitions.value(made.at(made.node.func)) if isinstance(made.node, ast.Call) else None
    name = f"{found.parts[0].quoted} is {a_kind(found)}, not a tensor"
    if isinstance(callee, GIVE_TUPLES):
        summary = f"{name}: {layer_name(scene, callee)} also returns its state or weights"
        proposals = [Proposal("take the output alone", [changes.suffixed(made, "[0]")])]
        return Finding(summary, made, f"gives {a_kind(found)}", proposals=proposals)
    results = definitions.results(made)
    if results and found.kind == "list":
        return _listed(scene, found, name, results[0])
    returned = [definitions.aliases(each)[-1] for each in results]
    for inner in returned:
        if isinstance(inner.node, ast.Call) and isinstance(
            definitions.value(inner.at(inner.node.func)), GIVE_TUPLES
        ):
            made = inner
    if isinstance(made.node, ast.List | ast.ListComp):
        return _listed(scene, found, name, found.parts[0], made)
    binding = definitions.binding(made) if isinstance(made.node, ast.Name) else None
    site = binding.statement if binding and isinstance(binding.statement.node, ast.For) else made
    evidence = [item for each in returned[:1] for item in mark(each, f"returns {a_kind(found)}")]
    return Finding(
        name + f": {made.quoted} gives it whole" * (made.code != found.parts[0].code),
        site,
        f"gives {a_kind(found)}",
        evidence,
        [*_picked(found, made)],
    )


def _picked(found: NonTensor, made: Site) -> Iterator[Proposal]:
    value = found.value
    is_tuple = found.kind == "tuple" or isinstance(value, tuple)
    places = [*dict.fromkeys([made, found.parts[0]] if is_tuple else [found.parts[0], made])]
    if isinstance(value, dict):
        keys = [key for key in OUTPUT_KEYS if key in value] or [
            k for k in value if is_tensor(value[k])
        ]
        picks = [
            f'["{key}"]' if type(value).__module__ in ("builtins", "collections") else f".{key}"
            for key in keys
        ]
    elif hasattr(type(value), "n_fields"):  # as `max` returns: values and indices
        picks = [".values", ".indices"] if hasattr(value, "values") else ["[0]"]
    else:
        picks = (
            ["[0]"] if value is UNKNOWN else [f"[{i}]" for i, v in enumerate(value) if is_tensor(v)]
        )
    for pick in picks[:3]:
        for place in places:
            caveat = "The other parts go unused." if len(picks) > 1 else ""
            edit = changes.suffixed(place, pick)
            yield Proposal(
                f"take `{pick}` of it", [edit], caveat=caveat, alone=len(picks) > 1, intent=pick
            )


def _listed(
    scene: Scene, found: NonTensor, name: str, site: Site, made: Site | None = None
) -> Finding:
    ways = [("cat", ", dim=1"), ("stack", ""), ("cat", ""), ("cat", ", dim=-1")]
    parts = tensors_in(found.value)
    if not layers_entered(scene) or made or all(part.dim() < 2 for part in parts):
        same = len({part.shape for part in parts}) <= 1
        ways = [("stack", ""), ("cat", "")] if same else [("cat", "")]
        ways = ways[::-1] if parts and parts[0].dim() > 1 and len(parts[0]) == 1 else ways
    if parts and len(parts) == 1 and not made:
        return Finding(
            name,
            site,
            "gives a list",
            proposals=[Proposal("take its one tensor", [changes.suffixed(site, "[0]")])],
        )
    proposals = []
    for function, axis in ways:
        word, imports = spelled(scene.sources, site, f"torch.{function}")
        edit = changes.replace(site, f"{word}({site.code}{axis})")
        title = f"join the tensors with `{function}`{axis.replace(', ', ' along ')}"
        proposals.append(Proposal(title, [edit, *imports], alone=True))
    evidence = mark(made if made and made.line != site.line else None, "the list")
    return Finding(
        f"{name}: its tensors are never joined", site, "a list of tensors", evidence, proposals
    )


def _between_layers(scene: Scene, found: NonTensor) -> Finding | None:
    """A `Sequential` passes each layer's result on as it is."""
    entered = layers_entered(scene)
    holders = (e.layer for e in entered[::-1] if isinstance(e.layer, torch.nn.Sequential))
    if (failing := failing_layer(scene)) is None or (holder := next(holders, None)) is None:
        return None
    layers: list[Any] = [*members(holder)["module"].values()]
    at = next(i for i, layer in enumerate(layers) if any(layer is e.layer for e in entered))
    before = layers[at - 1]
    giver, taker = layer_name(scene, before), layer_name(scene, failing.layer)
    name = f"{giver} gives {taker} {a_kind(found)}, not a tensor"
    forward = scene.sources.definition(type(before).forward.__code__)
    returns = (
        [r.at(r.node.value) for r in forward.find(ast.Return) if r.node.value] if forward else []
    )
    if returns and found.kind == "list":
        return _listed(scene, found, name, returns[0])
    if returns:
        edit = changes.suffixed(returns[0], "[0]")
        return Finding(
            name,
            returns[0],
            f"returns {a_kind(found)}",
            proposals=[Proposal("return the first part alone", [edit], guess=True)],
        )
    built = building(scene, before)[-1:]
    return Finding(
        name,
        built[0] if built else None,
        f"returns {a_kind(found)}",
        wants=wanted_to_build(scene, before),
    )
