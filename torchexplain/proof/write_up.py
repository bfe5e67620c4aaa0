"""Makes a report of what was found."""

from __future__ import annotations

import platform
from collections.abc import Sequence
from dataclasses import replace

import torch

from ..history.reruns import discarded, with_reruns
from ..history.stale_objects import with_staleness
from ..inspection.finding import NO_CAUSE, Finding, note
from ..patterns.catalog import Pattern
from ..replay.planner import Planner
from ..report import Cause, Evidence, Fix, Replay, Report
from ..source.failure import Failure, first_line
from ..source.lookup import Sources
from .attempts import Attempt, untried
from .case import Case
from .keeping_weights import with_repair
from .pairs import unless_interrupted
from .search import Search

MAY_GET_FURTHER = ("time", "slow", "memory", "interrupt")
STOPPED = "the replay had not tried it when you stopped it"
UNCOMPILED = "The error came from compiled code. A replay runs that code without compiling it."


def blank(pattern: Pattern, failure: Failure, sources: Sources) -> Report:
    return Report(
        family=pattern.family,
        pattern=pattern.id,
        error=failure.message,
        cell=sources.failing,
        cell_id=sources.session.cell(sources.failing).id,
        raised=failure.raised.location if failure.raised else None,
        cause=Cause(""),
        evidence=(),
        fixes=(),
        replay=Replay("not run"),
        explanation=pattern.explanation.strip(),
        environment=environment(),
    )


def filled(
    report: Report,
    pattern: Pattern,
    planner: Planner,
    finding: Finding,
    attempts: Sequence[Attempt] = (),
    extra: Sequence[Evidence] = (),
) -> Report:
    sources = planner.sources
    site, evidence, fixes = finding.site, [*finding.evidence, *extra], [*finding.steps]
    if attempts:
        site = attempts[0].links[0].proposal.cause or site
        fixes += [replace(each.fix(sources), choice=len(attempts) > 1) for each in attempts]
        for link in attempts[0].links[1:]:
            evidence.append(note(f"The patch also mends the next fault: {link.finding.summary}."))
    if not fixes:
        fixes = [Fix(pattern.advice, basis="general advice, not drawn from your code")]
    location = site.location if site else None
    certainty = "observed" if finding.observed else "likely"
    cause = Cause(finding.summary, location, finding.label, certainty)  # type: ignore[arg-type]
    return replace(
        report,
        cause=cause,
        evidence=tuple(evidence),
        fixes=tuple(with_discards(with_reruns(fix, sources), planner) for fix in fixes),
        pictures=tuple(finding.pictures),
    )


def concluded(case: Case, search: Search, finding: Finding, proved: list[Attempt]) -> Case:
    """The case with what its replays have shown."""
    stop = "" if proved else search.declined
    may_get_further = bool(stop) and search.declined_for in MAY_GET_FURTHER
    state = Replay("stopped" if stop else "done", stop, may_get_further)
    if case.report.verified and not proved:  # the session has moved on; the proof stands
        return case.with_replay(state)
    if not proved:
        return replace(case, finding=finding, report=_unproved(case, search, finding)).with_replay(
            state
        )
    # The cause is that of the patch that worked, whichever rule or edit it came from.
    found = proved[0].links[0].finding
    found = found if found.site == finding.site else with_staleness(found, search.planner)
    # Options that each blame a line of their own single out none.
    lines = {cause.statement for each in proved if (cause := each.links[0].proposal.cause)}
    if len(lines) > 1 or not (proved[0].is_sure or case.pattern.judged_post_mortem):
        found = replace(found, observed=False)
    report = _proved(case, search, found, proved)
    # The case keeps what the rules saw, or the next replay would take a guessed edit for theirs.
    return replace(case, finding=finding, report=report).with_replay(state)


def _proved(case: Case, search: Search, finding: Finding, proved: list[Attempt]) -> Report:
    planner = search.planner
    report = filled(case.report, case.pattern, planner, finding, proved, _traced(case, search))
    fixes = [*report.fixes]
    for index, attempt in enumerate(proved, len(finding.steps)):
        if attempt.verified and (fixes[index].discards or fixes[index].repair):
            with unless_interrupted(even_then=True):
                search.trials.announce("trying to keep the trained weights")
                fixes[index] = with_repair(fixes[index], attempt, planner, search.trials)
    return replace(report, fixes=tuple(fixes))


def _unproved(case: Case, search: Search, finding: Finding) -> Report:
    planner = search.planner
    why = STOPPED if search.declined_for == "interrupt" else "no replay could try it"
    if search.unproved and search.unproved.links[0].finding.site != finding.site:
        finding = replace(search.unproved.links[0].finding, observed=False)
    draft = search.unproved or untried(planner, finding, why, search.failed)
    if draft and (first := finding.waits_for):
        cells = planner.to_rerun([first], planner.sources, as_now=True)
        rerun = *(count for count in draft.rerun if count not in cells), *cells
        basis = f"no replay tried it: In[{first}] must run after the patched cell"
        draft = replace(draft, basis=basis, rerun=rerun)
    causes = {each.cause for each in finding.proposals if each.title in search.refuted}
    if finding.needs_its_patch and not draft and case.stack:
        said = f"{case.stack[-1].quoted} raised {first_line(search.trials.symptom.message)}"
        finding = Finding(said, case.stack[-1], NO_CAUSE, observed=False)
    # A rule's guess at a slip stands only with its patch. So does what a probe saw, once a search
    # has ended with none for that line: the probe may have seen an effect of the slip.
    is_searched = not (case.pattern.judged_post_mortem or search.declined or finding.waits_for)
    is_guess = is_searched or (case.pattern.is_of_dataflow and not finding.steps)
    if is_guess or (finding.site in causes - {None} and not draft):
        site = finding.site or next(reversed(case.stack), None)
        finding = replace(finding, site=site, observed=False)
    tried = [note(f"Tried without success: {t} ({why}).") for t, why in search.refuted.items()]
    attempts = [draft] if draft else []
    return filled(
        case.report, case.pattern, planner, finding, attempts, _traced(case, search, tried)
    )


def _traced(case: Case, search: Search, more: Sequence[Evidence] = ()) -> list[Evidence]:
    changed = search.trials.stopper.changed_files.items()
    return [
        *(search.traced if case.pattern.judged_post_mortem else ()),
        *more,
        *([note(UNCOMPILED)] if case.is_compiled else ()),
        *(
            note(f"The replay had to run {at}, and `{path}` changed meanwhile.")
            for path, at in changed
        ),
    ]


def as_fix(attempt: Attempt, planner: Planner) -> Fix:
    return with_discards(with_reruns(attempt.fix(planner.sources), planner.sources), planner)


def with_discards(fix: Fix, planner: Planner) -> Fix:
    return replace(fix, discards=discarded(planner, fix.rerun))


def environment() -> dict[str, str]:
    found = {"python": platform.python_version(), "torch": str(torch.__version__)}
    if torch.cuda.is_initialized():
        found |= {"cuda": str(torch.version.cuda), "gpu": torch.cuda.get_device_name()}
    return found
