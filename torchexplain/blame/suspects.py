"""The statements that a failure depends on, the nearest first."""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from ..inspection.evaluate import evaluate
from ..source import syntax
from ..source.failure import Failure
from ..source.sites import Site
from ..tensors.torch_private import is_a_tensor_function
from ..trace.visits import Visit, Visits

VISITS_FOLLOWED = 4000
NEAR, GUARDED = 2, 5  # statements from the failure
ENDS = ast.Return | ast.Continue | ast.Break | ast.Pass | ast.Expr


@dataclass(eq=False)
class Suspect:
    site: Site
    visits: list[Visit]  # the nearest to the failure, and any earlier one that also fed it
    feeds: Suspect | None  # the next statement on the way to the failure
    distance: int
    has_failed: bool  # it was under way when the error came
    worked_before: bool  # it fed a backward pass, or another top-level statement ran it too
    only_decides: bool = False  # whether a branch runs that bears on the failure
    varies: bool = False  # its test went both ways
    is_hidden: bool = False  # its tensor came by a way that no name shows
    is_bypassed: bool = False  # nothing that it gives reaches the failure
    recurs: bool = False  # it ran again while it was under way

    @property
    def path(self) -> Iterator[Suspect]:
        yield self
        yield from self.feeds.path if self.feeds else ()


def failing_visits(visits: Visits, failure: Failure) -> list[Visit]:
    """Those that were under way when the error came, the innermost first."""
    running = (visits.running_in(frame.live) for frame in reversed(failure.frames))
    return [visit for visit in running if visit]


def suspects(
    visits: Visits, failing: list[Visit], seen_at: Site | None
) -> tuple[dict[Site, Suspect], set[Visit]]:
    """With every visit that fed the failure, or the line at which a probe saw its cause."""
    found: dict[Site, Suspect] = {}
    seen: set[Visit] = set()
    waiting: deque[tuple[Visit, Suspect | None]] = deque((v, None) for v in failing[:1])
    trained = _feeding(visits.trained)
    callers = iter([*failing[1:], *[*visits.latest.get(seen_at, ())][-1:]])  # type: ignore[arg-type]
    makers: deque[tuple[Visit, Suspect]] = deque()
    is_hidden = False
    while len(seen) < VISITS_FOLLOWED:
        if not waiting and (caller := next(callers, None)):
            waiting.append((caller, found[failing[0].site]))  # it may have passed nothing down
        while makers and not waiting:
            is_hidden, (maker, taker) = True, makers.popleft()
            waiting += [] if maker.site in found else [(maker, taker)]
        if not waiting:
            break
        visit, fed = waiting.popleft()
        if visit in seen:
            continue
        seen.add(visit)
        if visit.site not in found:
            distance = fed.distance + 1 if fed else 0
            worked = len(visits.contexts[visit.site]) > 1 and bool(visit.caller)
            worked |= visit.site in trained
            found[visit.site] = Suspect(visit.site, [], fed, distance, False, worked)
            found[visit.site].is_hidden = is_hidden
        suspect = found[visit.site]
        suspect.has_failed |= visit in failing
        if visit.locals is not None:
            suspect.visits.append(visit)
        waiting += ((each, suspect) for each in visit.inputs)
        makers += ((each, suspect) for each in visit.makers.values())
    for suspect in [*found.values()]:
        for site in _bypassed(visits, suspect.site):
            if site not in found and visits.latest.get(site):
                found[site] = Suspect(site, [], suspect, suspect.distance + 1, False, False)
                found[site].is_bypassed = True
    for site, fed in _idle(visits, [*found.values()]):
        found.setdefault(site, Suspect(site, [], fed, fed.distance + 1, False, False))
    for _ in range(2):  # as one `if` builds a shortcut, and another asks whether there is one
        known = [*found.values()]
        for site, fed in (*_deciding(visits, known), *_guarding(visits, known)):
            ran, taken = [*visits.latest[site]][::-1], visits.counts[site.at(site.node.body[0])]
            varies = 0 < taken < visits.counts[site]
            decider = Suspect(site, ran, fed, fed.distance + 1, False, False, True, varies)
            # A test that a function ends with is a suspect already, since nothing was returned.
            # One that assigns, with `:=`, does more than decide.
            old = found.get(site)
            if not (old and (old.has_failed or old.only_decides or visits.accesses(site).sets)):
                found[site] = decider
    for suspect in found.values():
        kept = suspect.visits or [visits.latest[suspect.site][-1]]
        nearest = next((visit for visit in kept if visit in failing), kept[0])
        suspect.visits = [*dict.fromkeys([nearest, min(kept, key=lambda visit: visit.number)])]
        outer = (visit for each in visits.latest[suspect.site] for visit in each.chain[1:])
        suspect.recurs = any(visit.site == suspect.site for visit in outer)
    return found, seen


