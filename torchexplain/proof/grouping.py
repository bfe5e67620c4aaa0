"""Groups the surviving patches by what they compute, and picks one to speak for each group."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ..source.changes import edited
from .entry import STEP, Entry
from .ranking import ADDS, GUESS, NEXT_PROPOSAL, NEXT_RULE
from .survey import MARGIN, ORDINARY

TIE = 0.005
WORD = re.compile(r"""["']?[^\W\d][\w.]*["']?""")


def behaviours(entries: Sequence[Entry]) -> list[Entry]:
    """One surviving entry for each thing that they compute, the likeliest first."""
    groups: list[list[Entry]] = []
    for entry in sorted((each for each in entries if each.survives), key=lambda each: each.rank):
        alike = (group for group in groups if computes_the_same(group[0], entry))
        if group := next(alike, None):
            group.append(entry)
        else:
            groups.append([entry])
    found = (_or_removal(_spokesman(group), group) for group in groups)
    return sorted(found, key=lambda entry: entry.rank)


def computes_the_same(one: Entry, other: Entry) -> bool:
    built = [e.lead.after for e in (one, other) if e.lead and e.lead.after]
    if (
        one.statement == other.statement
        and len({(f.entries[0], f.about(["shape"])) for f in built if f.is_layer}) > 1
    ):
        return False  # though no step has used the layer yet
    if one.statement != other.statement and one.is_a_swap and other.is_a_swap:
        return False  # they differ for any other code that takes the same pair
    if len({e.proposal.intent for e in (one, other) if e.proposal.guess and not e.lead}) > 1:
        return False  # as `any` and `all`, which agree on some data
    if not (one.verdict and other.verdict):
        return False
    if not (one.verdict.behaviour or other.verdict.behaviour or one.lead or other.lead):
        return False  # no number was seen, and two rules mean two things
    return one.verdict.behaves_like(other.verdict)


def _spokesman(group: list[Entry]) -> Entry:
    """A rule words its finding better. Its patch gives way to one in the user's own names."""
    best = group[0]
    rule = next((each for each in group if each.lead is None), None)
    general = next((each for each in group if each.lead), None)
    if rule is None or general is None:
        return best
    cost = best.cost - TIE / max(rule.cost, TIE * 100)  # ties go as the rules would have them
    mends = (e for e in group if e.lead and e.rank < ORDINARY and _mends_a_word(e, rule))
    if _only_adds(rule) and (mend := next(mends, None)):
        return replace(mend, cost=cost)
    keeps_all = all(old in new for old, new in rule.rewrites) and not rule.proposal.guess
    if keeps_all and all(new in old for old, new in general.rewrites):
        # `y` for `y - 1`, and not `y - 1 + 1`. A step elsewhere may be the other operand's.
        is_upstream = general.lead and len(general.lead.path) > 1 and not rule.adds_a_step
        if rule.statement == general.statement or is_upstream:
            return replace(general, cost=cost)
    if rule.statement != general.statement or (rule.proposal.guess and general.rank < GUESS + ADDS):
        return best if best.rank < rule.rank - NEXT_RULE else replace(rule, cost=cost)
    is_named = _numbers(general) < _numbers(rule) or rule.forgets_a_name > general.forgets_a_name
    if is_named and general.rank <= rule.rank + NEXT_RULE * rule.forgets_a_name:
        title, changes = general.proposal.title, general.proposal.changes
        proposal = replace(rule.proposal, title=title, changes=changes)
        return replace(rule, proposal=proposal, after=general.after, cost=cost)
    return replace(rule, cost=cost)


def _or_removal(chosen: Entry, group: list[Entry]) -> Entry:
    """To remove a step is better than to add its inverse."""
    removal = next((each for each in group if _is_undone_by(each, chosen)), None)
    if chosen.lead and chosen.adds_a_step:  # nor is a step added where one can as well be mended
        mends = (e for e in group if not e.adds_a_step and e.rank < chosen.rank + NEXT_PROPOSAL)
        removal = removal or next(mends, None)
    return replace(removal, cost=min(chosen.cost, removal.cost)) if removal else chosen


def _numbers(entry: Entry) -> int:
    """How many sizes the patched code spells as digits."""
    return sum(len(re.findall(r"(?<!\[)\b(?![01]\b)\d+\b", text)) for text in entry.after.values())


def _only_adds(entry: Entry) -> bool:
    """A step, or the option that converts."""
    return entry.adds_a_step or any("dtype=" in new and not old for old, new in entry.rewrites)


def _mends_a_word(entry: Entry, rule: Entry) -> bool:
    """To mend a function or a type is better than a step on a later line that undoes it."""
    is_a_word = all(WORD.fullmatch(text) for pair in entry.rewrites for text in pair)
    is_a_word &= not entry.dodges
    return is_a_word and not (entry.statement and edited(entry.statement, rule.proposal.changes))


def _is_undone_by(removal: Entry, other: Entry) -> bool:
    """Whether the one patch removes a step, and the other adds its inverse further on."""
    [(old, new), *more] = removal.rewrites
    is_removal = removal.lead and removal.keeps_the_data and new and new in old and not more
    if not (is_removal and other.adds_a_step) or removal.statement == other.statement:
        return False
    # The same step on the other operand is no inverse.
    removed = {*STEP.findall(old.replace(new, ""))}
    added = {step for was, text in other.rewrites for step in STEP.findall(text.replace(was, ""))}
    return removed.isdisjoint(added) and removal.rank < max(other.rank + MARGIN, ORDINARY)
