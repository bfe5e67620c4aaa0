"""How far a patched run got, as a fact and in words."""

from __future__ import annotations

import ast
from collections import defaultdict

from ..replay.plan import spoken
from ..report.units import counted
from ..source.lines import counterparts
from ..source.lookup import Overlay, Sources
from ..source.sites import Site
from .observations import Line
from .trials import Trial

STEPS_BEYOND = 2
FEW_OPS = 16  # of so few, a slip alone may have brought about half
PLACES_NAMED = 5


def got_past(control: Trial, run: Trial, overlay: Overlay) -> bool:
    """Whether the statement that failed was seen to finish once more than in the control."""
    if control.raised is None or run.cell < control.cell:
        return False
    is_later = run.cell > control.cell or (run.step and control.step and run.step > control.step)
    if is_later and run.error != control.error:  # or the patch may only have put it off
        return True
    old, new = _lines_of(control.raised, overlay)
    finished = max((run.observations.completed[line] for line in new), default=0)
    if finished > control.observations.completed[old]:
        return True
    # A library's training loop is one statement, and its steps are all that can be counted.
    steps = run.observations.backwards_in_cell - control.observations.backwards_in_cell
    return len(control.stack) == 1 and not control.raised.loops and steps >= STEPS_BEYOND


def fails_there(control: Trial, run: Trial, overlay: Overlay) -> bool:
    """Whether it raised in the statement in which the control did."""
    if not (control.raised and run.raised) or (run.cell, run.step) != (control.cell, control.step):
        return False
    _, lines = _lines_of(control.raised, overlay)
    return (run.raised.source.key, run.raised.statement.line) in lines


def ends_sooner(control: Trial, run: Trial, overlay: Overlay) -> bool:
    """Whether the statement that had failed in a later turn of a loop never got to that turn."""
    if control.raised is None:
        return False
    old, new = _lines_of(control.raised, overlay)
    return 0 < max(map(run.observations.begun, new), default=0) < control.observations.begun(old)


def goes_on(control: Trial, run: Trial, overlay: Overlay) -> bool:
    """Whether more was computed after the statement that had failed, which tests its result."""
    if control.raised is None or run.observations.backwards > control.observations.backwards:
        return True
    old, new = _lines_of(control.raised, overlay)
    is_repeated = control.observations.completed[old] > 0
    return is_repeated or bool({*run.observations.reached} - {*control.observations.reached, *new})


def may_not_end(control: Trial, run: Trial) -> bool:
    """Whether time ran out in a `while` loop that does not train, and that the error had ended."""
    if not (control.raised and run.stopped and run.stopped.kind == "time"):
        return False
    line, _ = _lines_of(control.raised, {})
    is_late = run.step == control.step and control.observations.begun(line) > 1
    loops = (loop for site in control.stack for loop in site.loops)
    is_open = any(isinstance(loop.node, ast.While) for loop in loops)
    return is_late and is_open and not run.observations.backwards_in_cell


def _lines_of(site: Site, overlay: Overlay) -> tuple[Line, list[Line]]:
    """Where its statement starts without a patch, and with it."""
    source, line = site.source, site.statement.line
    lines = counterparts(source.text, overlay.get(source.key, source.text), line)
    return (source.key, line), [(source.key, n) for n in lines]


def avoids(control: Trial, run: Trial, patched: Sources) -> bool:
    """Whether a patch ends the error by doing far less, or by skipping what had raised."""
    unpatched = patched.patched({})
    adds_code = all(len(text) > len(unpatched[key].text) for key, text in patched.overlay.items())
    ops = control.observations.ops_in_cell
    least = ops * (0.8 * (ops > FEW_OPS) if adds_code else 0.5)
    if not run.stopped and run.observations.ops_in_cell < least:
        return True
    if _drops_a_function(control, unpatched, patched) or _never_enters(control, run, patched):
        return True
    for site in (each.statement for each in control.stack):
        key, reached = site.source.key, run.observations.reached
        if (key, site.line) in control.observations.reached:
            lines = counterparts(site.source.text, patched[key].text, site.line)
            is_unedited = [patched[key].lines[n - 1] for n in lines] == [site.location.code]
            is_unedited &= hasattr(site.node, "body") or site.code in patched[key].text
            if is_unedited and (key, lines[0]) not in reached:
                return True
    return False


def _never_enters(control: Trial, run: Trial, patched: Sources) -> bool:
    """Whether the function that had raised now computes nothing. Its line may have run no op."""
    function = control.raised and control.raised.function
    if not (control.raised and function):
        return False
    statements = control.raised.at(function).find(ast.stmt)
    has_computed = any((s.source.key, s.line) in control.observations.reached for s in statements)
    now = (_lines_of(each, patched.overlay)[1] for each in statements)
    return has_computed and all(map(run.observations.reached.isdisjoint, now))


def _drops_a_function(control: Trial, unpatched: Sources, patched: Sources) -> bool:
    """Such as a callback that had raised, and that need not have run any op."""
    running = {site.function.name for site in control.stack if site.function}
    if not running:
        return False
    old, new = (
        {each.node.id for each in sources.find(ast.Name)} for sources in (unpatched, patched)
    )
    return new <= old and not running.isdisjoint(old - new)


def _listed(places: list[str]) -> str:
    distinct = [*dict.fromkeys(places)]
    rest = len(distinct) - PLACES_NAMED
    return ", ".join(distinct[:PLACES_NAMED]) + f" and {rest} more" * (rest > 0)


def extent(run: Trial, start: str = "with the patch") -> str:
    ran = f"{start}, {run.plan.spoken} ran"
    if run.tolerated:
        failed = spoken(sorted(run.tolerated))
        ran = f"{failed} raised, as without the patch, and In[{run.cell}] then ran"
    if run.stopped is None:
        parts = [f"{ran} to the end"]
    else:
        steps = run.observations.backwards_in_cell
        far = f" for {counted(steps, 'backward step')}" if steps else ""
        parts = [f"{ran} past the failure{far} and was then stopped, as {run.stopped.text}"]
    if run.plan.live_functions:
        names = ", ".join(f"`{name}`" for name in run.plan.live_functions)
        parts.append(f"the live objects were given the patched {names}, and not built again")
    if run.pacing:
        parts.append(
            run.pacing + ", and the control was shortened in the same way" * bool(run.plan.pace)
        )
    if run.spared_updates:
        parts.append("the model is large, so the optimizer updated only its small tensors")
    if run.on_cpu:
        parts.append("it ran on the CPU, since this session has not started CUDA")
    if run.cut:
        parts.append(f"the training in {spoken(sorted(run.cut))} was cut short")
    places: dict[str, list[str]] = defaultdict(list)
    for place, _, reason in (each.partition(" ") for each in run.plan.left_out):
        places[reason].append(place)
    for omission in run.omissions:
        places[f"({omission.why})"].append(omission.statement.place)
    if places:
        parts.append("left out: " + ", ".join(f"{_listed(p)} {why}" for why, p in places.items()))
    return "; ".join(parts)