def _bypassed(visits: Visits, site: Site) -> Iterator[Site]:
    """Its neighbours that work on what it reads. Their results may have been meant to reach it."""
    if isinstance(site.node, ast.stmt):
        block, reads = site.block, visits.accesses(site).reads
        at = block.index(site)
        before = block[max(at - 2, 0) : at]
        loops = (each for each in before[-1:] if isinstance(each.node, ast.For))
        last_turns = [site.at(loop.node.body[-1]) for loop in loops]
        for other in [*before, *last_turns, *block[at + 1 : at + 2]]:
            if isinstance(other.node, ast.Assign | ast.Expr):
                theirs = visits.accesses(other)
                yield from [other] if reads & (theirs.sets | theirs.reads - {"self"}) else []


def _idle(visits: Visits, found: list[Suspect]) -> Iterator[tuple[Site, Suspect]]:
    """Statements that do nothing, though they name what a suspect works on."""
    for site in [each for each in visits.latest if isinstance(each.node, ast.Expr)]:
        if visits.latest[site] and not site.is_shown and _does_nothing(visits.latest[site][-1]):
            words = _words(visits, site)
            if fed := next((each for each in found if words & _words(visits, each.site)), None):
                yield site, fed


def _does_nothing(visit: Visit) -> bool:
    """Such as `x == y`, `cache.clear` or `torch.tensor(ids)`."""
    value = visit.site.node.value
    if isinstance(value, ast.Call) and not syntax.called(value).endswith("_"):
        return is_a_tensor_function(evaluate(value.func, visit.names))
    return isinstance(value, ast.Compare | ast.Attribute)


def _words(visits: Visits, site: Site) -> set[str]:
    accesses = visits.accesses(site)
    return {*accesses.reads - {"self"}, *(each.attr for each in accesses.attributes_read)}


def _deciding(visits: Visits, found: list[Suspect]) -> Iterator[tuple[Site, Suspect]]:
    """Each `if` that can set what a suspect near the failure reads, with that suspect."""
    for site in [each for each in visits.latest if isinstance(each.node, ast.If)]:
        inside = [visits.accesses(each) for each in site.find(ast.stmt)]
        names = {name for each in inside for name in each.sets - each.changes}
        fields = {node.attr for each in inside for node in each.attributes_set}
        for suspect in (each for each in found if each.distance <= NEAR):
            own = visits.accesses(suspect.site)
            is_read = suspect.site.scope is site.scope and names & own.reads
            is_read = is_read or fields & {node.attr for node in own.attributes_read}
            if is_read and visits.latest[site] and not site.contains(suspect.site):
                yield site, suspect
                break


def _guarding(visits: Visits, found: list[Suspect]) -> Iterator[tuple[Site, Suspect]]:
    """Each test around a suspect, or before it with a branch that leaves or may be meant to."""
    for suspect in (each for each in found if not each.only_decides):
        around = suspect.site.statements
        earlier = (e for each in around for e in each.block[: each.block.index(each)])
        exits = (e for e in earlier if type(e.node) is ast.If and isinstance(e.node.body[-1], ENDS))
        may_leave = suspect.site.function or suspect.site.loops
        tests = [*around[1:], *(exits if may_leave else ())]
        if suspect.distance > GUARDED:  # a loop that ended early still leaves the data short
            tests = [e for e in tests if type(e.node) is ast.If and e.find(ast.Break)]
        for site in tests:
            if isinstance(site.node, ast.If | ast.While) and visits.latest.get(site):
                is_a_check = isinstance(site.node.body[-1], ast.Raise)  # which is taken to be right
                if not is_a_check and (site.contains(suspect.site) or not _only_reports(site)):
                    yield site, suspect


def _only_reports(branch: Site) -> bool:
    return syntax.called(getattr(branch.node.body[-1], "value", None)) == "print"


def _feeding(last: Visit | None) -> set[Site]:
    reached = [last] if last else []
    seen = {*reached}
    for visit in reached:
        if len(seen) < VISITS_FOLLOWED:
            reached += (new := {*visit.inputs} - seen)
            seen |= new
    return {visit.site for visit in reached}
