"""Ids and masks that a library's language model takes without an error, and misreads."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import torch

from ..source.lookup import is_users_class
from ..tensors import is_tensor
from .calls import Check, Forward
from .flaws import flaw_at


class Tokens(Check):
    def before_layer(
        self, layer: torch.nn.Module, forward: Forward, given: Mapping[str, Any]
    ) -> None:
        ids, mask = given.get("input_ids"), given.get("attention_mask")
        if hasattr(type(layer), "get_input_embeddings") and not is_users_class(type(layer)):
            if text := _of_ids(ids) or _of_mask(mask, ids):
                self.add(flaw_at("tokens-misread", forward.stack, text))


def _of_ids(ids: Any) -> str:
    if is_tensor(ids) and ids.dim() == 3 and ids.size(2) == 1 < ids.size(1):
        return f"{{}} is given ids of shape {list(ids.shape)}, so each text has one token"
    return ""


def _of_mask(mask: Any, ids: Any) -> str:
    if not is_tensor(mask) or mask.dim() != 2 or mask.is_floating_point() or not mask.numel():
        return ""
    if is_tensor(ids) and ids.dim() == 2 and len(mask) not in (1, len(ids)):
        return f"{{}} is given a mask of shape {list(mask.shape)} for ids of {list(ids.shape)}"
    # Texts that are packed into one row may be numbered in it.
    if not 0 <= int(mask.min()) <= int(mask.max()) <= mask.size(1):
        return f"{{}} is given a mask that runs from {int(mask.min())} to {int(mask.max())}"
    return ""
