"""How likely each of the patches that compete to mend one failure is to be what was meant."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from ..blame.habits import Habits
from ..blame.unread import Unread
from ..history.recent_edits import RecentEdits
from ..history.stale_objects import is_replaced
from ..inspection.evaluate import evaluate
from ..inspection.finding import Finding, Proposal
from ..report import Evidence, Picture
from ..source import syntax
from ..source.changes import Change, applied
from ..source.lookup import Overlay, Sources
from ..source.sites import Site
from ..trace.facts import Facts
from .attempts import candidates, forgets_a_name
from .entry import STEP, TORCHS, Entry, steps_added
from .survey import REVIVES, Lead

# A rule that saw its own mistake is as likely to be right as the likeliest general edit. One that
# only fits a layer to what it gets knows no more than the error does.
IDIOM, RENUMBERING, RESIZING, GUESS = 0.8, 1.45, 2.0, 1.0
ADDS = 0.25  # to mend a step is likelier than to add one that makes up for it
NEXT_PROPOSAL, NEXT_RULE = 0.15, 0.3
ORPHANS = 1.2  # for a patch that leaves a value unread
HABIT = 0.4  # for a patch that is all in the phrases of the rest of the code
BY_LUCK = MIRRORED = 0.9
FILLS = -0.8  # for a patch to a line that gave an empty tensor, which nobody means
STACKED = 0.7  # for a step that rearranges what the step before it has just arranged
FRESH = -0.3  # for a slip on a line that was just edited
UNDOES = 1.5  # the latest edit, which had a purpose
CANCELS = 1.0  # for a patch that makes up for that edit beforehand
FOLLOWS = -0.7  # for one that fits a layer to it, or reads a size that it set
ROWS = 8
FUNCTIONS = {*TORCHS, *vars(torch.nn)}
PATH = re.compile(r"""[^\W\d]\w*(\.[^\W\d]\w*|\[(\w+|"\w+"|'\w+')\])*""")
ARRANGES = r"\[[^][]*(\bNone\b|:)[^][]*\]|\.(unsqueeze|squeeze|transpose|permute)\([^()]*\)"

Topic = Literal["sizes", "an index", "devices", "other"]  # what an error is about


class Entries:
    """Makes entries for patches on top of `before`, each patch once."""

    def __init__(
        self, sources: Sources, before: Overlay, unread: Unread, recent: RecentEdits
    ) -> None:
        self._recent = recent
        self._sources, self._before, self._unread = sources, before, unread
        self._habits = Habits(sources.patched(before))
        self._seen: set[object] = set()

    def of_rules(self, finding: Finding) -> Iterator[Entry]:
        for rule, found in enumerate([finding, *finding.rivals]):
            cost = -math.inf
            for proposal, after in candidates(self._sources, found, self._before):
                cost = max(_cost(found, proposal) + NEXT_RULE * bool(rule), cost + NEXT_PROPOSAL)
                if self._is_new(after):
                    yield Entry(found, proposal, after, cost)

    def of_leads(self, leads: Sequence[Lead], operands: Sequence[Evidence]) -> Iterator[Entry]:
        for lead in leads:
            if not is_replaced(lead.candidate.site, self._sources):
                after = {**self._before, **applied(lead.candidate.changes)}
                finding = _finding(lead, operands)
                yield Entry(finding, finding.proposals[0], after, lead.cost, lead)

    def _is_new(self, after: Overlay) -> bool:
        size = len(self._seen)
        self._seen.add(frozenset(after.items()))
        return len(self._seen) > size

    def weigh(self, survivor: Entry, is_seen: bool, about: Topic) -> None:
        """Adds to its cost what is too dear to work out for every entry.

        `is_seen`: a probe saw the cause, so its rule knows best which patch is meant.
        """
        revived, orphaned = self._unread.change(self._sources.patched(survivor.after))
        if revived and self._unread.may_revive(survivor.proposal.changes):
            # Any setting that waits for a later cell may cut the data short of a bad index.
            may_cut = about == "an index" and survivor.lead and _shrinks(survivor.lead)
            survivor.revives = not (may_cut or self._reads_waiting_data(survivor))
            survivor.cost += REVIVES * survivor.revives
        if survivor.lead and survivor.lead.candidate.rebinds:  # its new name may await a later cell
            survivor.cost += ORPHANS * (orphaned > revived)
        elif survivor.lead or _resizes(survivor.finding, survivor.proposal):
            survivor.cost += ORPHANS * bool(orphaned)
        if survivor.lead and survivor.lead.before and survivor.lead.before.is_empty:
            survivor.cost += (
                -FILLS if survivor.lead.after and survivor.lead.after.is_empty else FILLS
            )
        elif survivor.lead and not survivor.keeps_the_data:
            survivor.cost += BY_LUCK * (about == "devices" or _is_lucky(survivor.lead))
        elif survivor.lead:
            survivor.cost += BY_LUCK * _loses_weights(survivor.lead)
        # With a bad index, a loop may well have a turn too many.
        if survivor.lead and survivor.verdict and about == "sizes":
            is_a_layer = survivor.lead.before and survivor.lead.before.is_layer
            is_cut = survivor.verdict.builds_less and survivor.lead.before and not is_a_layer
            survivor.cost += BY_LUCK * bool(survivor.verdict.skips or is_cut)
        survivor.cost += STACKED * any(map(_stacks_a_step, survivor.proposal.changes))
        if survivor.lead or not is_seen:
            # A flag's other value stands wherever its default does, and that is no habit.
            is_flag = {text for pair in survivor.rewrites for text in pair} == {"True", "False"}
            gain = min(self._habits.gain(survivor.after), not is_flag)
            # That other lines call a function says little against its rival on this one.
            is_renamed = all(
                old in FUNCTIONS and new in FUNCTIONS for old, new in survivor.rewrites
            )
            survivor.cost -= HABIT * (gain / 2 if is_renamed and gain < 0 else gain)
        survivor.undoes = self.undoes(survivor.after)
        survivor.cost += UNDOES if survivor.undoes else self._after_an_edit(survivor)

    def _reads_waiting_data(self, entry: Entry) -> bool:
        """A test set is unread until its cell runs, and would fit most lines that train."""
        if entry.statement and self._is_set_up(entry.statement):
            return True
        values = self._sources.session.namespace
        rows = [
            [_length(evaluate(syntax.expression(code), values)) for code in (c.text, c.old)]
            for c in entry.proposal.changes
            if PATH.fullmatch(c.text) and PATH.fullmatch(c.old) and self._unread.may_revive([c])
        ]
        trains = entry.statement and any(map(syntax.is_a_training, entry.statement.loops))
        if trains and any(new and new < old for new, old in rows):
            return True  # the smaller part of the data is the one that is held back
        is_other_data = any(new and new != old for new, old in rows)
        return bool(entry.lead and len(entry.lead.path) > 1 and is_other_data)

    def _is_set_up(self, statement: Site) -> bool:
        """Its own result waits for a later cell, as may whatever its cell has made so far."""
        names = syntax.stores(statement.node) if isinstance(statement.node, ast.Assign) else set()
        is_waiting = bool(names) and all(self._unread.has(statement, name) for name in names)
        return is_waiting and not (statement.function or statement.loops or self._unread.trains)

    def undoes(self, after: Overlay) -> bool:
        return self._recent.is_undone_by(after, self._sources.session.namespace)

    def _after_an_edit(self, entry: Entry) -> float:
        """The user's latest edit had a purpose, so the code that takes its result should adapt."""
        recent, lead, namespace = self._recent, entry.lead, self._sources.session.namespace
        if not recent:
            return 0.0
        if lead and recent.touches(lead.candidate.site):
            if lead.before and lead.before.is_layer:  # a new size or layer is no slip
                return CANCELS * bool(lead.after and _layers(lead.before) != _layers(lead.after))
            return FRESH * entry.keeps_the_data
        if lead and any(map(recent.touches, lead.between)):
            return CANCELS
        written = {word for c in entry.proposal.changes for word in re.findall(r"\w+", c.text)}
        entry.follows = any(type(namespace.get(name)) is int for name in recent.names & written)
        return FOLLOWS * (entry.follows or _resizes(entry.finding, entry.proposal))


