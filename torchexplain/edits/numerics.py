"""Steps that a value of a distribution, a spectrum or a matrix may lack."""

from __future__ import annotations

import ast
from typing import Any

import torch

from ..source import syntax
from ..source.sites import Site
from .spot import Spot, Steps
from .values import is_dense

MUST_BE_POSITIVE = (
    r"(?s)constraint (Independent\w*\()?(GreaterThan|LowerCholesky|PositiveDefinite)"
    r"|std >=? 0|var has negative"
)
ONE_FOR_EACH_ELEMENT = "log_prob", "entropy", "kl_divergence"
SQUASHED, OF_DATA = 1.45, 1.0
NAMED = 0.1  # a name only orders the options


def numerical_steps(spot: Spot, site: Site, value: Any) -> Steps:
    if not (torch.is_tensor(value) and is_dense(value)):
        return
    if spot.conflict.marker is not None and type(getattr(site.node, "op", None)) is ast.Sub:
        yield ".abs()", 1.3  # a distance
    if value.is_complex():
        yield from _real_parts(site) if "dtype" in spot.conflict.aspects else ()
    elif value.is_floating_point() and value.numel():
        yield from _into_its_domain(spot, value)
    if spot.conflict.is_about_layout and value.dim() > 0:
        is_reduced = getattr(site.parent, "attr", "") in ("sum", "mean", "item")
        if syntax.called(site.node) in ONE_FOR_EACH_ELEMENT and not is_reduced:
            yield ".sum(-1)", 0.95 if value.dim() > 1 else 1.15  # one number fits anything
            yield from [(".sum()", 1.6)] if value.dim() > 1 else []
        if value.dim() == 2 and value.size(0) == value.size(1) > 1 and spot.conflict.says("1-?D"):
            yield ".diagonal()", 1.6


def _real_parts(site: Site) -> Steps:
    """A cast would drop the imaginary part with only a warning."""
    is_squared = isinstance(site.parent, ast.BinOp) and isinstance(site.parent.op, ast.Pow)
    is_phase = syntax.called(site.parent) == "polar" and site.node in site.parent.args[1:]  # type: ignore[union-attr]
    yield ".real", 1.6
    yield ".abs()", 1.2 if is_squared else 1.7
    yield ".angle()", 1.0 if is_phase else 1.75


def _into_its_domain(spot: Spot, value: torch.Tensor) -> Steps:
    # A first value that is mended leaves its domain again once it is trained.
    if syntax.uses(spot.site, "Parameter"):
        return
    if spot.conflict.says("probabilit|Simplex|between 0 and 1"):
        has_classes = value.dim() > 1 and value.size(-1) > 1
        # It is scores that lack such a step. Data that is out of range was prepared wrongly.
        is_data = spot.suspect.visits[0].is_grad_on and not value.requires_grad
        cost = 1.3 + OF_DATA * is_data
        yield from [(".softmax(-1)", cost)] * has_classes
        yield ".sigmoid()", cost + 0.3 * has_classes
    elif spot.conflict.says(MUST_BE_POSITIVE) and not spot.conflict.says(r"\bnan\b"):
        low, high = value.detach().aminmax()
        if low == 0 < high or (low == high == 0 and not value.requires_grad):
            yield ".clamp(min=1e-6)", 1.3 if "GreaterThan" in spot.conflict.message else 3.0
        elif low <= 0:
            yield from _positive(spot)


def _positive(spot: Spot) -> Steps:
    """Each of them ends the error, so none shows by itself what was meant."""
    names = (each for each in spot.find(ast.Name, ast.Attribute) if not syntax.is_called(each))
    words = " ".join(each.code for each in names).lower()
    is_log, is_log_variance = "log" in words, "log" in words and "var" in words
    # The step computes the same where the value is read, and a logarithm then keeps its name.
    cost = SQUASHED + 0.3 * any("log" in name for name in syntax.stores(spot.site.node))
    # What is then unpacked has other parts, such as a mean, that may well be negative.
    cost += 0.5 * any(type(each) is ast.Tuple for each in getattr(spot.site.node, "targets", ()))
    yield from spot.wrapping("torch.nn.functional.softplus", cost)
    yield ".exp()", cost + (-NAMED if is_log else NAMED)
    yield "(0.5 * {}).exp()", cost + 2 * (-NAMED if is_log_variance else NAMED)
