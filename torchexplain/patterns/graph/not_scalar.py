"""The loss was never reduced to one number."""

from __future__ import annotations

import ast
from collections.abc import Iterator

import torch

from ...inspection.feeding import definitions, feeders, origins
from ...inspection.finding import Finding, Proposal, mark
from ...inspection.scene import Scene
from ...source import changes, syntax
from ...source.changes import Change
from ...source.sites import Site
from ...tensors import is_tensor, tensors_in, torch_private
from ._training import failed_loss, loss_of, stepped_next

CAVEATS = {
    "mean": "The elements are averaged, as the built-in losses do.",
    "sum": "The elements are added up, so the gradient grows with their number.",
}


def explain(scene: Scene) -> Finding | None:
    loss, call = failed_loss(scene), scene.failure.raised
    given = tensors_in(torch_private.outputs_being_seeded(scene.failure.frames[-1].live))
    tensor = next((t for t in given if t.numel() != 1), None)
    if loss is None or call is None or tensor is None:
        return None
    facts = f"{loss.quoted} has shape {list(tensor.shape)}, and backward needs one number"
    if not tensor.numel():
        return Finding(f"{facts}; it is empty", loss, "is empty")
    term, beside = _unreduced(scene, loss)
    flow = feeders(scene, term)
    per_element = next((s for s in flow if _keeps_elements(s)), None)
    if per_element is None:
        per_element = next(filter(None, (_criterion(scene, site) for site in flow)), None)
    trains = syntax.called(call.node) != "grad" and (
        stepped_next(scene) or bool(call.loops) or loss_of(call) is None
    )
    summed = any(syntax.uses(site, "sum") and not syntax.uses(site, "mean") for site in beside)
    ways = ["mean", "sum"] if (trains or per_element) and not summed else ["sum", "mean"]
    proposals = [*_proposals(scene, loss, term, per_element, ways)]
    if not trains and not per_element:  # the outputs themselves are still wanted as they are
        title = "differentiate the sum, which gives each sample its own gradient"
        proposals = [Proposal(title, [changes.suffixed(loss, ".sum()")])]
    if per_element:
        summary = f'`reduction="none"` keeps a loss for each element: {facts}'
        evidence = mark(term, "not reduced") if term.line != per_element.line else []
        return Finding(summary, per_element, "keeps every element", evidence, proposals)
    site, why = (term, f": {term.quoted} is not reduced") if trains else (call, "")
    return Finding(facts + why, site, "not one number", (), proposals)


def _keeps_elements(site: Site) -> bool:
    reduction, old = (syntax.keyword(site.node, name) for name in ("reduction", "reduce"))
    values = [getattr(k.value, "value", None) for k in (reduction, old) if k]
    return "none" in values or False in values


def _criterion(scene: Scene, site: Site) -> Site | None:
    """The line that built a loss module which does not reduce."""
    module = scene.value(site)
    if scene.trace and issubclass(type(module), torch.nn.Module):
        built = scene.trace.objects.last(module, "built")
        if built and built.stack and vars(module).get("reduction") == "none":
            return built.stack[-1]
    return None


def _unreduced(scene: Scene, site: Site) -> tuple[Site, list[Site]]:
    """The term that has several elements, and the terms that are added to it."""
    beside: list[Site] = []
    for _ in range(12):
        node = site.node
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub | ast.Mult):
            parts = [site.at(node.left), site.at(node.right)]
            single = [part for part in parts if _is_single(scene, part)]
            if len(single) != 1:
                break
            if not isinstance(node.op, ast.Mult):
                beside += feeders(scene, single[0])[:3]
            site = parts[1 - parts.index(single[0])]
        elif isinstance(node, ast.Name | ast.Call) and (behind := origins(scene, site)):
            # A model's outputs are needed whole. A loss module is given a target too.
            if isinstance(node, ast.Call) and behind[0].is_in("forward") and len(node.args) < 2:
                break
            targets = definitions(scene, site) if isinstance(node, ast.Name) else []
            if any(isinstance(t.statement.node, ast.For) for t in targets[:1]):
                break
            if len(behind) > 1 and targets and isinstance(targets[0].parent, ast.AugAssign):
                if not isinstance(targets[0].parent.op, ast.Add):
                    break
            site = behind[0]
        else:
            break
    return site, beside


def _is_single(scene: Scene, site: Site) -> bool:
    node, value = site.node, scene.value(site)
    if is_tensor(value):
        return value.numel() == 1
    if isinstance(node, ast.BinOp):
        return all(_is_single(scene, site.at(side)) for side in (node.left, node.right))
    reduces = syntax.called(node) in ("mean", "sum") and syntax.receiver(site)
    return type(value) in (int, float) or bool(reduces and not (node.args or node.keywords))


def _proposals(
    scene: Scene, loss: Site, term: Site, per_element: Site | None, ways: list[str]
) -> Iterator[Proposal]:
    places = [term, loss]
    if isinstance(loss.node, ast.Name):
        places[1:1] = origins(scene, loss)[:1]
    if _is_read_by_element(scene, loss, term):
        places.reverse()
    masks = [name for name in term.find(ast.Name) if _is_a_mask(scene.value(name))]
    if masks and isinstance(getattr(term.node, "op", None), ast.Mult):
        caveat = f"The elements that {masks[0].quoted} keeps are averaged."
        for place in places:
            edit = changes.suffixed(place, f".sum() / {masks[0].code}.sum()")
            if isinstance(place.parent, ast.stmt):
                yield Proposal("average over the mask", [edit], None, caveat, intent="mask")
    for way in ways:
        options = [[changes.suffixed(place, f".{way}()")] for place in places]
        if way == "mean" and per_element:
            options[:0] = _default_reduction(scene, term, per_element)
        caveat, intent = (CAVEATS[way], way) if len(ways) > 1 else ("", "")
        for edits in options:
            yield Proposal(
                f"take the {way} of the loss", edits, None, caveat, None, True, intent=intent
            )


def _is_a_mask(value: object) -> bool:
    return is_tensor(value) and not value.requires_grad and bool((value.bool() == value).all())


def _is_read_by_element(scene: Scene, loss: Site, term: Site) -> bool:
    """Whether code beside the backward has a use for the single elements."""
    names = syntax.stores(term.statement.node)
    for use in syntax.in_scope(term, ast.Name):
        if use.node.id in names and isinstance(use.node.ctx, ast.Load):
            if use not in feeders(scene, loss) and not syntax.uses(use.statement, "item"):
                return True
    return False


def _default_reduction(scene: Scene, term: Site, built: Site) -> list[list[Change]]:
    """The loss's own mean, which knows of class weights and ignored labels."""
    keyword = syntax.keyword(built.node, "reduction") or syntax.keyword(built.node, "reduce")
    if keyword is None:
        return []
    if term.contains(built):
        in_use = _is_read_by_element(scene, failed_loss(scene) or term, term)
        return [] if in_use else [[changes.without_argument(built, keyword)]]
    called = {syntax.called(call.node) for call in term.find(ast.Call)}
    if not (name := min(called & syntax.stores(built.statement.node), default="")):
        return []
    mentions = [n for n in scene.sources.find(ast.Name) if n.node.id == name]
    calls = [
        n
        for n in mentions
        if type(n.node.ctx) is ast.Load and n.statement.code != term.statement.code
    ]
    if not calls:
        return [[changes.without_argument(built, keyword)]]
    if built.source is not term.source and len(mentions) - len(calls) > 2:
        own = [n for n in mentions if n.source is built.source and n.line >= built.line]
        return [[changes.replace(n, f"{name}_per_element") for n in own]]
    return []
