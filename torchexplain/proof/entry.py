"""One patch that competes to mend a failure: what it changes, and how it fared in the screen."""

from __future__ import annotations

import re
from dataclasses import dataclass

import torch

from ..checks.flaws import Flaw
from ..inspection.finding import Finding, Proposal
from ..source.lookup import Overlay
from ..source.sites import Site
from .attempts import forgets_a_name
from .screen import OF_SPARE_PARTS, Verdict
from .survey import Lead

SURE_FLAW, OTHER_FLAW = 1.5, 0.35
FEW_ELEMENTS = 4  # so few may be equal by chance
NAME = re.compile(r"[^\W\d]\w*")
STEP_NAME = re.compile(r"(?:(?<!self)\.|\b(?=\w+=))(\w+)")  # a method or an option
TORCHS = {*vars(torch), *dir(torch.Tensor)}
VARIABLE = re.compile(r"(?<![\w.])(?!None\b)[^\W\d][\w.]*+(?![(=])|\w+(?=\.size\()")
VALUE = re.compile(r"(?<![\w.])\w[\w.]*+(?![(=])")
STEP = re.compile(r"\.(?!size\()\w+\(|\[")


@dataclass(eq=False)
class Entry:
    finding: Finding
    proposal: Proposal
    after: Overlay
    cost: float
    lead: Lead | None = None  # None for a rule's proposal
    verdict: Verdict | None = None
    is_refuted: bool = False  # by a full replay
    undoes: bool = False  # the user's latest edit
    follows: bool = False  # it reads a size that the latest edit set
    revives: bool = False  # it reads what no line read

    @property
    def rank(self) -> float:
        found = self.verdict.flaws if self.verdict else ()
        flaws = {flaw.kind: flaw.sure for flaw in found if self._may_have_caused(flaw)}
        flaws |= {"stretched": False} if self.is_stretched else {}
        flaws |= {"never matches": True} if self.verdict and self.verdict.never_matches else {}
        flaws |= {"embeds a mask": True} if self._takes_a_mask_for_ids else {}
        flaws |= {"erases the data": True} if self.erases_the_data else {}
        return self.cost + sum(SURE_FLAW if sure else OTHER_FLAW for sure in flaws.values())

    @property
    def _takes_a_mask_for_ids(self) -> bool:
        return bool(
            self.verdict and self.verdict.embeds_a_mask and (self.is_a_swap or self.may_dodge)
        )

    def _may_have_caused(self, flaw: Flaw) -> bool:
        """A notebook may have a softmax too many as well, and that says nothing of this patch."""
        if self.verdict and flaw in self.verdict.older:
            return False
        if flaw.kind in OF_SPARE_PARTS and not flaw.sure:
            old, new = self._texts
            takes_a_part = flaw.kind != "loss-ignores-labels" and not self.keeps_the_data
            takes_a_part &= not (self.lead and _grows(self.lead))
            # Whole numbers have no gradient, and a cast gives them none.
            takes_a_part |= flaw.kind == "no-gradient" and "float" in new and "float" not in old
            return takes_a_part or _drops_a_name(old, new)
        if flaw.kind == "gradients-discarded":
            return any(re.search(r"\.(step|zero_grad|backward)\(", old) for old, _ in self.rewrites)
        if flaw.kind != "squashed-twice":
            return True
        sites = (site for stack in (flaw.stack, *flaw.related.values()) for site in stack[-1:])
        ours = self.statement and (self.statement.source.key, self.statement.line)
        return any((site.source.key, site.statement.line) == ours for site in sites)

    @property
    def rewrites(self) -> set[tuple[str, str]]:
        return {(change.old, change.text) for change in self.proposal.changes}

    @property
    def _texts(self) -> list[str]:
        """All that it replaces, and all that it writes."""
        return [" ".join(texts) for texts in zip(*self.rewrites, strict=True)]

    @property
    def reads(self) -> frozenset[str]:
        """The variables that it adds to its statement or takes from it."""
        old, new = ({*VARIABLE.findall(text)} for text in self._texts)
        return frozenset(old ^ new)

    @property
    def drops_a_value(self) -> bool:
        """Whether it only deletes code, and a variable or a number goes with that."""
        old, new = self._texts
        is_deletion = all(text in was for was, text in self.rewrites)
        return is_deletion and len(VALUE.findall(old)) > len(VALUE.findall(new))

    @property
    def is_a_swap(self) -> bool:
        return len(pairs := self.rewrites) == 2 and pairs == {pair[::-1] for pair in pairs}

    @property
    def keeps_the_data(self) -> bool:
        """Whether its statement gives as many elements as before, or builds a layer.

        Such an edit seldom fits by chance. One that takes or adds elements often does.
        """
        before, after = (self.lead.before, self.lead.after) if self.lead else (None, None)
        if self.is_stretched:
            return False
        return not (before and after) or before.is_layer or before.elements == after.elements

    @property
    def erases_the_data(self) -> bool:
        """Whether many values become one or two, which fit any range."""
        lead = self.lead
        if not (lead and lead.ends_a_bad_value and lead.before and lead.after):
            return False
        pairs = zip(lead.before.varieties, lead.after.varieties, strict=False)
        is_erased = any(new <= 2 and old > 2 * new for old, new in pairs)
        return is_erased and sum(lead.after.elements) > FEW_ELEMENTS

    @property
    def is_stretched(self) -> bool:
        return bool(self.verdict and self.verdict.is_stretched)

    @property
    def oddness(self) -> float:
        """Its cost, wherever it lies; a rule answers for its own proposals."""
        return self.cost - self.lead.cost + self.lead.candidate.cost if self.lead else 0.0

    @property
    def may_dodge(self) -> bool:
        return bool(self.lead and self.lead.candidate.may_dodge)

    @property
    def dodges(self) -> bool:
        """Whether it may only avoid the fault, and gives no unread value a use either."""
        return self.may_dodge and not self.revives

    @property
    def forgets_a_name(self) -> bool:
        return forgets_a_name(self.proposal)

    @property
    def adds_a_step(self) -> bool:
        return steps_added(self.proposal) > 0

    @property
    def places_an_axis(self) -> bool:
        return any(re.search(r"\b(None|unsqueeze|view|reshape)\b", new) for _, new in self.rewrites)

    @property
    def survives(self) -> bool:
        return bool(self.verdict and self.verdict.passed and not self.is_refuted)

    @property
    def is_undecided(self) -> bool:
        """Whether it passed a rehearsal, and its run then had too little time."""
        is_promising = self.lead and self.lead.outcome == "passes"
        return bool(is_promising and self.verdict and self.verdict.lacked_time)

    @property
    def statement(self) -> Site | None:
        site = self.proposal.cause or self.finding.site
        return site.statement if site else None


def _drops_a_name(old: str, new: str) -> bool:
    """One of the user's. A function of torch's stands for no layer and no field."""
    steps = {name for name in STEP_NAME.findall(old) if name in TORCHS}
    steps |= {old} if {old, new} <= TORCHS else set()
    return bool({*NAME.findall(old)} - {*NAME.findall(new)} - steps)


def _grows(lead: Lead) -> bool:
    return bool(lead.before and lead.after and lead.after.elements > lead.before.elements)


def steps_added(proposal: Proposal) -> int:
    return sum(len(STEP.findall(c.text)) > len(STEP.findall(c.old)) for c in proposal.changes)
