"""Edits that give an argument to another parameter."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import torch

from ..source import changes, syntax
from ..source.sites import Site
from ..trace.gating import may_call
from .axes import AXIS_KEYWORDS
from .options import LAYOUT_OPTIONS, defaults_of
from .spot import GEOMETRY, Candidate, Spot
from .values import package_of

FEW = 5
NOT_KNOWN = r"(?i)\bun(known|expected|used|recogni|supported)|\bnot (used|supported)|\binvalid"


def candidates(spot: Spot) -> Iterator[Candidate]:
    for call in spot.find(ast.Call):
        for kind in (_renamed, _mistaken, _next_option, _named):
            yield from (each for each in kind(spot, call) if not spot.may_write_files(each.site))


def _renamed(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A keyword that the function does not have."""
    defaults = defaults_of(spot.value(call.node.func))
    known = [name.lstrip("*") for name in defaults]
    for keyword in call.node.keywords if spot.suspect.has_failed else ():
        is_refused = spot.conflict.is_about_kind or (
            spot.conflict.says(str(keyword.arg)) and spot.conflict.says(NOT_KNOWN)
        )
        if keyword.arg and keyword.arg not in known and is_refused:  # `**kwargs` may take it
            same = [name for name in AXIS_KEYWORDS[:2] if keyword.arg in AXIS_KEYWORDS]
            likely = [*same, *get_close_matches(keyword.arg, known, 2, 0.5)]
            free = known[len(call.node.args) * (known == [*defaults]) :]
            # Among a library's options, some other one often takes any value.
            is_known = may_call(spot.value(call.node.func))
            free = free[:8] if spot.takes_any_type(call) and is_known else []
            for rank, name in enumerate(dict.fromkeys([*likely, *free])):
                if name == "out" or syntax.keyword(call.node, name):
                    continue
                cost = 1.0 + 0.2 * rank if name in likely else 1.4 + 0.05 * rank
                edit = changes.renamed_keyword(call, keyword, name)
                mistake = f"{call.quoted} is given `{keyword.arg}`, which it calls `{name}`"
                yield Candidate(call, [edit], cost, f"write `{name}=`", mistake)


def _mistaken(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A keyword that the function has, where another of its optional ones was meant."""
    function = spot.value(call.node.func)
    defaults = defaults_of(function) if spot.takes_any_type(call) else {}
    optional = [n for n in [*defaults][len(call.node.args) :] if defaults[n] is None]
    optional += _natives_optional(function)
    data = (each for each in call.node.keywords if not inspect.isfunction(spot.value(each.value)))
    for keyword in (each for each in data if each.arg in optional):
        for rank, name in enumerate(n for n in optional if not syntax.keyword(call.node, n)):
            # A library's model takes ids and masks of many kinds, and ignores those it cannot use.
            is_strict = len(optional) <= FEW or package_of(function) == "torch"
            is_kin = _stems(name) & _stems(keyword.arg) and (is_strict or spot.conflict.says(name))
            if torch.is_tensor(spot.value(keyword.value)) and _takes_no_tensor(function, name):
                continue
            # Among a library's dozens of options, some other one often takes any tensor.
            is_small = len(optional) <= FEW and may_call(spot.value(call.node.func))
            if name not in ("out", "device", "dtype") and (is_kin or is_small):
                cost = 1.2 if is_kin else 1.5 + 0.1 * rank
                cost += 0.6 * (syntax.last_name(keyword.value) == keyword.arg)  # said twice
                edit = changes.renamed_keyword(call, keyword, name)
                mistake = f"{call.quoted} is given `{keyword.arg}` where it needs `{name}`"
                title = f"write `{name}=`"
                yield Candidate(call, [edit], cost, title, mistake, may_dodge=not is_kin)


def _natives_optional(function: Any) -> list[str]:
    """One of torch's native functions names them only in the first line of its documentation."""
    is_native = inspect.isbuiltin(function) and package_of(function) == "torch"
    heading = (function.__doc__ or "").strip().partition("\n")[0] if is_native else ""
    return re.findall(r"(\w+)=None", heading.partition("*")[0])


def _stems(option: str) -> set[str]:
    return {word.removesuffix("s") for word in option.split("_")}


def _takes_no_tensor(function: Any, option: str) -> bool:
    code = function.forward if isinstance(function, torch.nn.Module) else function
    return "Tensor" not in str(getattr(code, "__annotations__", {}).get(option, "Tensor"))


def _next_option(spot: Spot, call: Site) -> Iterator[Candidate]:
    """Of two options that stand for each other, the second is given in the place of the first."""
    function = spot.value(call.node.func)
    count, defaults = len(call.node.args), defaults_of(function)
    pair = [*defaults.items()][count - 1 : count + 1] if count else []
    if sum(default is None for _, default in pair) == 2 and package_of(function) == "torch":
        (taken, _), (name, _), last = *pair, call.at(call.node.args[-1])
        if type(spot.value(last.node)) in (int, float) and not syntax.keyword(call.node, name):
            mistake = f"{last.quoted} goes to `{taken}`, and not to `{name}`, in {call.quoted}"
            edit, title = changes.replace(last, f"{name}={last.code}"), f"pass it as `{name}=`"
            yield Candidate(last, [edit], 1.2, title, mistake, is_backed=True)


def _named(spot: Spot, call: Site) -> Iterator[Candidate]:
    """The last argument goes to another parameter than was meant."""
    given = [*call.node.args, *call.node.keywords]
    if len(given) < 2 or not spot.takes_any_type(call) or isinstance(given[-1], ast.Starred):
        return
    node = call.node.args[-1] if call.node.args and len(call.node.args) > 1 else given[-1]
    defaults = defaults_of(spot.value(call.node.func))
    taken = {keyword.arg for keyword in call.node.keywords}
    taken |= {*[*defaults][: len(call.node.args)]}
    for argument in map(call.at, dict.fromkeys([node, given[-1]])):
        part = argument.at(argument.node.value) if type(argument.node) is ast.keyword else argument
        value = spot.value(part.node)
        free = {n.lstrip("*"): d for n, d in defaults.items() if n[0] == "*" or n not in taken}
        for name in sorted(free.keys() - {keyword.arg for keyword in call.node.keywords}):
            is_kind = type(value).__name__ == name or (name, type(value)) == ("device", str)
            is_meant = is_kind or syntax.last_name(part.node).lower() == name
            is_layout = type(value) is bool and name in LAYOUT_OPTIONS
            is_count = type(value) is int and name in (*GEOMETRY, "dim")
            is_spelled = argument != part  # then its writer chose that parameter
            # A model's `forward` has many optional tensors, and a position picks one blindly.
            is_blind = torch.is_tensor(value) and not is_spelled and spot.suspect.has_failed
            is_blind &= free[name] is None and name != "out"
            if is_meant or is_layout or is_blind or (is_count and spot.conflict.is_about_layout):
                cost = 1.2 if is_meant or is_layout else 1.6 + 0.8 * is_spelled
                mistake = f"{part.quoted} goes to another parameter than `{name}` in {call.quoted}"
                edit = changes.replace(argument, f"{name}={part.code}")
                yield Candidate(part, [edit], cost, f"pass it as `{name}=`", mistake)
