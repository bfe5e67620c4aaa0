"""Pools the rules' proposals with general edits, screens them, and proves the likeliest."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from torch.nn import Module
from torch.nn.parameter import is_lazy

from ..blame.unread import Unread
from ..history.recent_edits import recent_edits
from ..inspection.finding import Finding
from ..replay.stopping import Reason
from ..replay.updates import is_large
from ..tensors.torch_private import weights_of
from .attempts import Attempt, Link
from .certainty import CLOSE, ODD, Contest
from .entry import Entry
from .grouping import behaviours, computes_the_same
from .pairs import unless_interrupted
from .ranking import ADDS, IDIOM, Entries, doubt_mirrors
from .screen import Screen, Verdict
from .search import Search
from .survey import MARGIN, ORDINARY, REVIVES, Survey
from .trials import Declined, Trial

PLAUSIBLE, CONCEIVABLE = 3.0, 4.5  # costs of an edit
OVERRULING = 1.4  # the most that an edit may cost if a probe saw the cause on another line
TWO_PATCHES = 2.0
ABSURD = 3.2  # an edit that odd would only lead the reader astray
CHOICES, PROOFS, CHAINS, CHAIN_LENGTH = 3, 6, 3, 3
TIME_FOR_A_CONTEST, LARGE_SECONDS = 0.75, 20.0  # of the budget, and with a large model
LIKELY = 1.6
SURVEY_SHARE = 0.8  # of the spare time
KEPT_FOR_PROOF, KEPT_WITH_AN_ANSWER = 0.3, 0.55  # of the budget


def is_contested(search: Search, failed: Trial) -> bool:
    """Whether general edits compete with the rules' patches from the start."""
    pattern, stopper = failed.pattern, search.trials.stopper
    if failed.finding and failed.finding.is_a_limit:
        return False
    if pattern and not (pattern.is_of_dataflow or pattern.tries_edits):
        return False
    # A contest takes several runs, and a backward pass of a large model takes seconds on a CPU.
    namespace = search.trials.sources.session.namespace
    models = (namespace.get(name) for name in failed.plan.kept | failed.plan.rebuilt)
    # A backbone has a name of its own, and is part of a model too.
    weights = {id(p): p for m in models if issubclass(type(m), Module) for p in weights_of(m)}
    needed = LARGE_SECONDS * is_large(p for p in weights.values() if p.is_cpu and not is_lazy(p))
    return stopper.left > max(TIME_FOR_A_CONTEST * stopper.seconds, needed)


