"""An operand got its element type on an earlier line, and the failing call needs another."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

import torch

from ...inspection.definitions import Definitions
from ...inspection.finding import Finding, Proposal, mark
from ...inspection.operands import called_by, failing_layer, handovers, operand_notes
from ...inspection.scene import Scene
from ...inspection.trail import Stage, layer_name, sample_part, stages_from, wanted_for
from ...probes.steps import Made
from ...source import changes, syntax
from ...source.sites import Site
from ...tensors import on_host, type_name
from .._casting import as_tensor, cast, suffix
from ._stray import Stray, find_stray, survives

WALK_LIMIT = 300
FROM_NUMPY = "NumPy and pandas make float64"


def explain(scene: Scene) -> Finding | None:
    if (stray := find_stray(scene)) is None:
        return None
    stages = _origins(scene, stray)
    sites = [*filter(None, (_site(scene, stage) for stage in stages))]
    has, needs = type_name(stray.tensor.dtype), type_name(stray.needed)
    entered = failing_layer(scene)
    user = layer_name(scene, entered.layer) if entered else "the operation"
    summary = f"{called_by(scene, stray.tensor)} is {has} where {user} needs {needs}"
    site = sites[0] if sites else _last_assigned(scene, stray)
    if sites and not summary.startswith(sites[0].quoted):
        summary += f"; {_how(stages[0], sites[0], has)}"
    proposals = [*_at_origins(scene, stray, stages), *_at_use(scene, stray)]
    if _are_pixels(stray):
        proposals = _scaled_or_not(proposals)
    elif spared := [*_sparing_integers(stray, stages)]:
        caveat = f"{has} may have rounded them already."
        proposals = [*spared, *(replace(p, guess=True, caveat=caveat) for p in proposals)]
    elif not survives(stray.tensor, stray.needed):
        caveat = f"Converting to {needs} changes the values."
        proposals = [p if p.caveat else replace(p, guess=True, caveat=caveat) for p in proposals]
    evidence = [e for other in sites[1:3] for e in mark(other, f"{has} too")]
    return Finding(
        summary,
        site,
        f"{has} from here on" if sites else "last assigned here",
        [*evidence, *operand_notes(scene)],
        proposals,
        observed=bool(sites) or site is None,
        wants=wanted_for(scene, stages),
        subject=f"{has} {site and site.code}",
    )


def _origins(scene: Scene, stray: Stray) -> list[Stage]:
    """The stages at which the type came in, the nearest first."""
    steps = scene.trace.steps if scene.trace else None
    first = steps.of(stray.tensor) if steps and steps.active else None
    seen = [first] if first else []
    found: dict[object, Stage] = {}
    for step in seen:
        parents = [
            p for p in step.parents if p.dtype == step.dtype and _can_convert(step, p, stray)
        ]
        if step.op.endswith(("_like", "argmax", "argmin")) or step.op.startswith("new_"):
            parents = []
        if step.op in ("index", "gather", "index_select", "_pack_padded_sequence"):
            parents = [parent for parent in parents if parent is step.parents[0]]
        if not parents:
            found.setdefault((step.stack[-1:], step.field), _stage_of(step, seen))
        elif len(seen) < WALK_LIMIT:
            seen += [parent for parent in parents if parent not in seen]
    return [*found.values()]


def _can_convert(step: Made, parent: Made, stray: Stray) -> bool:
    """A column of labels is whole numbers; the table that it was cut from need not be."""
    if parent.is_weight:  # unless it is the odd one, as when it was loaded from NumPy
        return parent.dtype == torch.float64 and step.op in ("embedding", "t")
    if stray.needed.is_floating_point:
        return True
    if (earlier := parent.tensor()) is not None:
        return survives(earlier, stray.needed) and len(parent.shape) <= len(step.shape) + 1
    return step.op in ("stack", "cat", "view", "_to_copy", "unsqueeze", "squeeze", "clone", "index")


def _stage_of(step: Made, seen: list[Made]) -> Stage:
    """With the later ops of the same expression, which tell whether it was collated."""
    later = [each for each in seen if each.stack == step.stack and each.op]
    return Stage((step, *later), stages_from(step)[0].given)


def _site(scene: Scene, stage: Stage) -> Site | None:
    part = sample_part(scene, stage) if stage.is_collated else None
    return (
        Definitions(scene).aliases(part)[-1]
        if part and isinstance(part.node, ast.Name)
        else part or stage.site
    )


def _how(stage: Stage, site: Site, has: str) -> str:
    if stage.ops & {"div"} and stage.given and not stage.given.dtype.is_floating_point:
        return f"`/` in {site.quoted} gives floats even for integers"
    brought = stage.result.op == "lift_fresh" and has == "float64"
    return f"{site.quoted} makes it {has}" + (f" ({FROM_NUMPY})" if brought else "")


def _last_assigned(scene: Scene, stray: Stray) -> Site | None:
    outermost = handovers(scene, stray.tensor)[-1:]
    return Definitions(scene).aliases(outermost[0])[-1] if outermost else None


def _at_origins(scene: Scene, stray: Stray, stages: list[Stage]) -> Iterator[Proposal]:
    edits, needs = [], type_name(stray.needed)
    for stage in stages[:4]:
        site = stage.expression
        if site and not stray.needed.is_floating_point and _converts_others(scene, site):
            return
        if (
            site
            and isinstance(getattr(site.node, "op", None), ast.Div)
            and stray.needed == torch.long
        ):
            left, right = (changes.atom(site.at(n)) for n in (site.node.left, site.node.right))
            edit = changes.replace(site, f"{left} // {right}")
            yield Proposal(
                "divide with `//`, which keeps integers", [edit], caveat="It rounds down."
            )
            return
        if site and stage.ops & {"argmax", "argmin"} and stray.needed.is_floating_point:
            if scores := syntax.subject(site):
                yield Proposal(
                    "pass the scores themselves", [changes.replace(site, scores.code)], alone=True
                )
        if site and not any(
            s.expression and s is not stage and s.expression.contains(site) for s in stages
        ):
            edits += cast(scene, site, stray.needed)
        elif stage.is_collated and (part := sample_part(scene, stage)):
            edits += as_tensor(scene, part, stray.needed)
    if edits:
        yield Proposal(f"make it {needs} where it comes in", edits)


def _sparing_integers(stray: Stray, stages: list[Stage]) -> Iterator[Proposal]:
    """Ids that were cast to half precision with the rest of a batch cannot be cast back."""
    for stage in (
        stages[:1] if stray.tensor.element_size() == 2 and stray.needed == torch.long else ()
    ):
        site, given = stage.expression, stage.given
        if site and given and given.dtype == stray.needed and (inner := syntax.receiver(site)):
            moved = changes.atom(inner) + (
                "" if stray.tensor.is_cpu else f'.to("{stray.tensor.device}")'
            )
            text = f"{site.code} if {changes.atom(inner)}.is_floating_point() else {moved}"
            edit = changes.replace_with_sum(site, text)
            yield Proposal("convert only the floats", [edit])


def _converts_others(scene: Scene, site: Site) -> bool:
    """A line that serves several tensors must not round them all."""
    if any(
        isinstance(n, ast.ListComp | ast.DictComp | ast.GeneratorExp | ast.Lambda)
        for n in site.source.ancestors(site.node)
    ):
        return True
    name = site.function.name if site.function else None
    mentions = (
        s
        for kind in (ast.Name, ast.Attribute)
        for s in scene.sources.find(kind)
        if syntax.last_name(s.node) == name
    )
    takes_data = not {*syntax.parameters(site)}.isdisjoint(syntax.loads(site.node) - {"self"})
    uses = [*mentions] if takes_data and not str(name).startswith("__") else []
    return len(uses) > 1 or any(
        not isinstance(use.parent, ast.Call) or use.parent.func is not use.node or use.loops
        for use in uses
    )


def _at_use(scene: Scene, stray: Stray) -> Iterator[Proposal]:
    parts = [part for part in handovers(scene, stray.tensor) if not _is_written_to(part)]
    parts = parts or _in_forward_pass(scene, stray)
    for part in dict.fromkeys([*parts[-1:], *parts[:1]]):
        title = f"convert {part.quoted} to {type_name(stray.needed)} where it is used"
        yield Proposal(title, [changes.suffixed(part, suffix(stray.needed))])


def _is_written_to(part: Site) -> bool:
    """A converted copy would take the write, and the tensor itself would stay as it was."""
    nodes = [part.node, *([part.parent] if getattr(part.parent, "value", 0) is part.node else [])]
    return any(isinstance(getattr(node, "ctx", None), ast.Store) for node in nodes)


def _in_forward_pass(scene: Scene, stray: Stray) -> list[Site]:
    """Where backward raised, the operand of the forward call is still in a variable."""
    names = {held.key for held in scene.heap.holding(stray.tensor) if held.parent is None}
    calls = (
        scene.failure.raised.at(scene.failure.raised.scope).find(ast.Call)
        if scene.failure.raised
        else []
    )
    return [
        part for call in calls[::-1] for part in syntax.operands(call)[:2] if part.code in names
    ][:1]


def _are_pixels(stray: Stray) -> bool:
    tensor = stray.tensor
    values = on_host(tensor) if tensor.dtype == torch.uint8 and tensor.dim() > 1 else None
    return values is not None and stray.needed.is_floating_point and bool((values > 127).any())


def _scaled_or_not(proposals: list[Proposal]) -> list[Proposal]:
    scaled = []
    for proposal in proposals:
        first, *rest = proposal.changes
        if ".float()" in first.text or "as_tensor" in first.text:
            edit = replace(first, text=f"{first.text}.div(255)")
            caveat = "Values then run from 0 to 1."
            title = f"{proposal.title}, and scale it"
            scaled.append(Proposal(title, [edit, *rest], caveat=caveat, intent="scaled"))
    caveat = "Values stay between 0 and 255."
    return [*scaled, *(replace(p, intent="raw", caveat=caveat) for p in proposals)]
