"""How much a report may claim for a patch that has won the contest and passed its replay.

Where no edit undoes the slip, another one often makes up for it. So to run is not enough.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..source.sites import Site
from .attempts import Attempt
from .entry import Entry
from .grouping import behaviours, computes_the_same
from .ranking import RESIZING, Topic
from .screen import Verdict
from .survey import MARGIN, WORKED_BEFORE

CLOSE, NEAR = 0.25, 0.4
TELLING, ADDED = 1.4, 1.55
DOUBTFUL = 1.78  # beyond it, about half of the edits that may fit by chance are wrong
ODD, FAR_FETCHED = 2.25, 2.65  # an edit is only a guess if it is odd and has rivals, or worse
CROWDED, ADDED_AFAR, AFAR, MANY_LINES = 1.35, 1.75, 2.0, 3
CALLED = re.compile(r"(\w{3,})(?:\(|$)")
ABOUT_AN_OP = re.compile(r"^(.+?)not implemented|which is output \d+ of (\w+)", re.DOTALL)
TOPICS: dict[str, Topic] = {"index": "an index", "device": "devices"}
SIZES = re.compile(r"\b(shapes?|sizes?|dim(ension)?s?|length)\b")


@dataclass(frozen=True)
class Contest:
    entries: Sequence[Entry]
    raised: Site | None
    pattern: str
    error: str

    @property
    def about(self) -> Topic:
        is_a_librarys = self.pattern.startswith("library") and SIZES.search(self.error)
        if self.pattern.startswith("shape") or is_a_librarys:
            return "sizes"
        return TOPICS.get(self.pattern.partition("-")[0], "other")

    @property
    def is_about_sizes(self) -> bool:
        return self.about == "sizes"

    def singles_out(self, best: Entry, proved: Sequence[Entry]) -> bool:
        """Whether the line of the best patch was seen to be the cause."""
        is_alone = all(entry.statement == best.statement for entry in proved)
        untried = (e for e in self.entries if e.verdict is None and e.cost < best.rank + MARGIN)
        is_alone &= all(entry.statement == best.statement for entry in untried if entry.lead)
        is_alone &= not (self._only_accommodates(best) or best.dodges)
        # An unlikely edit far from the error shows only that this line could make up for the slip.
        return is_alone and (self._is_at_the_error(best) or best.rank < TELLING)

    def _only_accommodates(self, entry: Entry) -> bool:
        """Whether it fits a line to what arrives there, which would end the error in any case."""
        if self.about == "an index":
            return entry.lead is None or bool(entry.lead.before and entry.lead.before.is_layer)
        is_a_rules = entry.lead is None and self.is_about_sizes
        if is_a_rules and (entry.finding.resizes or self._is_at_the_error(entry)):
            return True
        return entry.adds_a_step and (self.is_about_sizes or self.pattern.startswith("nan"))

    def worded(self, entry: Entry, attempt: Attempt, is_singled_out: bool) -> Attempt:
        """Says no more than the contest showed."""
        *earlier, link = attempt.links
        verdict, proposal = entry.verdict or Verdict(True), link.proposal
        near = {entry.statement, self.raised and self.raised.statement}
        places = {(site.source.key, site.line) for site in near if site}
        basis, is_sound = "; ".join(filter(None, [attempt.basis, verdict.checked])), True
        for flaw in (each for each in verdict.flaws if each.sure):
            at = flaw.site and flaw.site.statement
            if at and (at.source.key, at.line) in places:
                basis, is_sound = f"the code then runs, but {flaw.text}", False
                break
            proposal = replace(
                proposal, caveat=f"{proposal.caveat} Apart from this, {flaw.text}.".strip()
            )
        proposal = replace(proposal, guess=proposal.guess or self._is_a_guess(entry, attempt))
        finding = replace(link.finding, observed=is_singled_out and is_sound and not proposal.guess)
        links = (*earlier, replace(link, finding=finding, proposal=proposal))
        return replace(attempt, links=links, basis=basis, verified=is_sound and attempt.verified)

    def _is_a_guess(self, entry: Entry, attempt: Attempt) -> bool:
        alive = behaviours(self.entries)
        rivals = [e for e in alive if e.rank < entry.rank + NEAR and e.undoes <= entry.undoes]
        close = [each for each in rivals if each.rank < entry.rank + CLOSE]
        is_flawed = entry.rank > entry.cost
        return (
            entry.oddness > (ODD if len(close) > 1 else FAR_FETCHED)
            or any(each.is_undecided and each.cost < entry.cost for each in self.entries)
            # A likelier patch got as far in the screen, and then failed in a longer run.
            or (attempt.was_stopped and any(each.is_refuted for each in self.entries))
            or (len(rivals) > 1 and self._may_make_up(entry))
            or (_doubt(entry) > DOUBTFUL and self._may_fit_by_chance(entry))
            or (entry.rank > _most_from_afar(entry, alive) and not self._is_at_the_error(entry))
            or bool(entry.lead and entry.is_stretched and not entry.places_an_axis)
            or self.only_leaves_out(entry)
            # The pool ranks such a patch down, which makes the one that then leads no likelier.
            or (entry.rank > DOUBTFUL and any(map(self.only_leaves_out, self.entries)))
            or (self._is_untested(entry) and _is_second_best(entry, alive))
            or self._only_stops_looking(entry)
            or self.leaves_out_the_op(entry)
            or (is_flawed and self._adds_at_the_error(entry))
            or (is_flawed and (entry.rank > RESIZING or entry.may_dodge))
            or (entry.rank > DOUBTFUL and entry.forgets_a_name)
            or bool(entry.lead and self.raised and attempt.never_used(self.raised))
        )

    def _is_untested(self, entry: Entry) -> bool:
        """Any edit after which the last line runs would pass, whatever that line then gives."""
        is_last = entry.verdict and not entry.verdict.goes_on
        return bool(entry.lead and is_last) and self._is_at_the_error(entry)

    def only_leaves_out(self, entry: Entry) -> bool:
        """Whether it only gives up on what the last line was written for."""
        return self._is_untested(entry) and entry.drops_a_value

    def _may_make_up(self, entry: Entry) -> bool:
        """Where a size is easy to fit, half of the added steps only make up for another slip."""
        is_unforced = entry.lead and entry.rank > ADDED and not entry.follows
        # torch broadcasts, but another library asks for one exact layout.
        return bool(is_unforced) and entry.adds_a_step and self.pattern.startswith("shape")

    def _only_stops_looking(self, entry: Entry) -> bool:
        """A call that met a NaN may not look for one, once it is given other options."""
        is_about_a_nan = entry.lead and "`nan`" in self.error
        is_an_option = all(re.search("True|False", change.old) for change in entry.proposal.changes)
        return bool(is_about_a_nan) and is_an_option and self._is_at_the_error(entry)

    def leaves_out_the_op(self, entry: Entry) -> bool:
        """Any other function ends a complaint about this one's kernel, or about what it saved."""
        said = ABOUT_AN_OP.search(self.error)
        op = (said[1] or said[2].lower()) if said else ""
        gone = (
            name
            for old, new in entry.rewrites
            for name in CALLED.findall(old)
            if not re.search(rf"\b{name}", new)
        )
        return bool(entry.lead) and any(name in op for name in gone)

    def _adds_at_the_error(self, entry: Entry) -> bool:
        return self.is_about_sizes and entry.adds_a_step and self._is_at_the_error(entry)

    def _may_fit_by_chance(self, entry: Entry) -> bool:
        """Many edits give a size that fits, and few give the type or the device that is wanted."""
        if entry.lead is None or entry.follows:
            return False
        if entry.lead.candidate.is_backed:
            return entry.is_stretched or (self.is_about_sizes and entry.rank > ODD + CLOSE)
        is_forced = entry.keeps_the_data and not entry.lead.worked_before
        is_forced |= self._is_at_the_error(entry)
        return self.is_about_sizes or entry.may_dodge or not is_forced

    def _is_at_the_error(self, entry: Entry) -> bool:
        return bool(self.raised and entry.statement == self.raised.statement)


def _is_second_best(entry: Entry, alive: Sequence[Entry]) -> bool:
    """Whether it is no more than an ordinary edit, and has a likelier rival."""
    is_telling = entry.rank < TELLING or (entry.lead and entry.lead.candidate.is_backed)
    rivals = (each for each in alive if not computes_the_same(each, entry))
    return not is_telling and any(each.rank < entry.rank for each in rivals)


def _doubt(entry: Entry) -> float:
    """Other data that is in use makes a line look like its neighbours, which shows nothing."""
    if entry.lead and entry.dodges:
        return max(entry.rank, entry.lead.cost)
    return entry.rank


def _most_from_afar(entry: Entry, alive: Sequence[Entry]) -> float:
    """The highest rank at which a patch on another line than the error's is trusted."""
    if entry.lead is None or entry.follows:
        return FAR_FETCHED
    # An error that edits of many lines can end says little for any one of them.
    if len({each.statement for each in alive if each.rank < ODD}) >= MANY_LINES:
        return CROWDED
    most = ADDED_AFAR if entry.adds_a_step else AFAR
    return most + WORKED_BEFORE * entry.lead.worked_before  # which its rank counts against it