class Pool:
    """For the failure of `failed`, which remains after the patches of `links`."""

    def __init__(
        self, search: Search, finding: Finding, failed: Trial, links: tuple[Link, ...] = ()
    ) -> None:
        self._search, self._finding, self._links = search, finding, links
        self._stopper = search.trials.stopper
        self._before = links[-1].after if links else {}
        self._screen = Screen(search.controls, search.pairs.seeds, self._before, failed)
        is_guessed = failed.pattern is None or failed.pattern.is_of_dataflow
        is_elsewhere = (
            finding.site and failed.raised and finding.site.statement != failed.raised.statement
        )
        says_more = bool(is_elsewhere or finding.proposals)  # than the traceback does
        self._is_seen = finding.observed and says_more and not is_guessed  # by a probe
        # An odd edit must not displace a cause that a rule saw, and for which no patch will do.
        has_no_patch = finding.observed and is_elsewhere and not finding.proposals
        has_no_patch = has_no_patch and not finding.resizes  # which says no more than the error
        self._is_explained = self._is_seen or has_no_patch
        unread = Unread(self._screen.sources)
        pattern = failed.pattern.id if failed.pattern else ""
        seen_at = finding.site if self._is_explained else None
        self._survey = Survey(self._screen.sources, pattern, self._stopper, unread, seen_at)
        self._maker = Entries(
            search.trials.sources, self._before, unread, recent_edits(search.planner)
        )
        self._entries = [*self._maker.of_rules(finding)]
        self._contest = Contest(self._entries, failed.raised, pattern, failed.error)
        self._verdicts: dict[object, Verdict] = {}
        self._proofs = 0

    def proved(self) -> list[Attempt]:
        """The likeliest patch that a full replay proves, and then its rivals."""
        self._screen_up_to(PLAUSIBLE)
        # The screen tries one patch at a time, and an idiom may need a second to follow it.
        best = next(iter(behaviours(self._entries)), None)
        is_weak = best and best.lead and best.rank > TWO_PATCHES and not self._finding.resizes
        if is_weak and not any(entry.survives for entry in self._entries if not entry.lead):
            if proved := self._search.prove(self._finding, self._links):
                return self._checked([proved])
        if best and best.undoes and (adapted := self._adapted()):
            return adapted
        if found := self._best(PLAUSIBLE):
            return found
        if by_rules := self._search.by_rules(self._finding, self._links):
            return self._checked(by_rules)
        highest = PLAUSIBLE if self._links else CONCEIVABLE
        found = self._best(highest) or self._chained()
        if not found and not self._may_go_on and self._survey.next_order < ODD:
            text = f"trying edits did not fit the budget of {self._stopper.seconds:g} s"
            self._search.decline(Declined(Reason("time", text)))
        return found

    def in_one_edit(self, by_rules: Attempt) -> list[Attempt]:
        """Rules that mend one tensor after another, or try to, may chase the effects of a slip."""
        found = self._best(TWO_PATCHES)
        changes = found[0].links[0].proposal.changes if found and found[0].is_sure else ()
        if changes and len(by_rules.links) == 1:
            ours, theirs = (each.links[0].finding.site for each in (found[0], by_rules))
            if ours and theirs and ours.statement == theirs.statement:
                return []  # the rule had the right line after all
        # An edit that takes code away may leave the GPU out altogether.
        only_adds = all(each.old in each.text or "cpu" in each.old for each in changes)
        return found if changes and (only_adds or self._contest.about != "devices") else []

    def _adapted(self) -> list[Attempt]:
        """A new size may have to be carried through several layers, one patch after another."""
        proposals = [
            replace(entry.proposal, reshapes=False)
            for entry in self._entries
            if entry.finding is self._finding and not self._maker.undoes(entry.after)
        ]
        proved = self._search.prove(replace(self._finding, proposals=proposals), self._links)
        found = self._checked([proved]) if proved else self._chained()
        return [each for each in found if not self._maker.undoes(each.links[-1].after)]

    def _best(self, highest: float) -> list[Attempt]:
        while self._proofs < PROOFS:
            self._screen_up_to(highest)
            ranked = [e for e in behaviours(self._entries) if e.oddness < ABSURD]
            if not ranked:
                break
            if first := self._prove_or_suggest(ranked[0]):
                found = self._with_rivals(first, ranked)
                rules = (e for e in self._entries if e.survives and e.proposal.guess)
                is_known = any(each.finding.observed for each in rules)
                if found[0].is_sure or not (is_known and ranked[0].lead):
                    return found
                ranked[0].is_refuted = True  # a mere guess does not displace what a rule saw
        return []

    def _screen_up_to(self, highest: float) -> None:
        """The rules' proposals, and then the edits, until none is left that could be a rival."""
        if self._next(highest) is None:
            return
        self._search.trials.announce("trying edits on the way to the error")
        with self._screen.opened():
            while (due := self._next(highest)) is not None:
                if isinstance(due, Entry):
                    due.verdict = self._verdict(due)
                    if due.verdict.passed:
                        self._maker.weigh(due, self._is_seen, self._contest.about)
                        due.cost += MARGIN * self._contest.leaves_out_the_op(due)
                        due.cost += MARGIN * self._contest.only_leaves_out(due)
                        doubt_mirrors(due, self._entries)
                else:
                    leads = self._screen.leads(self._survey, due, self._spare_time * SURVEY_SHARE)
                    self._entries += self._maker.of_leads(leads, self._survey.operands)

    def _next(self, highest: float) -> Entry | float | None:
        """The entry to screen, or else the cost up to which the survey must go on."""
        limit = min(highest, self._limit, ODD if self._is_explained else math.inf)
        due = (e for e in self._entries if e.verdict is None and self._is_due(e, limit))
        further = limit if self._survey.next_order < limit else None
        return min(due, key=_turn, default=further) if self._may_go_on else None

    def _is_due(self, entry: Entry, limit: float) -> bool:
        """A rule's later proposals are its second best, unless they serve another intent."""
        if entry.lead:
            site = self._finding.site
            is_elsewhere = self._is_seen and site and site.statement != entry.statement
            # An odd edit does not overrule a probe, but is as good as an edit that does.
            if is_elsewhere and not any(e.survives and e.lead for e in self._entries):
                limit = limit if self._rules_failed else min(limit, OVERRULING)
                limit = limit if entry.lead.cost < OVERRULING + MARGIN else -math.inf
            return entry.lead.order < limit
        kin = [e.proposal for e in self._entries if e.survives and e.finding is entry.finding]
        if kin:
            intents = {each.intent for each in kin}
            return "" not in intents and entry.proposal.intent not in {"", *intents}
        return entry.cost + REVIVES < limit

    @property
    def _rules_failed(self) -> bool:
        verdicts = [entry.verdict for entry in self._entries if entry.lead is None]
        return bool(verdicts) and all(each and not each.passed for each in verdicts)

    @property
    def _may_go_on(self) -> bool:
        """While there is time, and no needed call was seen to change a file."""
        return self._spare_time > 0 and not self._stopper.changed_files

    @property
    def _spare_time(self) -> float:
        """Once a likely patch works, its rivals are not worth a long wait."""
        kept = KEPT_WITH_AN_ANSWER if self._has_answer and self._is_ahead else KEPT_FOR_PROOF
        return self._stopper.left - kept * self._stopper.seconds

    @property
    def _has_answer(self) -> bool:
        return any(entry.survives and entry.rank < LIKELY for entry in self._entries)

    @property
    def _is_ahead(self) -> bool:
        """Whether every edit that is about as likely as the best patch has had its turn."""
        best = min(entry.rank for entry in self._entries if entry.survives) + CLOSE
        waiting = (e.lead.order for e in self._entries if e.lead and e.verdict is None)
        return best <= min([self._survey.next_order, *waiting]) or not self._survey.has_begun

    @property
    def _limit(self) -> float:
        """A size that is merely made to fit ends any mismatch, so the search then goes further."""
        best = next(iter(behaviours(self._entries)), None)
        is_fitted = best and best.lead is None and best.finding.resizes
        return _reach(best) + MARGIN * bool(is_fitted) if best else math.inf

    def _verdict(self, entry: Entry) -> Verdict:
        effect, result = (entry.lead.effect, entry.lead.result) if entry.lead else (None, None)
        like, same = self._verdicts.get(effect), self._verdicts.get(result)
        if like and like.is_stuck:
            return like
        if same and same.passed:
            return same
        # Any two edits that give a loss have one effect, so a likely one gets its own run.
        alike = self._verdicts.get((effect, entry.reads)) if entry.cost >= OVERRULING else None
        if known := alike or self._verdicts.get(_text(entry)):
            return known
        # A rehearsal mixes new values with kept ones, so it rules out only a likely patch's rival.
        if entry.lead and entry.lead.outcome == "further" and entry.cost >= ORDINARY:
            if self._has_answer:
                return Verdict(False, is_further=True)
        lead = entry.lead
        is_likely = like or lead is None or lead.outcome == "passes" or lead.is_carried
        is_likely = is_likely or entry.cost < OVERRULING
        verdict = None if is_likely else self._screen.rejects(entry.after, entry.statement)
        verdict = verdict or self._screen.judge(entry.after)
        if verdict.is_known:
            # Edits that read other names may give the same here, and differ in another call.
            later = (effect, entry.reads) if effect and not verdict.passed else None
            self._verdicts |= {key: verdict for key in (effect, result, later, _text(entry)) if key}
        return verdict

    def _link(self, entry: Entry) -> tuple[Link, ...]:
        finding, seen = entry.finding, self._finding
        if entry.lead and self._is_seen and not seen.proposals:
            if seen.site and seen.site.statement == entry.statement:  # the probe knows why
                finding = replace(finding, summary=seen.summary, site=seen.site, label=seen.label)
        return *self._links, Link(finding, entry.proposal, self._before, entry.after)

    def _prove(self, entry: Entry) -> Attempt | None:
        self._proofs += 1
        outcome = self._search.outcome(self._link(entry))
        if isinstance(outcome, Attempt):
            return outcome
        for each in self._entries:  # the same numbers may still meet other code later
            is_alike = each.statement == entry.statement and computes_the_same(each, entry)
            is_alike &= _gives_a_tensor(each) and _gives_a_tensor(entry)
            is_alike &= each.reads == entry.reads
            each.is_refuted |= each.after == entry.after or is_alike
        return None

    def _prove_or_suggest(self, entry: Entry) -> Attempt | None:
        """A patch that got past the failure in the screen is worth showing without a proof."""
        try:
            return self._prove(entry)
        except Declined:
            if entry.lead and entry.oddness < ODD:
                search, basis = self._search, "it got past the failure in a short trial only"
                rerun = search.planner.to_rerun((), search.trials.sources.patched(entry.after))
                search.unproved = search.unproved or Attempt(self._link(entry), rerun, basis)
            raise

    def _with_rivals(self, first: Attempt, ranked: list[Entry]) -> list[Attempt]:
        best, found = ranked[0], [(ranked[0], first)]
        for entry in ranked[1:]:
            is_meant = entry.proposal.intent and entry.finding is best.finding
            is_meant = is_meant or (entry.proposal.guess and entry.statement == best.statement)
            is_rival = entry.rank < _reach(best) and not (best.oddness <= ODD < entry.oddness)
            if len(found) < CHOICES and (is_meant or is_rival):
                with unless_interrupted():
                    if attempt := self._prove(entry):
                        found.append((entry, attempt))
        is_singled_out = self._contest.singles_out(best, [entry for entry, _ in found])
        is_singled_out &= self._survey.next_order >= best.rank
        first, *others = (self._contest.worded(*each, is_singled_out) for each in found)
        untried = (
            e.cost for e in self._entries if e.lead and not (e.verdict and e.verdict.is_known)
        )
        if best.finding.had_the_size and min([self._survey.next_order, *untried]) < ORDINARY:
            first = first.uncontested()  # the edit of the axis may not have had its turn
        is_guessed = first.verified and not first.is_sure and best.lead
        return [first, *(map(Attempt.as_a_guess, others) if is_guessed else others)]

    def _checked(self, attempts: list[Attempt]) -> list[Attempt]:
        """The patches of several rules in a row must pass the checks too."""
        first, *others = attempts
        if len(first.links) == len(self._links) + 1 or not self._may_go_on:
            return attempts
        link = first.links[-1]
        with self._screen.opened():
            verdict = self._screen.judge(link.after)
        entry = Entry(link.finding, link.proposal, link.after, 0.0, verdict=verdict)
        return [self._contest.worded(entry, first, link.finding.observed), *others]

    def _chained(self) -> list[Attempt]:
        """An edit that gets past this failure may uncover a second fault."""
        for entry in self._progressing() if len(self._links) + 1 < CHAIN_LENGTH else ():
            if entry.lead:  # that it gets further does not single its line out
                entry.finding = replace(entry.finding, observed=False)
                # Two slips are rare, so an unlikely pair of edits more often makes up for one.
                is_unlikely = entry.may_dodge or entry.oddness > ORDINARY
                entry.proposal = replace(entry.proposal, guess=is_unlikely)
            links = self._link(entry)
            outcome = self._search.outcome(links)
            if isinstance(outcome, Attempt):
                return [self._contest.worded(entry, outcome, False)]
            if outcome and outcome.passed and outcome.run.finding and self._may_go_on:
                if found := Pool(self._search, outcome.run.finding, outcome.run, links).proved():
                    return found[:1]
            if outcome and outcome.passed and entry.lead and entry.cost < ORDINARY:
                self._search.note_progress(links, outcome.run)
        return []

    def _progressing(self) -> Iterator[Entry]:
        found = [e for e in self._entries if e.verdict and (e.verdict.is_further or e.is_refuted)]
        found = [entry for entry in found if entry.cost < PLAUSIBLE and entry.oddness < ODD]
        for entry in sorted(found, key=lambda each: each.cost)[:CHAINS]:
            if self._may_go_on:
                yield entry


def _reach(best: Entry) -> float:
    """The rank up to which another patch is its rival."""
    if best.lead:
        return max(best.rank + MARGIN, ORDINARY)
    # A step that a rule adds at the error often only makes up for a slip before it.
    return max(best.rank + MARGIN + ADDS * (best.cost > IDIOM), ORDINARY)


def _turn(entry: Entry) -> float:
    """The rules' patches go first, and then the edits that passed a rehearsal."""
    if entry.lead is None:
        return -math.inf
    return entry.lead.cost - PLAUSIBLE if entry.lead.outcome == "passes" else entry.lead.order


def _gives_a_tensor(entry: Entry) -> bool:
    """What goes into a list or a text shows in no number, so such patches need not fail alike."""
    return bool(entry.lead and entry.lead.after and entry.lead.after.about(["dtype"]))


def _text(entry: Entry) -> object:
    return frozenset(entry.after.items())
