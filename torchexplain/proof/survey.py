"""Traces one replay of a failure, and lists the general edits that could end it.

Each edit is evaluated on the values that its statement saw, and then rehearsed. Nearly all raise
there, or change nothing that the failure depends on, and so never cost a replay.
"""

from __future__ import annotations

import ast
import heapq
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from ..blame.conflict import EVERY_ASPECT, Conflict
from ..blame.suspects import NEAR, Suspect, failing_visits, suspects
from ..blame.unread import Unread
from ..blame.written import Written
from ..edits import Candidate, Spot, candidates_at
from ..inspection.operands import operand_notes
from ..inspection.scene import Scene
from ..probes.trace import Trace
from ..replay.native_sizes import holds_itself
from ..replay.stopping import Stopper
from ..replay.watching import Listener
from ..report import Evidence, Row
from ..source.changes import edited
from ..source.failure import Failure
from ..source.lookup import Sources
from ..source.sites import Site
from ..tensors import torch_private
from ..trace.ceiling import Ceiling
from ..trace.evaluating import Evaluator, result_of
from ..trace.facts import Facts, facts_of
from ..trace.gating import Untried, give_up
from ..trace.rehearsal import Outcome, Rehearsal
from ..trace.visits import Visit, Visits

SUSPECTS = 80
PER_STEP = 0.02  # added to an edit's cost for each statement between it and the failure
WORKED_BEFORE = 0.5
WORTH_A_RUN = 1.25  # an edit that cheap is run even if a doubtful rehearsal speaks against it
PROMISING = 1.4  # one that cheap is run before any unlikely ones are looked for
REVIVES = -1.2  # for an edit that reads what was bound and never read
# These only put off an edit's turn.
DOUBT_PER_STEP, FARTHEST = 0.08, 0.7
UNREHEARSED = 0.5  # it needs a replay of its own
MARGIN = 0.6  # an edit that costs this much more than one that works is no rival,
ORDINARY = 1.8  # unless it undoes a slip as ordinary as one wrong word


@dataclass(frozen=True)
class Lead:
    """An edit that may end the failure. It holds no live object."""

    candidate: Candidate
    statement: Site
    cost: float  # the candidate's own, and that of its place
    order: float  # when it is tried: its least possible rank, and the doubt that it works
    outcome: Outcome = "unknown"
    before: Facts | None = None  # of what its statement gives, unless that raises
    after: Facts | None = None
    path: tuple[Row, ...] = ()  # the statements from it to the failure
    between: tuple[Site, ...] = ()  # those of them that lie strictly between the two
    # Its statement updates a variable for the next turn of the loop that failed. The values that
    # the trace and the session hold were then made by unedited turns, and say little.
    is_carried: bool = False
    worked_before: bool = False
    ends_a_bad_value: bool = False  # the error is about one that lies outside its range
    # Leads with equal effects pass or fail alike, and those with equal results compute the same.
    effect: object = None
    result: object = None

    def __lt__(self, other: Lead) -> bool:
        return self.order < other.order


class Survey:
    """Goes through the edits from the likeliest on. Each replay takes up where the last ended."""

    def __init__(
        self, sources: Sources, pattern: str, stopper: Stopper, unread: Unread, seen_at: Site | None
    ) -> None:
        """`seen_at` is the line at which a probe saw the cause."""
        self.seen_at = seen_at and seen_at.statement
        self.sources, self.pattern, self.stopper, self.unread = sources, pattern, stopper, unread
        self.written = Written(sources)
        self.operands: list[Evidence] = []
        self.waiting: list[Lead] | None = None  # a heap
        self.outcomes: dict[object, Outcome] = {}  # by effect

    @property
    def has_begun(self) -> bool:
        return self.waiting is not None

    def start_again(self) -> None:
        self.waiting = None

    def give_up(self) -> None:
        self.waiting = []

    @property
    def next_order(self) -> float:
        if self.waiting is None:
            return -math.inf
        return self.waiting[0].order if self.waiting else math.inf

    @contextmanager
    def up_to(self, limit: float) -> Iterator[tuple[list[Listener], list[Lead]]]:
        """The listeners for one replay, and the list into which they put their leads."""
        run = _Run(self, limit)
        try:
            yield [run.trace, run.visits, run.evaluator, run.ceiling, run], run.leads
        finally:
            run.visits.release()
            run.trace.release()
            vars(run).clear()


