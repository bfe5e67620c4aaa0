"""Runs many patches for a step or two each, in one transaction. It rejects, and never proves."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from ..checks.flaws import Flaw
from ..checks.watch import Checks
from ..replay.cells import Ending
from ..replay.plan import Plan
from ..replay.planner import Seed
from ..replay.run import Transaction, transaction
from ..replay.stopping import Reason
from ..replay.watching import Listener
from ..source.lookup import Overlay, Sources
from ..source.sites import Site
from ..trace.accesses import accesses_of
from ..trace.ceiling import Ceiling
from .controls import Controls
from .extent import avoids, ends_sooner, fails_there, goes_on, got_past
from .gpu_memory import is_worth_sparing
from .kept_modes import KeptModes
from .observations import Observations
from .results import Results, same_place
from .survey import Lead, Survey
from .trials import Declined, Trial

STEPS, MORE_STEPS = 2, 40  # backward passes beyond the control's
LEAST_SECONDS, SLOWDOWN = 1.0, 8  # what a patched run may take, and as a multiple of the control
RUN_SHARE = 0.25  # of the time left
WIDENINGS = 8
OF_ANOTHER_KIND = re.compile("^TypeError|Boolean value of")
DEAR_SHARE, MANY_ROWS = 0.03, 20_000
# The flaws that a wrong patch can bring about. The rest concern how the training is conducted.
OF_VALUES = frozenset(
    """
    loss-not-finite graph-cut loss-ignores-labels samples-mix softmax-of-one axes-scrambled
    loss-broadcasts squashed-twice loss-input target-out-of-reach result-dropped attention-axis
    input-unused layer-unused no-gradient gradients-discarded tokens-misread
    """.split()
)
# A batch may have a spare field, and a model a spare layer.
OF_SPARE_PARTS = "loss-ignores-labels input-unused layer-unused no-gradient result-dropped".split()


@dataclass(frozen=True)
class Verdict:
    passed: bool  # it got past the failure, and raised nothing
    is_further: bool = False  # it got past the failure, and then raised
    is_stuck: bool = False  # it raised just where and when the unpatched code does
    behaviour: tuple[float, ...] = ()  # the losses, or the numbers that it gave
    flaws: tuple[Flaw, ...] = ()
    older: frozenset[Flaw] = frozenset()  # those of them that the patch has not brought about
    checked: str = ""  # what the checks looked at, in words
    is_stretched: bool = False  # the operands that had not fitted now fit only by broadcasting
    never_matches: bool = False  # it asks whether fractions equal whole numbers
    embeds_a_mask: bool = False  # the call that had failed now looks up only the ids 0 and 1
    goes_on: bool = True  # later lines computed too, so a wrong result had a chance to fail
    skips: bool = False  # it ended before the turn of a loop that had failed
    is_early: bool = False  # it had trained enough before it came to the failure's place
    builds_less: bool = False  # its layers have fewer parameters
    is_known: bool = True  # False if it was stopped before the failure's place
    lacked_time: bool = False  # that was why

    def behaves_like(self, other: Verdict) -> bool:
        pairs = zip(self.behaviour, other.behaviour, strict=False)
        return len(self.behaviour) == len(other.behaviour) and all(
            math.isclose(a, b, rel_tol=1e-5, abs_tol=1e-7) for a, b in pairs
        )


class Screen:
    """For patches on top of `overlay`, with which the code fails as `failed` did."""

    def __init__(
        self, controls: Controls, seeds: set[Seed], overlay: Overlay, failed: Trial
    ) -> None:
        self._trials, self._planner = controls.trials, controls.planner
        self._failed = failed
        self.sources = controls.sources.patched(overlay) if overlay else controls.sources
        self._transaction: Transaction | None = None
        self._model = (
            failed.plan if overlay else controls.find(seeds, {})[0]
        )  # for shortening loops
        self._ceiling, self._slowest = Ceiling(), 0.0
        self._controls: dict[Plan, Trial] = {}
        self._flaws: dict[Plan, set[tuple[str, str]]] = {}

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Nothing can be shown to the user until it closes."""
        try:
            with transaction(self._trials.sources, self._trials.stopper) as self._transaction:
                yield
        finally:
            self._transaction = None

    def leads(self, survey: Survey, limit: float, seconds: float) -> list[Lead]:
        """The survey's next ones, on the widest plan on which the code fails in the same way."""
        share = seconds / max(self._trials.stopper.left, seconds)
        for plan in self._wide_plans(self.sources):
            if plan not in self._controls or self._fails_alike(self._controls[plan]):
                with survey.up_to(limit) as (listeners, leads):
                    # A slip leaves the right variable unread, and so out of the plan's reach.
                    wider = replace(plan, kept=plan.kept | survey.unread.globals - plan.rebuilt)
                    run = self._run(self.sources, wider, listeners, share, observed=False)
                if self._fails_alike(run) and survey.has_begun:
                    return leads
                if run.stopped and run.stopped.kind == "time":
                    return []
                self._controls[plan] = run
                survey.start_again()
        survey.give_up()
        return []

    def rejects(self, after: Overlay, edited: Site | None) -> Verdict | None:
        """The verdict on a patch if it fails on the least that must run for it."""
        patched = self._trials.sources.patched(after)
        plan = self._brief(self._planner.leanest((), patched).run_like(self._model))
        earlier = (step for step in plan.steps if step < self._planner.failed)
        changed = {name for step in earlier for name in self._planner.flow.names(step).changes}
        changed |= accesses_of(edited.node).changes if edited else set()
        if edited and accesses_of(edited.node).files_saved:
            return None  # the plan may keep what was loaded from the unedited file
        namespace = self.sources.session.namespace
        if any(type(namespace.get(name)) in (list, dict) for name in changed & plan.kept):
            return None  # it still holds what the unedited code put there
        if not self._fails_alike(control := self._control(plan)):
            return None
        if edited and edited.function:
            if (edited.source.key, edited.line) not in control.observations.reached:
                return None  # the plan may keep what the unedited function returned earlier
        verdict = self._verdict(patched, plan, control, 1, [])
        is_open = verdict.passed or verdict.is_further or verdict.is_early
        return verdict if verdict.is_known and not is_open else None

    def judge(self, after: Overlay) -> Verdict:
        """All patches are judged on one plan, so that what they compute can be compared."""
        patched = self._trials.sources.patched(after)
        for plan in self._wide_plans(patched):
            if self._fails_alike(control := self._control(plan)):
                for steps in (STEPS, MORE_STEPS):
                    checks = Checks(patched, control.observations.backwards + STEPS)
                    verdict = self._verdict(patched, plan, control, steps, [checks])
                    if not verdict.is_early:
                        break
                flaws = tuple(flaw for flaw in checks.flaws if flaw.kind in OF_VALUES)
                if any(flaw.kind == "loss-broadcasts" for flaw in flaws):
                    verdict = replace(verdict, is_stretched=True)
                spare = (flaw for flaw in flaws if verdict.passed and flaw.kind in OF_SPARE_PARTS)
                older = frozenset(flaw for flaw in spare if self._was_there(flaw, plan))
                return replace(verdict, flaws=flaws, older=older, checked=checks.coverage)
        return Verdict(False, is_known=False)

    def _was_there(self, flaw: Flaw, plan: Plan) -> bool:
        """Whether the steps that the unpatched code takes before it fails have it too."""
        if plan not in self._flaws:
            checks = Checks(self.sources, backwards := self._control(plan).observations.backwards)
            if backwards:
                self._run(self.sources, plan, [checks], RUN_SHARE)
            self._flaws[plan] = {(each.kind, each.text) for each in checks.flaws}
        return (flaw.kind, flaw.text) in self._flaws[plan]

    def _verdict(
        self, patched: Sources, plan: Plan, control: Trial, steps: int, more: list[Listener]
    ) -> Verdict:
        backwards = control.observations.backwards + steps
        results = Results(self._trials.stopper, backwards, same_place(control.raised, patched))
        # An edit may loop for ever, and fill the memory as it does.
        seconds = LEAST_SECONDS + SLOWDOWN * self._slowest
        share = min(RUN_SHARE, seconds / max(self._trials.stopper.left, seconds))
        with self._ceiling.enforced(self._trials.stopper.stop):
            run = self._run(patched, plan, [results, self._ceiling, *more], share)
        behaviour = results.behaviour()
        is_enough = bool(run.stopped and run.stopped.kind == "enough")
        is_past = is_enough or got_past(control, run, patched.overlay)
        if run.error:
            is_stuck = not is_past and fails_there(control, run, patched.overlay)
            return Verdict(False, is_further=is_past, is_stuck=is_stuck)
        if run.stopped and (not is_past or run.stopped.kind == "memory"):
            return Verdict(False, is_known=False, lacked_time=run.stopped.kind == "time")
        if avoids(control, run, patched):
            return Verdict(False, is_early=is_enough)
        skips = not run.stopped and ends_sooner(control, run, patched.overlay)
        return Verdict(
            True,
            behaviour=behaviour,
            # Operands of the wrong kind may well have been meant to broadcast.
            is_stretched=results.is_stretched and not OF_ANOTHER_KIND.search(control.error),
            never_matches=results.never_matches,
            embeds_a_mask=results.embeds_a_mask,
            goes_on=goes_on(control, run, patched.overlay),
            skips=skips,
            builds_less=run.observations.weights < control.observations.weights,
        )

    def _wide_plans(self, patched: Sources) -> Iterator[Plan]:
        for seeds in (self._makers, ()):
            plan = next(self._planner.ladder(seeds, patched)).run_like(self._model)
            yield self._brief(plan)
            yield plan

    @cached_property
    def _makers(self) -> set[Seed]:
        """The quick statements that made what the failure reads, however indirectly."""
        seeds: set[Seed] = set()
        for _ in range(WIDENINGS):
            plan = self._planner.leanest(seeds, self.sources)
            makers = self._planner.makers(plan.kept, plan, slow_too=False)
            makers = (makers | self._planner.savers(plan)) - seeds
            if not (more := {seed for seed in makers if not self._is_dear(seed)}):
                break
            seeds |= more
        return seeds

    def _is_dear(self, seed: Seed) -> bool:
        """A cell's time may have gone into imports, so what it made must be large as well."""
        if not isinstance(seed, tuple):
            return False
        session, flow = self.sources.session, self._planner.flow
        names = frozenset(name for step in flow.steps(seed[0]) for name in flow.names(step).binds)
        values = [session.namespace.get(name, ()) for name in names]
        is_long = any(type(value) in (list, dict) and len(value) > MANY_ROWS for value in values)
        is_slow = (session.cell(seed[0]).seconds or 0.0) > DEAR_SHARE * self._trials.stopper.seconds
        return is_long or (is_slow and is_worth_sparing(session, names))

    def _brief(self, plan: Plan) -> Plan:
        """Any training before the failing statement takes a step or two."""
        return replace(plan, brief=frozenset(s for s in plan.steps if s < self._planner.failed))

    def _control(self, plan: Plan) -> Trial:
        if plan not in self._controls:
            left = self._trials.stopper.left
            self._controls[plan] = self._run(self.sources, plan, [self._ceiling], RUN_SHARE)
            self._slowest = max(self._slowest, left - self._trials.stopper.left)
        return self._controls[plan]

    def _fails_alike(self, run: Trial) -> bool:
        def mark(trial: Trial) -> object:
            place = trial.raised and (trial.raised.source.key, trial.raised.line)
            return trial.cell, trial.error.partition(":")[0], place

        return mark(run) == mark(self._failed)

    def _run(
        self,
        sources: Sources,
        plan: Plan,
        listeners: list[Listener],
        share: float,
        observed: bool = True,
    ) -> Trial:
        assert self._transaction
        stopper, observations = self._trials.stopper, Observations(sources)

        def examine(ending: Ending) -> Trial:
            tolerated, failure = frozenset(ending.tolerated), ending.failure
            run = Trial(plan, ending.cell, ending.step, observations, tolerated, ending.stopped)
            return replace(run, error=failure.message, stack=failure.stack) if failure else run

        stopper.reset(share)
        listeners = [*listeners, KeptModes(sources, plan)]
        all_listeners = [observations, *listeners] if observed else listeners
        run = self._transaction.run(sources, plan, all_listeners, examine, self._failed.tolerated)
        if stopper.interrupted:
            raise Declined(Reason("interrupt", "it was interrupted"))
        return run
