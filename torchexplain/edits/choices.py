"""Edits that pick another of the choices that a library lists: a mode, or a longer name."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from types import ModuleType
from typing import Any

import torch

from ..inspection.evaluate import UNKNOWN
from ..source import changes, syntax
from ..source.sites import Site
from ..trace.gating import may_call
from .exchanges import SELDOM
from .options import defaults_of
from .spot import Candidate, Spot
from .values import package_of

MODES = 8  # tried for one argument
FEW_MODES = 4  # each of so few is as ordinary a slip as one wrong word
DEVICES = ("cpu", "cuda", "mps")  # the session decides which of these there are
QUOTED_WORD = re.compile(r"""["']([a-z][\w-]*)["']""")
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+[dD]?")


def candidates(spot: Spot) -> Iterator[Candidate]:
    for call in spot.find(ast.Call):
        # Such a call may set one of the process's switches, and not all of those can be set back.
        owner = spot.value(getattr(call.node.func, "value", call.node.func))
        if isinstance(call.parent, ast.Expr) and not isinstance(owner, torch.nn.Module):
            continue
        function = spot.value(call.node.func)
        if package_of(function) in ("torch", "numpy") and may_call(function):
            yield from _other_modes(spot, call, function.__doc__ or "")
            yield from (
                _mode_added(spot, call, function) if spot.conflict.is_only_about_sizes else ()
            )
        if isinstance(call.node.func, ast.Attribute):
            yield from _one_word_apart(spot, call)


def _is_torchs(value: Any) -> bool:
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    return str(home).partition(".")[0] == "torch"


def _other_modes(spot: Spot, call: Site, documentation: str) -> Iterator[Candidate]:
    """A text that the documentation quotes gives way to others from the same paragraph."""
    for site in map(call.at, [*call.node.args, *(each.value for each in call.node.keywords)]):
        if type(old := getattr(site.node, "value", None)) is not str or old in DEVICES:
            continue
        entries = re.split(r"\n\s*\n|\n(?=\s*\w+ ?(?:\(.*\))?:\s)", documentation)
        listed = (words for entry in entries if old in (words := QUOTED_WORD.findall(entry)))
        likeness = {n: SequenceMatcher(None, old, n).ratio() for words in listed for n in words}
        for new in sorted(likeness.keys() - {old, *DEVICES}, key=lambda n: (-likeness[n], n))[
            :MODES
        ]:
            code = site.code.replace(old, new)
            mistake = f"{call.quoted} is given {site.quoted}, where it needs `{code}`"
            # A choice of two may as well be a flag.
            cost = 1.3 if len(likeness) == 2 else 2.0 - likeness[new]
            cost = min(cost, 1.65) if len(likeness) <= FEW_MODES else cost
            yield spot.replacing(site, code, cost, mistake)


def _mode_added(spot: Spot, call: Site, function: Any) -> Iterator[Candidate]:
    """NumPy lists an option's modes between braces."""
    for index, (name, default) in enumerate(defaults_of(function).items()):
        is_left = type(default) is str and not syntax.argument(call, index, name)
        listed = re.search(rf"\b{name} : \{{(.*?)\}}", function.__doc__ or "") if is_left else None
        for new in QUOTED_WORD.findall(listed[1])[:MODES] if listed else ():
            if new != default:
                yield replace(spot.adding(call, name, f'"{new}"', 1.3), is_backed=True)


def _one_word_apart(spot: Spot, call: Site) -> Iterator[Candidate]:
    """`register_forward_hook` for `register_forward_pre_hook`, as a completion offers both."""
    site = call.at(call.node.func)
    owner, old = spot.value(site.node.value), site.node.attr
    holder = owner if isinstance(owner, ModuleType) else type(owner)
    if owner is UNKNOWN or not (_is_torchs(holder) or isinstance(owner, torch.nn.Module)):
        return
    # Another function may just not do the work that this one failed at.
    has_failed_work = spot.suspect.has_failed and not spot.conflict.is_about_kind
    if has_failed_work and type(call.parent) is ast.Expr:
        return
    listing: Any = holder if _is_torchs(holder) else torch.nn.Module
    for new in _neighbours(listing, old):
        if callable(function := getattr(holder, new)) and may_call(function):
            edit = changes.rename(call, new)
            mistake = f"{spot.around(site).quoted} uses `{old}` where it needs `{new}`"
            is_close = len(WORD.findall(min(old, new, key=len))) > 1 or abs(len(old) - len(new)) < 2
            cost = 1.6 if is_close and "loss" not in old.lower() else 2.3
            cost = 0.7 if _sets_a_flag_by_mistake(spot, call) else cost
            title, is_for_effect = f"use `{new}` for `{old}`", type(spot.site.node) is ast.Expr
            yield Candidate(site, [edit], cost, title, mistake, rebinds=is_for_effect)


def _sets_a_flag_by_mistake(spot: Spot, call: Site) -> bool:
    """A size lands on a flag, so the arguments were written for another function."""
    pairs = zip(call.node.args, defaults_of(spot.value(call.node.func)).items(), strict=False)
    flags = (spot.value(given) for given, (n, default) in pairs if n[0] != "*" and default is True)
    return any(type(value) is int for value in flags)


@cache
def _neighbours(holder: Any, name: str) -> list[str]:
    public = (other for other in dir(holder) if other[0] != "_" != other[-1])
    # A lazy layer fits any size, and so does the truth value of a test.
    public = (other for other in public if not other.startswith(("Lazy", "is_")))
    public = (other for other in public if other not in ("range", *SELDOM))
    return [other for other in public if _lacks_a_part(*sorted((name, other), key=len))]


def _lacks_a_part(short: str, long: str) -> bool:
    """A word or a letter, as `fft` does beside `rfft`."""
    few, many = WORD.findall(short), WORD.findall(long)
    lacks_a_word = any(few == many[:at] + many[at + 1 :] for at in range(len(many)))
    return lacks_a_word or any(short == long[:at] + long[at + 1 :] for at in range(len(long)))