class _Run(Listener):
    def __init__(self, survey: Survey, limit: float) -> None:
        self._survey, self._limit = survey, limit
        self.trace, self.visits = Trace(survey.sources, ()), Visits(survey.sources)
        self.evaluator, self.ceiling = Evaluator(survey.stopper), Ceiling()
        self.leads: list[Lead] = []
        self._given: dict[Visit, Facts | None] = {}

    def run_ended(self, failure: Failure | None) -> None:
        self.visits.stop()
        if failure and (failing := failing_visits(self.visits, failure)):
            with self.ceiling.enforced(give_up):
                self._try_edits(failure, failing)

    def _try_edits(self, failure: Failure, failing: list[Visit]) -> None:
        survey = self._survey
        with torch_private.unwatched():
            scene = Scene(failure, survey.sources, self.trace)
            survey.operands = operand_notes(scene)
            self._conflict = Conflict.of(survey.pattern, failure.message, scene.operands)
            if survey.pattern == "shape-rank" and survey.sources.calls("squeeze"):
                self._conflict = self._conflict.with_sizes()
        self._failing = failing
        found, feeding = suspects(self.visits, failing, survey.seen_at)
        self._rehearsal = Rehearsal(self.evaluator, failing, feeding, failure.message)
        if any(holds_itself(value) for visit in failing for value in visit.names.values()):
            survey.give_up()  # almost any conversion of it would fill the memory
        if survey.waiting is None:
            edits = (lead for each in [*found.values()][:SUSPECTS] for lead in self._edits(each))
            survey.waiting = sorted(edits)
        while survey.next_order < self._limit:
            survey.stopper.check()
            lead = heapq.heappop(survey.waiting)
            if lead.statement not in found:
                continue
            if lead.after is None and (evaluated := self._evaluated(lead, found[lead.statement])):
                heapq.heappush(survey.waiting, evaluated)
            else:
                self._rehearse(lead, found[lead.statement])

    def _edits(self, suspect: Suspect) -> Iterator[Lead]:
        survey = self._survey
        survey.stopper.check()
        parts = self.evaluator.parts(suspect.visits[0])
        spot = Spot(suspect, parts, self._conflict, survey.sources, survey.unread, survey.written)
        # Whether an index fits depends on the batch, so earlier batches clear no line.
        worked_before = suspect.worked_before and not self._conflict.is_about_an_index
        place = PER_STEP * suspect.distance + WORKED_BEFORE * worked_before
        doubt = min(DOUBT_PER_STEP * (suspect.distance - NEAR), FARTHEST) * self._is_remote(suspect)
        with torch_private.unwatched():
            candidates = candidates_at(spot)
        is_carried = self._is_carried(suspect)
        for candidate in (each for each in candidates if not _stays_bypassed(suspect, each)):
            cost = candidate.cost + place
            hope = REVIVES * survey.unread.may_revive(candidate.changes)
            is_telling = candidate.is_backed and candidate.cost < WORTH_A_RUN  # however far off
            order = cost + hope + doubt * (not is_telling) + candidate.doubt
            yield Lead(
                candidate,
                suspect.site,
                cost,
                order,
                is_carried=is_carried,
                worked_before=worked_before,
                ends_a_bad_value=survey.pattern.startswith(("index", "nan")),
            )

    def _evaluated(self, lead: Lead, suspect: Suspect) -> Lead | None:
        """With what its statement then gives, and its turn put off if that seems of no use."""
        # A function that calls itself would be evaluated as it stands unedited.
        result = None if lead.candidate.rebinds or suspect.recurs else result_of(suspect.site)
        if self._writes_nothing(lead, suspect):
            return replace(lead, order=math.inf)
        if not (code := result and edited(result, lead.candidate.changes)):
            return None
        given = [self._gives(visit) for visit in suspect.visits]
        pairs: list[tuple[Facts | None, Facts]] = []
        for visit, before in zip(suspect.visits, given, strict=True):
            if pairs and before and pairs[0][0] and math.isinf(self._doubt(pairs[0][0], before)):
                continue  # it met the same kind of values there
            try:
                pairs.append((before, self._facts(visit, code)))
            except (Untried, SyntaxError):  # the edit may have made a statement of it
                return None
            except Exception:
                if not (before or visit in self._failing):
                    return None  # it raises unedited too, so its variables have changed since
        # An empty tensor fits in many places, and computes nothing.
        if not pairs or any(new.empties > (old.empties if old else 0) for old, new in pairs):
            return replace(lead, order=math.inf)
        before, after = min(pairs, key=lambda pair: self._doubt(*pair))
        doubt = self._doubt(before, after)
        if lead.is_carried and math.isfinite(doubt):
            doubt = 0.0  # the sizes in conflict have grown over several turns
        order = lead.order + max(doubt - lead.candidate.doubt, 0)
        # Whole numbers may be indices, and one edit's may lie out of range where another's do not.
        decisive = {*EVERY_ASPECT[: None if after.has_integers else -1], *self._conflict.aspects}
        effect = suspect.site, *(facts.about(decisive) for _, facts in pairs)
        same = suspect.site, *(facts.entries for _, facts in pairs)
        lead = replace(lead, order=order, before=before, after=after)
        # A call made for its effect gives nothing, and a loop's first item is not all of them.
        is_partial = suspect.has_failed and isinstance(suspect.site.node, ast.Expr | ast.For)
        # A line that builds many layers is evaluated for only two of them.
        is_partial |= after.is_layer and self.visits.counts[suspect.site] > len(pairs)
        return lead if lead.is_carried or is_partial else replace(lead, effect=effect, result=same)

    def _writes_nothing(self, lead: Lead, suspect: Suspect) -> bool:
        """To store into no element ends any error that the stored values brought about."""
        target = _item_stored(suspect.site)
        if code := target and edited(target, lead.candidate.changes):
            with suppress(Exception, Untried):
                return self._facts(suspect.visits[0], code).is_empty
        return False

    def _is_remote(self, suspect: Suspect) -> bool:
        return suspect.distance > NEAR and suspect.site != self._survey.seen_at

    def _is_carried(self, suspect: Suspect) -> bool:
        accesses = self.visits.accesses(suspect.site)
        loop, failing = {*suspect.site.loops[:1]}, (visit.site for visit in self._failing)
        is_for_next = any(loop & {*s.loops} and s.line < suspect.site.line for s in failing)
        return is_for_next and bool(accesses.sets & accesses.reads)

    def _feeds_itself(self, suspect: Suspect) -> bool:
        """Whether it failed on what it gave in the turn before, which no rehearsal makes anew."""
        visit = suspect.visits[0]
        return visit is self._failing[0] and any(each.site == visit.site for each in visit.inputs)

    def _doubt(self, before: Facts | None, after: Facts) -> float:
        if before is None or after.empties < before.empties:  # nobody means an empty tensor
            return 0.0
        return self._conflict.doubt(before, after)

    def _rehearse(self, lead: Lead, suspect: Suspect) -> None:
        outcomes = self._survey.outcomes
        outcome = outcomes.get(lead.effect) if lead.effect else None
        if lead.candidate.rebinds or suspect.is_hidden:
            outcome = "unknown"
        # An earlier turn that filled other items of the same tensor cannot be run again.
        visit = suspect.visits[0 if suspect.has_failed and _item_stored(suspect.site) else -1]
        outcome = outcome or self._rehearsal.outcome(visit, lead.candidate.changes)
        if outcome == "further" and lead.is_carried:
            outcome = "unknown"
        if outcome == "fails" and lead.candidate.cost < WORTH_A_RUN and self._feeds_itself(suspect):
            outcome = "unknown"
        if outcome == "fails later":
            return  # it is not shared: sizes that are equal in one call may differ in the next
        outcomes[lead.effect] = outcome
        if outcome != "fails":
            is_remote = self._is_remote(suspect) and not lead.candidate.is_backed
            order = lead.order + UNREHEARSED * (outcome == "unknown" and is_remote)
            between = tuple(each.site for each in suspect.path)[1:-1]
            lead = replace(lead, path=self._path(suspect), between=between)
            self.leads.append(replace(lead, order=order, outcome=outcome))
        if outcome == "passes" or (outcome == "unknown" and lead.order < PROMISING):
            self._limit = min(self._limit, max(min(lead.order, lead.cost) + MARGIN, ORDINARY))

    def _facts(self, visit: Visit, code: str) -> Facts:
        return facts_of(self.evaluator.result(visit, code, visit in self._failing))

    def _gives(self, visit: Visit) -> Facts | None:
        if visit not in self._given:
            result = result_of(visit.site)
            try:
                self._given[visit] = self._facts(visit, result.code) if result else None
            except (Exception, Untried):
                self._given[visit] = None
        return self._given[visit]

    def _path(self, suspect: Suspect) -> tuple[Row, ...]:
        rows = []
        for each in suspect.path:
            facts = self._gives(each.visits[0])
            details = ("raised",) if each.feeds is None else (facts.spoken,) if facts else ()
            result = result_of(each.site)
            is_telling = result and type(result.node) is not ast.Constant
            code = (result if result and is_telling else each.site).quoted.strip("`")
            if details:
                rows.append(Row(code, details, each is suspect, location=each.site.location))
        return tuple(rows)


def _item_stored(statement: Site) -> Site | None:
    targets = getattr(statement.node, "targets", ())
    return next((statement.at(each) for each in targets if type(each) is ast.Subscript), None)


def _stays_bypassed(suspect: Suspect, candidate: Candidate) -> bool:
    """Another value for the same target reaches the failure no more than the old one did."""
    is_idle = suspect.is_bypassed and isinstance(suspect.site.node, ast.Assign)
    value = result_of(suspect.site) if is_idle and not candidate.rebinds else None
    return bool(value and edited(value, candidate.changes))