def _length(value: object) -> tuple[int, ...]:
    """A data set's length takes the user's code to tell, so its identity stands for it."""
    if isinstance(value, DataLoader | Dataset):
        return (id(value.dataset if isinstance(value, DataLoader) else value),)
    return tuple(value.shape[:1]) if type(value) in (torch.Tensor, np.ndarray) else ()  # type: ignore[attr-defined]


def _layers(facts: Facts) -> list[str]:
    """Their classes, whatever the number of axes: `BatchNorm1d` for `BatchNorm2d` is a slip."""
    names = (str(kind) for kind in facts.about(["kind"]) if hasattr(torch.nn, str(kind)))
    return sorted(re.sub(r"\d", "", name) for name in names)


def _cost(finding: Finding, proposal: Proposal) -> float:
    is_number = _renumbers(proposal) or forgets_a_name(proposal)
    cost = RENUMBERING if is_number else IDIOM + ADDS * steps_added(proposal)
    return (RESIZING if _resizes(finding, proposal) else cost) + GUESS * proposal.guess


def _is_lucky(lead: Lead) -> bool:
    """An axis of size 1 fits any other, and so does a batch of just the size that was wanted."""
    if lead.before is None or lead.after is None:
        return False
    old, new = lead.before.sizes, lead.after.sizes
    if len(old) != len(new) or lead.before.about(["kind"]) != lead.after.about(["kind"]):
        return False
    changed = [after for before, after in zip(old, new, strict=True) if before != after]
    if lead.candidate.is_backed and len({*old}) < len(old) and {*new} == {*old, 1}:
        return False  # it ends a broadcast of one axis against itself
    draws_samples = any(kind in lead.after.spoken for kind in ("DataLoader", "Subset"))
    is_batched = isinstance(lead.statement.node, ast.For) or draws_samples
    head = lead.statement.code.partition("\n")[0]  # two sequences that are cut to one size
    written = {*re.findall(r"[\w.]+", head)}
    is_batched &= not all(c.text in written for c in lead.candidate.changes)
    is_squeezed = any(syntax.uses(site, "squeeze") for site in lead.between)  # so it cannot stretch
    return is_batched or ({*changed} == {1} and not is_squeezed)


