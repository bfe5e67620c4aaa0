"""Labels count from 1, have gaps or hold a marker, or the model has too few classes."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

from ...inspection.building import building, wanted_to_build
from ...inspection.definitions import Definitions
from ...inspection.finding import Finding, Proposal
from ...inspection.operands import (
    CLASS_LOSSES,
    failing_layer,
    functional_call,
    given,
    library_frames,
)
from ...inspection.scene import Scene
from ...inspection.trail import layer_name, trail_of
from ...source import changes, syntax
from ...source.imports import spelled
from ...source.sites import Site, Stack
from .._resizing import output_attribute, resize_output, respelled
from ._indices import Indices, out_of_range

BINNINGS = ("digitize", "bucketize")
MARKERS = (-100, -1, 255)


def explain(scene: Scene) -> Finding | None:
    if "Class values must" in scene.message:
        return _one_hot(scene)
    name, arguments = functional_call(scene) or ("", [])
    if name not in CLASS_LOSSES:
        return None
    options = (frame.live.f_locals.get("ignore_index") for frame in library_frames(scene))
    scores, ignored = arguments[0], next((each for each in options if type(each) is int), -100)
    found = out_of_range(scene, arguments[1], scores.shape[min(1, scores.dim() - 1)], ignored)
    if found is None:
        return None
    trail = trail_of(scene, scores)
    head = next((stage.layer for stage in trail if output_attribute(stage.layer)), None)
    giver = layer_name(scene, head) if head else "the model"
    facts = f"{found.facts}, but {giver} gives {found.limit} classes, 0 to {found.limit - 1}"
    wider = [*resize_output(scene, trail, found.values[-1] + 1, shared=True)]
    built = building(scene, head)[-1:] if head else ()
    wider = wider or [*_num_labels(found, building(scene, head) if head else ())]
    wants = wanted_to_build(scene, head) if head else frozenset()
    return _finding(found, facts, wider, next(iter(built), None), wants)


def _num_labels(found: Indices, built: Stack) -> Iterator[Proposal]:
    """Models from the transformers library have two classes unless told."""
    calls = Definitions(found.scene, built).calls_behind(built[-1] if built else None)
    configs = [call for call in calls if syntax.called(call.node).endswith("Config")]
    for call in (configs or [c for c in calls if syntax.called(c.node) == "from_pretrained"])[:1]:
        count, code = next(_class_lists(found), (found.values[-1] + 1, ""))
        edit = changes.with_keyword(call, "num_labels", code or str(count))
        yield Proposal(f"ask for {count} classes", [edit], cause=call)


def _class_lists(found: Indices) -> Iterator[tuple[int, str]]:
    """A list in which each label is looked up says how many there are."""
    for call in (c for each in found.feeders for c in each.find(ast.Call)):
        names = syntax.receiver(call) if syntax.called(call.node) == "index" else None
        listed = found.scene.variables.get(names.code) if names else None
        if names and type(listed) is list and len(listed) > found.values[-1]:
            yield len(listed), f"len({names.code})"


def _one_hot(scene: Scene) -> Finding | None:
    raised, definitions = scene.failure.raised, Definitions(scene)
    if raised is None or syntax.called(raised.node) != "one_hot" or not given(scene):
        return None
    count = syntax.argument(raised, 1, "num_classes")
    limit = definitions.value(count) if count else 2**62
    found = out_of_range(scene, given(scene)[0], limit) if type(limit) is int else None
    if found is None:
        return None
    if count is None:
        return _finding(
            found, f"{found.facts}, and `one_hot` takes no negative class", [], None, frozenset()
        )
    root, needed = definitions.aliases(count)[-1], found.values[-1] + 1
    wider = Proposal(
        f"make it {needed} classes",
        [changes.replace(root, respelled(root, limit, needed))],
        cause=root,
    )
    facts = f"{found.facts}, but `one_hot` is given {limit} classes, 0 to {limit - 1}"
    return _finding(found, facts, [wider], root, frozenset())


def _finding(
    found: Indices, facts: str, wider: list[Proposal], built: Site | None, wants: frozenset[str]
) -> Finding:
    are_positions = any(_class_lists(found))  # which count from 0
    faults = _hidden_entries(found) if are_positions else _relabellings(found)
    fault, proposals = next(faults, ("", []))
    proposals = [replace(p, intent="labels") for p in proposals]
    if fault:
        site, label = next((p.cause for p in proposals if p.cause), found.site), fault
        spare = (
            found.values[0] > 0 and found.values[-1] < 2 * found.limit + 2 and "marks" not in fault
        )
        caveat = "Some outputs then stand for no label."
        proposals += [replace(p, intent="classes", caveat=caveat) for p in wider] if spare else []
        fault += ", or there are more labels than classes" * (spare and not found.is_whole)
    elif meant := _made_with_the_count(found, wider):
        fault = f"they are made with the same `{meant}`, and still go beyond it"
        site, label = found.site, f"makes the label {found.bad}"
    else:
        fault = "there are more labels than classes"
        proposals = [replace(p, guess=found.values[0] > 1 and not are_positions) for p in wider]
        site, label = next((p.cause for p in wider), built or found.site), f"{found.limit}, too few"
    return Finding(
        f"{facts}: {fault}",
        site,
        label,
        found.evidence(site, built, "classes"),
        proposals,
        wants=wants | found.wants,
        subject=str(found.bad),  # a later batch may hold a higher label
    )


def _made_with_the_count(found: Indices, wider: list[Proposal]) -> str:
    """A constant that both the labels and the model are made with is the number that was meant."""
    root = next((p.cause for p in wider), None)
    if (
        root is None
        or not isinstance(root.parent, ast.Assign)
        or not isinstance(root.node, ast.Constant)
    ):
        return ""
    return next(
        iter(
            syntax.stores(root.parent)
            & {n for each in found.feeders for n in syntax.loads(each.node)}
        ),
        "",
    )


def _binned(found: Indices) -> Iterator[tuple[str, list[Proposal]]]:
    calls = (call for each in found.feeders for call in each.find(ast.Call))
    for call in (c for c in calls if syntax.called(c.node) in BINNINGS and len(c.node.args) > 1):
        if found.values[-1] > found.limit - (found.values[0] == 0):
            edit = changes.suffixed(call.at(call.node.args[1]), "[1:-1]")
            fault = f"the outer edges give {call.quoted} bins of their own"
            yield fault, [Proposal("bin by the inner edges alone", [edit], cause=call, alone=True)]


def _hidden_entries(found: Indices) -> Iterator[tuple[str, list[Proposal]]]:
    """Jupyter and macOS leave such entries among the folders of the classes."""
    for call in (c for c in found.scene.sources.calls("listdir") if len(c.node.args) == 1):
        lists = (found.scene.variables.get(name) for name in syntax.stores(call.statement.node))
        entries = next((each for each in lists if type(each) in (list, dict)), None) or ()
        hidden = [entry for entry in entries if type(entry) is str and entry.startswith(".")]
        if hidden and len(entries) - len(hidden) == found.limit:
            edit = changes.replace(call, f'[n for n in {call.code} if not n.startswith(".")]')
            fault = f"{call.quoted} counts `{hidden[0]}` as a class"
            yield fault, [Proposal("skip hidden entries", [edit], cause=call, alone=True)]


def _relabellings(found: Indices) -> Iterator[tuple[str, list[Proposal]]]:
    yield from _binned(found)
    yield from _hidden_entries(found)
    values, limit, low = found.values, found.limit, found.values[0]
    outside = [value for value in values if not 0 <= value < limit]
    caveat = "Predicted classes need the reverse mapping."
    if low == -(2**63):
        yield "that is what a missing value becomes when it is made a whole number", []
    elif values == [*range(low, low + limit)] or (low == 1 and values[-1] == limit):
        sign = f"- {low}" if low > 0 else f"+ {-low}"
        yield (
            f"the labels count from {low}",
            found.mapped("count the labels from 0", f"{{}} {sign}", caveat=caveat),
        )
    elif (
        len(values) == limit > 1
        and (limit == 2 or found.bad not in MARKERS)
        and values[-1] != limit
        or values == [-1, 1]
    ):
        if limit == 2 and low <= 0 and found.site:
            template = "({} > 0) * 1"
        else:
            word = spelled(found.scene.sources, found.site, "torch")[0] if found.site else "torch"
            template = f"{word}.bucketize({word}.as_tensor({{}}), {word}.tensor({values}))"
        yield (
            f"the labels are {values}",
            found.mapped("number the labels from 0", template, caveat=caveat),
        )
    elif len(outside) == 1 and (
        found.bad < 0 or found.bad in MARKERS and limit < 200 or _is_named_marker(found)
    ):
        yield f"{found.bad} marks what has no label, and the loss is not told", [*_ignoring(found)]


def _marker_names(found: Indices) -> list[str]:
    statements = (
        s
        for s in found.scene.sources.find(ast.Name)
        if type(s.node.ctx) is ast.Store and not s.function
    )
    spelled_out = ((s, syntax.assigned_value(s)) for s in statements)
    return [s.code for s, value in spelled_out if value and value.code == str(found.bad)]


def _is_named_marker(found: Indices) -> bool:
    words = ("pad", "void", "ignore", "unlab", "missing")
    return any(word in name.lower() for name in _marker_names(found) for word in words)


def _ignoring(found: Indices) -> Iterator[Proposal]:
    scene, raised, entered = found.scene, found.scene.failure.raised, failing_layer(found.scene)
    if raised is None or not isinstance(raised.node, ast.Call):
        return
    call = raised
    if entered:
        named = Definitions(scene).aliases(raised.at(raised.node.func))[-1]
        call = next(iter(building(scene, entered.layer)[-1:]), named)
        call = syntax.receiver(call) or call if syntax.called(call.node) in ("to", "cuda") else call
    if syntax.called(call.node) in ("CrossEntropyLoss", "NLLLoss", "cross_entropy", "nll_loss"):
        for value in dict.fromkeys([*_marker_names(found)[:1], str(found.bad)]):
            edit = changes.with_keyword(call, "ignore_index", value)
            yield Proposal(
                f"have the loss skip {found.bad}",
                [edit],
                caveat="Those targets add nothing to the loss.",
                cause=call,
            )
