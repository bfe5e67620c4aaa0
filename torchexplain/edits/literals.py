"""Edits that keep what a literal stands for, and write it in the form that the code can take."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch

from ..source import syntax
from ..source.imports import spelled
from ..source.sites import Site
from .arguments import SHAPED
from .axes import is_axis
from .options import devices_at
from .spot import Candidate, Spot

HALF_LIMIT = torch.finfo(torch.float16).max
NUMBER = re.compile(r"-?\d+(\.\d*)?(e[-+]?\d+)?")
A_SHARE = r"between 0(\.0)? and 1\b|[\[(]0(\.0?)?, 1(\.0?)?[\])]"


def candidates(spot: Spot) -> Iterator[Candidate]:
    for site in spot.expressions:
        for kind in (_foreign_type, _beyond_the_type, _one_side, _not_ignored, _on_the_host):
            yield from kind(spot, site)
        yield from _padded_twice(spot, site)
    for site in spot.find(ast.Constant):
        for code, mistake in _other_forms(spot, site):
            if not spot.may_write_files(site):
                found = spot.replacing(site, code, 1.0, f"{site.quoted} {mistake}")
                yield replace(found, is_backed=True, has_facts=True)


def _other_forms(spot: Spot, site: Site) -> Iterator[tuple[str, str]]:
    value, conflict = site.node.value, spot.conflict
    is_quoted = type(value) in (int, float) and conflict.says(rf"(?<![\w.]){value}(?!\w)")
    if type(value) is str and NUMBER.fullmatch(value) and conflict.is_about_kind:
        yield value, "is a text, and not a number"
    elif type(value) is float and value.is_integer():
        if conflict.says(r"\bint(eger)?s?\b") and (is_quoted or conflict.says(r"\bfloat\b")):
            yield str(int(value)), "is a float, where a whole number is needed"
    elif type(value) is int and syntax.called(site.parent) == "tensor":
        if conflict.says("(?i)floating point"):
            yield f"{value}.0", "is a whole number, where a float is needed"
    if getattr(site.parent, "arg", "") == "return_tensors" and value != "pt":
        yield '"pt"', "asks for no tensors of torch's"
    if getattr(site.parent, "arg", "") == "padding" and value != "max_length":
        if syntax.keyword(spot.around(site).node, "max_length") and conflict.is_about_layout:
            yield '"max_length"', "does not pad to `max_length`"
    if value == "inf" and syntax.uses(spot.site, "masked_fill", "masked_fill_"):
        yield site.code.replace("inf", "-inf"), "hides no score from a softmax"
    is_refused = isinstance(site.parent, ast.keyword) and conflict.says(f"{site.parent.arg}=")
    if is_quoted and 1 < value < 100 and (is_refused or conflict.says(A_SHARE)):
        yield f"{value / 100:g}", "is given in percent, where a share of 1 is needed"


def _foreign_type(spot: Spot, site: Site) -> Iterator[Candidate]:
    """NumPy takes its own types and their names, and torch only its own."""
    value = spot.value(site.node)
    is_spelled = isinstance(site.node, ast.Constant | ast.Attribute) and spot.conflict.is_about_kind
    if not is_spelled:
        return
    if type(value) is str and isinstance(site.node, ast.Constant) and spot.suspect.has_failed:
        dotted, mistake = f"torch.{value}", "is a text, and not a type"
    elif isinstance(value, type) and issubclass(value, np.number | np.bool_):
        dotted, mistake = f"torch.{np.dtype(value).name}", "is NumPy's type, and not torch's"
    elif type(value) is torch.dtype and spot.value(site.node.value) is torch:
        dotted, mistake = str(value).replace("torch", "numpy"), "is torch's type, and not NumPy's"
    else:
        return
    if isinstance(vars(torch).get(dotted.partition(".")[2]), torch.dtype):
        code, imports = spelled(spot.sources, site, dotted)
        if not imports:
            found = spot.replacing(site, code, 0.8, f"{site.quoted} {mistake}")
            yield replace(found, is_backed=True, has_facts=True)


def _not_ignored(spot: Spot, site: Site) -> Iterator[Candidate]:
    """The bad index is a filler written here. Only a loss leaves one out, and only -100."""
    marker, taker = spot.conflict.marker, spot.around(site).node
    is_a_size = type(taker) is ast.Subscript or syntax.called(taker) in SHAPED
    if marker is None or site.code != str(marker) or is_a_size or is_axis(spot, site):
        return
    options = [("-100", 0.7, "is not the label that a loss leaves out")] * (site.code != "-100")
    if spot.conflict.is_in_a_table:
        tokenizers = (c for c, value in spot.scope.items() if hasattr(type(value), "tokenize"))
        padding = next((f"{each}.pad_token_id" for each in tokenizers), "0")
        options.append((padding, 1.45, "is no id, and reaches an embedding"))
    for code, cost, mistake in options:
        found = spot.replacing(site, code, cost, f"{site.quoted} {mistake}")
        yield replace(found, is_backed=True, has_facts=True, rebinds=True)


def _on_the_host(spot: Spot, site: Site) -> Iterator[Candidate]:
    """The device is spelled out in one place, and has a name in the others."""
    if getattr(site.node, "value", None) == "cpu" and spot.picks_a_device(site):
        for device in devices_at(spot)[:1]:
            yield spot.replacing(site, device, 1.0, f"{spot.around(site).quoted} asks for the CPU")


def _one_side(spot: Spot, site: Site) -> Iterator[Candidate]:
    """A layer takes one number for a kernel with equal sides, however many axes it has."""
    if isinstance(site.node, ast.Tuple) and len(site.node.elts) > 1:
        first, *others = (site.at(each).code for each in site.node.elts)
        layer = syntax.called(spot.around(site).node)
        axes = re.search(r"([123])d$", layer)
        if {*others} == {first} and axes and int(axes[1]) != len(site.node.elts):
            mistake = f"{site.quoted} has {len(others) + 1} sides, and `{layer}` takes {axes[1]}"
            yield replace(spot.replacing(site, first, 0.8, mistake), is_backed=True, has_facts=True)


def _padded_twice(spot: Spot, site: Site) -> Iterator[Candidate]:
    """Both ends of a sequence are padded, and it is too long by just one of them."""
    if isinstance(site.node, ast.Tuple) and syntax.called(site.parent) == "pad":
        ends = [*map(site.at, site.node.elts)]
        if len(ends) == 2 and ends[0].code == ends[1].code:
            if any(has - needs == spot.value(ends[0].node) for has, needs in spot.conflict.sizes):
                mistake = f"{site.quoted} pads both ends, which is one too many"
                for form, cost in (("({}, 0)", 1.15), ("(0, {})", 1.3)):
                    found = spot.replacing(site, form.format(ends[0].code), cost, mistake)
                    yield replace(found, is_backed=True)


def _beyond_the_type(spot: Spot, site: Site) -> Iterator[Candidate]:
    """A number that stands for infinity is too large for the type of the tensor that takes it."""
    number = spot.value(site.node)
    if type(number) is not float or not abs(number) > HALF_LIMIT:
        return
    finfo, end = spot.spelled("torch.finfo"), "min" if number < 0 else "max"
    is_argument = isinstance(site.parent, ast.Call | ast.keyword)
    owner = syntax.receiver(spot.around(site)) if is_argument else None
    if isinstance(site.parent, ast.Assign) and not site.find(ast.Name):
        if spot.conflict.says("Half without overflow"):
            code = f"{finfo}({spot.spelled('torch.float16')}).{end}"
            mistake = f"{site.quoted} is beyond what float16 can hold"
            yield replace(spot.replacing(site, code, 0.5, mistake), has_facts=True, rebinds=True)
    elif owner and spot.conflict.says("without overflow") and syntax.is_path(owner.node):
        if getattr(spot.value(owner.node), "dtype", None) is torch.float16:
            code = f"{finfo}({owner.code}.dtype).{end}"
            mistake = f"{site.quoted} is {number:g}, which is beyond the float16 of {owner.quoted}"
            yield replace(spot.replacing(site, code, 0.5, mistake), has_facts=True)
