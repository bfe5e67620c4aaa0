"""Every weight behind the loss is frozen."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from difflib import get_close_matches

import torch

from ...inspection.finding import Finding, Proposal, mark
from ...inspection.heap import Held
from ...inspection.scene import Scene
from ...report.units import counted
from ...source import changes, syntax
from ...source.lookup import is_users_class
from ...source.sites import Site
from ._cuts import first_of
from ._oracles import RECONNECTED
from ._training import names_of, stepped_next, trained

MISSPELT = ("requires_grad_", "require_grad", "required_grad", "requires_grads", "requiresGrad")


def explain(scene: Scene) -> Finding | None:
    cut = first_of(scene, "frozen")
    if cut is None or scene.trace is None:
        return None
    used = [h for h in scene.heap.tensors if id(h.value) in cut.leaves and h.kind == "parameter"]
    held = {id(weight) for weight in trained(scene)}
    weights = [h for h in used if id(h.value) in held] or used
    frozen_at = scene.trace.cuts.frozen_at
    stack = next((frozen_at[h.value] for h in weights[::-1] if h.value in frozen_at), ())
    names = names_of(scene, (h.value for h in weights))
    summary = f"no weight behind the loss requires grad: all of {names} is frozen"
    if not stack:  # before the replay, or in the model that this is a copy of
        likely = _likely_freeze(scene)
        fixes = [*_proposals(scene, (likely,), weights, len(weights) < len(used))] if likely else []
        return Finding(
            summary, likely, "freezes", (), fixes, observed=False, wants=scene.roots(weights)
        )
    freeze = next(
        (site for site in reversed(stack) if syntax.has_flag(site.statement, False)), stack[-1]
    )
    summary = (
        f"{freeze.statement.quoted} froze all {counted(len(cut.leaves), 'parameter')} behind the "
        f"loss, so nothing in {names} requires grad"
    )
    if slip := next(slips(scene), None):
        site, why, proposal = slip
        evidence = mark(freeze, "frozen here")
        return Finding(f"{summary}; {why}", site, "unfreezes nothing", evidence, [proposal])
    proposals = [*_proposals(scene, stack, weights, len(weights) < len(used))]
    return Finding(summary, freeze, "frozen here", (), proposals)


def _likely_freeze(scene: Scene) -> Site | None:
    simple = (s for s in scene.sources.find(ast.stmt) if isinstance(s.node, ast.Assign | ast.Expr))
    return next(
        (s for s in simple if syntax.uses(s, "requires_grad") and syntax.has_flag(s, False)), None
    )


def slips(scene: Scene) -> Iterator[tuple[Site, str, Proposal]]:
    """Lines that were meant to unfreeze something."""
    for site in scene.sources.find(ast.Assign):
        match site.node:
            case ast.Assign(
                targets=[ast.Attribute(value=owner, attr=name)], value=ast.Constant(value=True)
            ):
                on_module = issubclass(type(scene.value(site.at(owner))), torch.nn.Module)
                on_module |= syntax.called(owner) == "parameters"
                if name in MISSPELT or (name in ("requires_grad", "trainable") and on_module):
                    line = f"{site.at(owner).code}.requires_grad_(True)"
                    edit = changes.replace(site, line)
                    why = f"{site.quoted} only sets an attribute that torch does not read"
                    yield site, why, Proposal(f"call `{line}`", [edit], RECONNECTED)
    for loop in scene.sources.find(ast.For):
        if syntax.uses(loop, "requires_grad") and syntax.called(loop.node.iter).startswith(
            "named_"
        ):
            searched = syntax.receiver(loop.at(loop.node.iter))
            model = scene.value(searched) if searched else None
            if issubclass(type(model), torch.nn.Module):
                yield from _wrong_names(loop, model)  # type: ignore[arg-type]


def _wrong_names(loop: Site, model: torch.nn.Module) -> Iterator[tuple[Site, str, Proposal]]:
    names = [name for name, _ in torch.nn.Module.named_parameters(model)]
    layers = [*dict.fromkeys(name.rpartition(".")[0] for name in names)]
    texts = [s for s in loop.find(ast.Constant) if isinstance(s.node.value, str)]
    if len(texts) == 1 and layers:
        text = texts[0].node.value
        inside = [name[: name.index(text) + len(text)] for name in names if text in name]
        starts = ((name, name.lower().find(text.lower())) for name in names)
        recased = [name[at : at + len(text)] for name, at in starts if at >= 0]
        close = inside or recased or get_close_matches(text, layers, 1, 0.75)
        meant = close[0] if close else layers[-1].partition(".")[0]
        why = f"{texts[0].quoted} picks none of the layers, which are `{'`, `'.join(layers[-6:])}`"
        edit = changes.replace(texts[0], f'"{meant}"')
        caveat = f"`{meant}` is trained, and the rest stays frozen."
        yield texts[0], why, Proposal(f"name `{meant}`", [edit], RECONNECTED, caveat)


def _proposals(
    scene: Scene, stack: tuple[Site, ...], weights: list[Held], chosen: bool
) -> Iterator[Proposal]:
    """`chosen`: the optimizer holds only some of the layers, and so tells which were meant."""
    at = next((s for s in reversed(scene.failure.stack) if s.loops), scene.failure.stack[-1])
    within = bool(at.loops) and any(at.loops[-1].contains(site) for site in stack)
    within |= len(stack) > 1 and stack[0] == scene.failure.stack[0]
    start = _forward_begins(scene) if within else _training_begins(scene)
    layers = [*dict.fromkeys(h.parent for h in weights if h.parent)]
    assert scene.trace

    def unfreeze(modules: list[Held], caveat: str = "", guess: bool = False) -> Iterator[Proposal]:
        names = [scene.spelling(held.value, start) for held in modules]
        if names and all(names):
            place = start if within else _before_optimizer(stack[0]) or start
            lines = "\n".join(f"{name}.requires_grad_(True)" for name in names)
            title = f"unfreeze `{'`, `'.join(map(str, names))}`"
            for where in dict.fromkeys([place, start]):
                edits = [changes.insert_before(where, lines)]
                yield Proposal(title, edits, RECONNECTED, caveat, intent=caveat, guess=guess)

    everything = _covering(layers, {id(h.value) for h in weights})
    heads = _replaced(scene, layers) or _beside_a_backbone(layers)
    was_trained = any(h.value.grad is not None for h in weights) and not _loads_weights(scene)
    is_copy = any(scene.trace.objects.last(held.value, "copied") for held in layers)
    if chosen or within or is_copy or len(layers) == 1:
        yield from unfreeze(everything)
        return
    all_of_it = "Every layer is trained."
    if heads:
        yield from unfreeze(heads, "Only the new layers are trained.")
    certain = bool(heads) or (was_trained and bool(stepped_next(scene)))
    if not certain and _follows_the_optimizer(scene, stack[0]):
        edit = changes.delete(stack[0].statement)
        yield Proposal("do not freeze what the optimizer trains", [edit], RECONNECTED)
    yield from unfreeze(everything, all_of_it, not certain)
    if not heads:
        yield from unfreeze(layers[-1:], "Only the last layer is trained.", not certain)


def _follows_the_optimizer(scene: Scene, freeze: Site) -> bool:
    """To train only a head, people freeze the rest before they build the optimizer."""
    built = scene.sources.calls(*torch.optim.__all__)
    earlier = (each for each in built if each.source is freeze.source and each.line < freeze.line)
    return any(earlier) and not freeze.loops and not _loads_weights(scene)


def _loads_weights(scene: Scene) -> bool:
    return bool(scene.sources.calls("load_state_dict", "from_pretrained"))


def _forward_begins(scene: Scene) -> Site:
    cut = first_of(scene, "frozen")
    met = syntax.meeting(cut.stack, scene.failure.stack) if cut else None
    return met[0] if met else scene.failure.stack[-1].statement


def _training_begins(scene: Scene) -> Site:
    cut = first_of(scene, "frozen")
    return (cut.stack if cut else scene.failure.stack)[0].statements[-1]


def _before_optimizer(freeze: Site) -> Site | None:
    """An optimizer may be given only the parameters that require grad."""
    later = (s for s in freeze.statements[-1].block if s.line > freeze.line)
    filtering = (s for s in later if syntax.uses(s, "requires_grad"))
    return next((s for s in filtering if syntax.uses(s, *torch.optim.__all__)), None)


def _covering(layers: list[Held], weights: set[int]) -> list[Held]:
    """The largest modules that hold these layers and no other weight."""
    found = []
    for layer in layers:
        modules = (h for h in layer.chain if issubclass(type(h.value), torch.nn.Module))
        inside = (h for h in modules if {*map(id, torch.nn.Module.parameters(h.value))} <= weights)
        found.append(next(inside, layer))
    return [*{id(held.value): held for held in found}.values()]


def _beside_a_backbone(layers: list[Held]) -> list[Held]:
    """The layers that a model of the user's has beside a library's, which comes trained."""

    def is_a_librarys(held: Held) -> bool:
        kind = type(held.value)
        is_foreign = not (is_users_class(kind) or kind.__module__.startswith("torch."))
        return is_foreign and issubclass(kind, torch.nn.Module)

    own = [layer for layer in layers if not any(map(is_a_librarys, layer.chain))]
    return own if len(own) < len(layers) else []


def _replaced(scene: Scene, layers: list[Held]) -> list[Held]:
    """The layers that the user put into a model after it was built."""
    targets = (s.at(t) for s in scene.sources.find(ast.Assign) for t in s.node.targets)
    outside = (t for t in targets if not isinstance(t.node, ast.Name) and not t.is_in("__init__"))
    names = {t.code.partition(".")[2] or t.code for t in outside}
    found = (
        held
        for layer in layers
        for held in layer.chain[1:]
        if held.path_from(held.root)[1:] in names or held.path in names
    )
    return [*dict.fromkeys(found)]
