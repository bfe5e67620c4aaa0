"""Edits that do what the error's own message advises."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

import torch

from ..source import changes, syntax
from ..trace.gating import may_call
from .options import defaults_of
from .spot import Candidate, Spot

A_STEP = re.compile(r"(?i:call|use|try) `?\w*\.([a-z_]*[a-z])\(\)(?![.\w])")
QUOTED_WORD = re.compile(r"""["'`]([a-z]\w*)["'`]""")
ADVISED = 1.0


def candidates(spot: Spot) -> Iterator[Candidate]:
    # Where a rule knows the error, it also knows when torch's advice would only hush it.
    if spot.conflict.is_about_values:
        yield from _steps(spot)
        yield from _modes(spot)


def _steps(spot: Spot) -> Iterator[Candidate]:
    for name in A_STEP.findall(spot.conflict.message):
        for site in spot.expressions:
            value = spot.value(site.node)
            if torch.is_tensor(value) and may_call(getattr(torch.Tensor, name, None)):
                step, is_made_here = f"`.{name}()`", site.parent is spot.site.node
                edit, mistake = changes.suffixed(site, f".{name}()"), f"{site.quoted} lacks {step}"
                cost, title = ADVISED + 0.15 * (not is_made_here), f"add {step} to {site.quoted}"
                yield Candidate(site, [edit], cost, title, mistake, is_backed=True)


def _modes(spot: Spot) -> Iterator[Candidate]:
    """The message names an option that a call leaves out, and quotes its values."""
    for call in (each for each in spot.find(ast.Call) if may_call(spot.value(each.node.func))):
        for index, (name, default) in enumerate(defaults_of(spot.value(call.node.func)).items()):
            is_left = type(default) is str and not syntax.argument(call, index, name)
            if is_left and spot.conflict.says(rf"\b{re.escape(name)}\b"):
                words = dict.fromkeys(QUOTED_WORD.findall(spot.conflict.message))
                for rank, word in enumerate(each for each in words if each not in (name, default)):
                    found = spot.adding(call, name, f'"{word}"', ADVISED + 0.02 * rank)
                    yield replace(found, is_backed=True)
