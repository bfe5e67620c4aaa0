"""Edits of a subscript that picks in another way than its writer took it to."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

import torch

from ..source import changes
from ..source.sites import Site
from .spot import Candidate, Spot
from .values import has_shape


def other_picks(spot: Spot, site: Site, parts: list[Site]) -> Iterator[Candidate]:
    owner = site.at(site.node.value)
    data, picks = spot.value(owner.node), [spot.value(part.node) for part in parts]
    are_rows = [_has_type(each, "int") and each.ndim == 1 for each in picks]
    if parts[0].code == ":" and are_rows[1:2] == [True] and len(picks[1]) == len(data):
        arange = spot.spelled("torch.arange" if torch.is_tensor(data) else "numpy.arange")
        mistake = f"{site.quoted} takes all of {parts[1].quoted} from each row, and not its own one"
        found = spot.replacing(parts[0], f"{arange}(len({owner.code}))", 1.1, mistake)
        yield replace(found, is_backed=True)
    if isinstance(site.node.ctx, ast.Store):
        return
    codes = [part.code for part in parts]
    if "::-1" in codes and torch.is_tensor(data):  # torch takes no negative step
        at = codes.index("::-1")
        before, onward = (len(part) - part.count("None") for part in (codes[:at], codes[at:]))
        axis = -onward if "..." in codes[:at] else before
        rest = [*codes[:at], ":", *codes[at + 1 :]]
        picked = f"[{', '.join(rest)}]" * bool({*rest} - {":", "..."})
        code = f"{changes.atom(owner)}.flip({axis}){picked}"
        mistake = f"{site.quoted} steps backwards, which a tensor cannot"
        yield spot.replacing(site, code, 0.5, mistake)
    if are_rows == [True, True]:
        code = f"{changes.atom(owner)}[{parts[0].code}][:, {parts[1].code}]"
        mistake = f"{site.quoted} picks pairs of a row and a column, and not a block"
        yield replace(spot.replacing(site, code, 1.1, mistake), is_backed=True)
    if len(picks) == 1 and _has_type(picks[0], "bool") and picks[0].ndim > 1:
        mistake = f"{site.quoted} lists the chosen elements, and loses their axes"
        for step in ("", ".unsqueeze(-1)")[: 1 + (picks[0].ndim == data.ndim - 1)]:
            code = f"{changes.atom(owner)} * {changes.atom(parts[0])}{step}"
            yield replace(spot.replacing(site, code, 1.4, mistake), is_backed=True)


def _has_type(value: object, kind: str) -> bool:
    return has_shape(value) and kind in str(getattr(value, "dtype", ""))
