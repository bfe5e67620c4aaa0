"""Edits of one mark: a comma, a colon, a star or a minus sign.

These know no kind of slip. Whatever still parses is tried.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

import torch

from ..source import syntax
from ..source.changes import Change, edited
from ..source.differences import tokens
from ..source.sites import Site, quoted
from .spot import Candidate, Spot
from .values import has_shape

TELLING, COST, RARER = 1.0, 1.65, 1.7
FEWER_LAYERS = 0.9
SPACED = {",": ", ", "*": " * "}
NAMES = {",": "comma", ":": "colon", "*": "star", "-": "minus sign"}


def candidates(spot: Spot) -> Iterator[Candidate]:
    for site in spot.find(ast.Subscript, ast.Call):
        if _is_open_to_edits(spot, site):
            seen = {ast.dump(syntax.expression(site.code))}
            # A layer that could be built has all its sizes, and one more would land on an option.
            is_a_layer = isinstance(spot.value(site.node), torch.nn.Module)
            is_built = is_a_layer and not (site.find(ast.Tuple) or site.find(ast.List))
            for edit, cost, what in _edits(site):
                if is_built and edit.old.strip() == "*":
                    continue
                if (
                    edit.old == "-"
                    and type(spot.value(getattr(site.node, "func", site.node))) is type
                ):
                    continue  # a size of 1 would build the layer, and fit nothing
                # A model's list of widths is no shape, and a product would take a layer away.
                cost += FEWER_LAYERS * (
                    is_a_layer and "*" in edit.text and bool(site.find(ast.List))
                )
                if (tree := _parsed(edited(site, [edit]))) and ast.dump(tree) not in seen:
                    seen.add(ast.dump(tree))
                    title = f"write {quoted(ast.unparse(tree))} for {site.quoted}"
                    # The data stays whole if a size of 1 becomes the one that is worked out.
                    is_free = edit.text == "-" and syntax.called(site.node) in ("view", "reshape")
                    mistake = f"{site.quoted} {what}"
                    yield Candidate(site, [edit], cost, title, mistake, is_backed=is_free)
    for site in spot.find(ast.Tuple):
        yield from _unmeant_tuple(spot, site)


def _unmeant_tuple(spot: Spot, site: Site) -> Iterator[Candidate]:
    """A comma makes a tuple with no brackets, where a point or a plus sign was meant."""
    is_one_value = any(type(each) is ast.Name for each in getattr(site.parent, "targets", ()))
    if len(site.node.elts) != 2:
        return
    text, (one, other) = site.source.text, map(site.source.span, site.node.elts)
    start, end = one[1], other[0]
    if site.source.span(site.node)[0] == one[0] and text[start:end].strip() == ",":
        is_decimal = text[start - 1 : end + 1].replace(",", "").isdigit()
        if not (is_one_value or (is_decimal and isinstance(site.parent, ast.Return))):
            return
        mark, name, cost = (".", "point", TELLING) if is_decimal else (" + ", "plus sign", 1.4)
        mistake = f"{site.quoted} has a comma where it needs a {name}, which makes it a tuple"
        edit = Change(site.source, start, end, mark)
        yield Candidate(site, [edit], cost, f"write a {name} for the comma", mistake)


def _is_open_to_edits(spot: Spot, site: Site) -> bool:
    """Indexes are. So are the arguments of a call, if all are sizes and it checks them."""
    if isinstance(site.node, ast.Subscript):
        return has_shape(spot.value(site.node.value))
    sizes = [site.at(part) for each in site.node.args for part in getattr(each, "elts", [each])]
    if not sizes or any(type(spot.value(each.node)) is not int for each in sizes):
        return False
    is_safe = spot.takes_any_type(site) and not spot.picks_a_device(sizes[0])
    return is_safe and spot.conflict.is_about_layout


def _edits(site: Site) -> Iterator[tuple[Change, float, str]]:
    source, is_index = site.source, isinstance(site.node, ast.Subscript)
    parts = [site.node.slice] if is_index else site.node.args
    offset = source.span(parts[0])[0]
    text = source.text[offset : source.span(parts[-1])[1]]
    marks, every = (",", ":" if is_index else "*"), tokens(text)

    def change(start: int, end: int, new: str) -> Change:
        return Change(source, offset + start, offset + end, new)

    for token, following in zip(every, [*every[1:], None], strict=True):
        mark, start, end = token.text, token.start, following.start if following else len(text)
        if mark in marks and following:
            [other] = {*marks} - {mark}
            if other == "*" and {"0", "1"} & {following.text, text[:start].strip()}:
                continue  # nobody multiplies by those
            edit = change(len(text[:start].rstrip()), end, SPACED.get(other, other))
            yield edit, COST, f"has a {NAMES[mark]} where it needs a {NAMES[other]}"
        if mark == "-" or (is_index and mark == ","):
            yield change(start, end, ""), RARER, f"has a {NAMES[mark]} too many"
        if mark == "-" and end == start + 1 and text[:start].endswith(" "):  # as in `n -1`
            yield change(len(text[:start].rstrip()), start, ", "), TELLING, "lacks a comma"
        if mark == ":" and following and following.text == ":":
            yield change(start, end, ""), COST, "has a colon too many"
        if mark == ":" and following and following.text != ",":
            yield change(start, end, ":, "), COST, "lacks a comma"
        is_a_term = text[:start].rstrip().endswith(("-", "+"))
        if (mark == "1" or (is_index and mark.isdigit())) and not is_a_term:
            yield change(start, start, "-"), RARER, "lacks a minus sign"


def _parsed(code: str | None) -> ast.expr | None:
    try:
        return syntax.expression(code) if code else None
    except SyntaxError:
        return None
