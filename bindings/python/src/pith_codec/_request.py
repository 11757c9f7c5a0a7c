"""A request holds more than JSON: an SDK's own objects, classes, files and markers. Pith reads an outline of it,
and the texts that come back changed are put into a copy, so that all else reaches the SDK as it was."""

import json
import os
from collections.abc import Mapping, Sequence

from ._json import Bytes


def _outline(value: object) -> object:
    if hasattr(value, "model_dump") and not isinstance(value, type):
        return value.model_dump(mode="json", by_alias=True, exclude_unset=True, warnings=False)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, Bytes):
        return list(value)
    return str(value) if isinstance(value, os.PathLike) else None


OUTLINE = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_outline)


def patched(original: object, before: object, after: object) -> object:
    """Return a copy of original with the changes that turned its outline, before, into after."""

    def member(own: object, was: object, now: object) -> object:
        return own if was == now else patched(own, was, now)

    if isinstance(original, Mapping) and isinstance(before, dict) and isinstance(after, dict) and len(original) == len(after):
        return dict(zip(original, map(member, original.values(), before.values(), after.values()), strict=True))
    if isinstance(original, Sequence) and isinstance(before, list) and isinstance(after, list):
        return list(map(member, original, before, after))
    return after
