"""Edits of a subscript: the axis that it picks from, and the side of a slice."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

import torch

from ..source import changes, syntax
from ..source.changes import Change
from ..source.sites import Site, quoted
from .echoes import SHIFTED
from .picking import other_picks
from .spot import Candidate, Spot
from .values import has_shape, role_of

ONE_ITEM = ":1", "-1:", "1", "-1"
SUMMARIES = "max", "min", "mean", "std", "sum", "unique", "shape", "size"
PAIRED, ONE_OFF, COLON_LOST = 0.35, 1.5, 1.55
SEQUENCES = list | tuple | torch.nn.ModuleList | torch.nn.Sequential
Indexes = Iterator[tuple[list[str], float]]  # the parts between the brackets, and their cost


def candidates(spot: Spot) -> Iterator[Candidate]:
    targets = [spot.site.at(node) for node in getattr(spot.site.node, "targets", ())]
    for site in [*spot.find(ast.Subscript), *targets]:
        if not isinstance(site.node, ast.Subscript):
            continue
        owner, index = spot.value(site.node.value), site.at(site.node.slice)
        if type(spot.value(index.node)) is str:
            continue  # a column's name is no axis
        parts = [*map(site.at, index.node.elts)] if type(index.node) is ast.Tuple else [index]
        found = [*_slices(spot, parts)] if has_shape(owner) or isinstance(owner, SEQUENCES) else []
        found += _one_off(spot, parts) if found and "shape" in spot.conflict.aspects else ()
        found += _axes(parts, tuple(owner.shape)) if has_shape(owner) else ()
        yield from _rebracketed(spot, site, parts)
        yield from _like_its_twins(spot, site)
        yield from other_picks(spot, site, parts) if has_shape(owner) else ()
        uses = spot.subscripts.get(site.at(site.node.value).code, ()) if found else ()
        others = [(each.at(each.node.slice).code, each.parent) for each in uses if each != site]
        taken = [code for code, _ in others]
        kept = {code for code, parent in others if getattr(parent, "attr", "") not in SUMMARIES}
        for new, cost in found:
            code = ", ".join(new)
            # One item fits any other operand.
            is_cut_down = len(new) == 1 and isinstance(index.node, ast.Slice) and code in ONE_ITEM
            cost += 0.8 * (is_cut_down and isinstance(site.parent, ast.BinOp))
            # Two names for the very same part of the data are seldom meant.
            cost += 1.2 * (code in kept)
            is_paired = ":" in code and code not in taken and _is_paired(spot, site, code, taken)
            old_text, new_text = quoted(f"[{index.code}]"), quoted(f"[{code}]")
            mistake = f"{site.quoted} takes {old_text} where {new_text} is needed"
            edit = changes.replace(index, code)
            title, cost = f"take {new_text} for {old_text}", cost - PAIRED * is_paired
            yield Candidate(site, [edit], cost, title, mistake, is_backed=is_paired)


def _is_paired(spot: Spot, site: Site, code: str, taken: list[str]) -> bool:
    """Data is split into `[:n]` and `[n:]`, and the labels beside it are split in the same way."""
    lead, gap, last = code.rpartition(", ")
    start, _, end = last.partition(":")
    beside = (each.at(each.node.slice).code for each in spot.find(ast.Subscript) if each != site)
    rest = {f"{lead}{gap}{each}" for each in (f"{end}:{start}", SHIFTED.get(last))}
    return bool(start) != bool(end) and (not rest.isdisjoint(taken) or code in beside)


def _like_its_twins(spot: Spot, site: Site) -> Iterator[Candidate]:
    """Inputs and labels are cut alike, and one of the two slices has a wrong end or none."""
    index = site.at(site.node.slice)
    if not index.find(ast.Slice):
        return
    near = (each for each in site.at(site.scope).find(ast.Subscript) if each != site)
    twins = (each.at(each.node.slice) for each in near if abs(each.line - site.line) <= 3)
    for code in sorted({each.code for each in twins if each.find(ast.Slice)} - {index.code}):
        is_part = code.startswith(index.code) or code.endswith(index.code)
        is_open = is_part and index.find(ast.Name)
        if is_open or re.sub(r"\d+", "0", code) == re.sub(r"\d+", "0", index.code):
            old, new = quoted(f"[{index.code}]"), quoted(f"[{code}]")
            mistake = f"{site.quoted} takes {old} where the line beside it takes {new}"
            edit, title = changes.replace(index, code), f"take {new} for {old}"
            yield Candidate(site, [edit], 1.2 if is_open else 1.5, title, mistake, is_backed=True)


def _rebracketed(spot: Spot, site: Site, parts: list[Site]) -> Iterator[Candidate]:
    """`x[i][j]` picks twice from the first axis if `i` keeps it, and a list takes no `[i, j]`."""
    owner, codes = site.at(site.node.value), [part.code for part in parts]
    if isinstance(owner.node, ast.Subscript) and has_shape(spot.value(owner.node.value)):
        data, first = owner.at(owner.node.value), owner.at(owner.node.slice)
        code = f"{changes.atom(data)}[{', '.join([first.code, *codes])}]"
        yield spot.replacing(site, code, 1.1, f"{site.quoted} picks twice from the same axis")
    elif len(parts) > 1 and role_of(spot.value(owner.node)) == list | tuple:
        code = f"{changes.atom(owner)}[{codes[0]}][{', '.join(codes[1:])}]"
        yield spot.replacing(site, code, 1.1, f"{owner.quoted} takes one index at a time")


def _axes(parts: list[Site], shape: tuple[int, ...]) -> Indexes:
    codes = [part.code for part in parts]
    if "..." not in codes:
        spare = len(shape) - sum(code != "None" for code in codes)
        is_unwrapped = codes in (["0"], ["-1"]) and shape[-1:] == (1,)
        yield from [([":", *codes], 1.15)] if spare > 0 else []
        yield from [(["...", *codes], 0.9 if is_unwrapped else 1.3)] if spare > 1 else []
        yield from [([":", ":", *codes], 1.6)] if spare > 2 else []
        # A number where there is no axis to pick from was to make one.
        yield from [([*codes[:-1], "None"], 1.15)] if spare < 0 and codes[-1].isdigit() else []
    yield from [(["None", *codes], 1.4)] if "None" in codes else []
    for at, code in enumerate(codes):
        before, after = codes[:at], codes[at + 1 :]
        if code in (":", "...", "None") and len(codes) > 1:
            yield [*before, *after], 1.5
        if code == ":":
            yield from (
                ([*before, item, *after], 2.0 + 0.4 * ("None" in codes)) for item in ("-1", "0")
            )
            yield from [([*before, "...", *after], 1.6)] if after else []
        if after and code != after[0]:
            cuts_the_batch = not before and code == ":" and after[0] in SHIFTED
            yield [*before, after[0], code, *after[1:]], 1.1 + 0.6 * cuts_the_batch
        if code == "None":  # a new axis may stand anywhere
            rest = [*before, *after]
            places = (place for place in range(len(codes)) if abs(place - at) > 1)
            yield from (([*rest[:place], code, *rest[place:]], 1.15) for place in places)
        if code.isdigit():
            yield [*before, f"{code}:{int(code) + 1}", *after], 1.6 if at or code == "0" else 1.8
        elif code == "-1":
            yield [*before, "-1:", *after], 1.7
        # An index that adds axes already is easily one short.
        yield [*before, code, "None", *after], 1.2 if "None" in codes else 2.0


def _slices(spot: Spot, parts: list[Site]) -> Indexes:
    codes = [part.code for part in parts]
    for at, part in enumerate(parts):
        options: list[tuple[str, float]] = []
        if isinstance(part.node, ast.Slice) and part.node.step is None:
            ends = part.node.lower, part.node.upper
            lower, upper = (part.at(end).code if end else "" for end in ends)
            if lower and upper:
                digits = lower.isdigit() and upper.isdigit()
                is_one = int(upper) - int(lower) == 1 if digits else upper.endswith("1")
                # A window that moves with a loop was written to have both ends.
                opened = 2.1 + 0.9 * (not syntax.loads(part.node).isdisjoint(spot.counters))
                options = [(lower, 1.7 if is_one else 2.1)]
                options += [(f"{lower}:", opened), (f":{upper}", opened)]
                options += [(f"{lower}::{upper}", 1.3)] if digits and int(upper) > 1 else []
                is_a_length = bool(syntax.loads(ends[0]) - syntax.loads(ends[1]))  # type: ignore[arg-type]
                options += [(f"{lower} : {lower} + {upper}", 1.3)] if is_a_length else []
                if upper.endswith("+ 1") and not lower.endswith("1"):  # a window, moved on by one
                    options.append((f"{lower} + 1 : {upper}", 1.6))
            elif end := lower or upper:
                options = [
                    (f"{upper}:{lower}", 1.2),
                    (end, 1.0 if lower == "0" else 1.7 if end.strip("-") in "01" else 2.5),
                    (":", 2.3),
                ]
                if end in ("1", "-1"):
                    options.append((":-1" if end == "1" else "1:", 1.6))
                options += [("0", 1.6)] if codes[at] == ":1" else []
            elif part is parts[-1]:  # a last bare colon does nothing, so it has lost an end
                beside = {each.code for each in part.at(part.scope).find(ast.Slice)}
                options = [(SHIFTED[each], 1.2) for each in sorted(beside & SHIFTED.keys())]
        elif part.code == "-1":
            options = [(":-1", COLON_LOST)]
        elif part.code == "1":
            options = [("1:", COLON_LOST), (":1", 1.7)]
        elif syntax.is_path(part.node) or (part.code != "0" and type(spot.value(part.node)) is int):
            cost = COLON_LOST if part.code.isdigit() else 1.7
            options = [(f":{part.code}", cost), (f"{part.code}:", cost + 0.05)]
            options += ((f"{part.code} : {part.code} + {step}", 0.8) for step in _strides(part))
        yield from (([*codes[:at], new, *codes[at + 1 :]], cost) for new, cost in options)


def _strides(counter: Site) -> Iterator[str]:
    """A loop that counts in steps goes through blocks of that length."""
    for loop in (each for each in counter.loops if isinstance(each.node, ast.For)):
        is_its_own = loop.at(loop.node.target).code == counter.code
        if is_its_own and syntax.called(loop.node.iter) == "range":
            yield from (loop.at(step).code for step in loop.node.iter.args[2:])


def _one_off(spot: Spot, parts: list[Site]) -> Indexes:
    """Either end of a slice may be one off. The error may show only a multiple of its length."""
    codes = [part.code for part in parts]
    for at, part in enumerate(parts):
        ends = (part.node.lower, part.node.upper) if isinstance(part.node, ast.Slice) else ()
        for new, cost in _other_ends(spot, [part.at(each) for each in ends if each]):
            yield [*codes[:at], changes.edited(part, [new]) or part.code, *codes[at + 1 :]], cost


def _other_ends(spot: Spot, ends: list[Site]) -> Iterator[tuple[Change, float]]:
    for end in (each for each in ends if each.code.removeprefix("-").isdigit()):
        for new in (n for n in (int(end.code) - 1, int(end.code) + 1) if int(end.code) * n > 0):
            yield changes.replace(end, str(new)), ONE_OFF if spot.conflict.is_off_by_one else 1.7
    if len(ends) == 2 and ends[1].find(ast.Name) and not ends[1].code.endswith("+ 1"):
        # Its start has moved on by one without it, or it ends where it starts.
        if ends[0].code.endswith("+ 1") or ends[0].code == ends[1].code:
            yield changes.replace(ends[1], f"{ends[1].code} + 1"), 1.2