def _shrinks(lead: Lead) -> bool:
    if syntax.is_called(lead.candidate.site):  # another layer is no setting
        return False
    return not (lead.before and lead.after) or sum(lead.after.sizes) < sum(lead.before.sizes)


def _loses_weights(lead: Lead) -> bool:
    """A model with fewer layers has fewer places where sizes can clash."""
    before, after = lead.before, lead.after
    return bool(before and after and before.is_layer) and _tensors(after) < _tensors(before) / 2


def _tensors(facts: Facts | None) -> int:
    return len(facts.about(["dtype"])) if facts else 0


def _resizes(finding: Finding, proposal: Proposal) -> bool:
    """Whether it only writes another size, where a rule may also offer to add a step."""
    return finding.resizes and not any(STEP.search(c.text) for c in proposal.changes)


def _stacks_a_step(change: Change) -> bool:
    """People would mend `x[:, None]`, and not write `x[:, None][..., None]`."""
    old, added = change.old, change.text.removeprefix(change.old)
    is_arranged = re.search(rf"({ARRANGES})(\.to\([^()]*\))?$", old)
    return bool(is_arranged and re.fullmatch(ARRANGES, added))


def _renumbers(proposal: Proposal) -> bool:
    """Whether it only writes another count for a count. Small numbers may be axes."""
    texts = [text for c in proposal.changes for text in (c.old, c.text)]
    return all(map(str.isdigit, texts)) and any(int(text) > 4 for text in texts)


def _finding(lead: Lead, operands: Sequence[Evidence]) -> Finding:
    candidate, summary, label = lead.candidate, lead.candidate.mistake, ""
    gives_nothing = isinstance(lead.statement.node, ast.Expr)  # its facts are of its arguments
    if lead.before and lead.after and lead.before.spoken != lead.after.spoken and not gives_nothing:
        gives, mended = lead.before.spoken, lead.after.spoken
        label = f"gives {gives}, and {mended} once it is mended"
        is_said = candidate.has_facts or f" is {gives}," in summary
        summary += f", so the line gives {gives}" * (not is_said)
    rows = lead.path if len(lead.path) <= ROWS else (*lead.path[: ROWS - 3], *lead.path[-3:])
    return Finding(
        summary,
        candidate.site,
        label,
        operands,
        [Proposal(candidate.title, candidate.changes)],
        pictures=[Picture("flow", "From the cause to the error", rows)] if len(rows) > 1 else [],
    )


def doubt_mirrors(survivor: Entry, entries: Sequence[Entry]) -> None:
    """If either of two settings may take the other's value, some other line mixes them up."""
    for other in (each for each in entries if each.survives and each is not survivor):
        pair = survivor, other
        if all(each.lead and len(each.rewrites) == 1 for each in pair):
            [ours], [theirs] = survivor.rewrites, other.rewrites
            homes = {_home(each.lead.candidate.site) for each in pair if each.lead}
            if ours == theirs[::-1] and ours[0].isdigit() and ours[1].isdigit() and len(homes) == 1:
                survivor.cost += MIRRORED
                other.cost += MIRRORED


def _home(number: Site) -> ast.AST | None:
    """The call or the tuple that holds it."""
    parent = number.parent
    return number.at(parent).parent if isinstance(parent, ast.keyword) else parent
