from typing import NamedTuple

from ._engine import Header


class Limits(NamedTuple):
    """Bounds on the work that one input may cause."""

    view_bytes: int = 256 << 20
    depth: int = 10_000
    field_bytes: int = 4 << 10


def header_of(op: str, limits: Limits | None, **options: object) -> Header:
    header: Header = {name: value for name, value in options.items() if value is not None and value is not False}
    header["op"] = op
    if limits:
        header["limits"] = {"viewBytes": limits.view_bytes, "depth": limits.depth, "fieldBytes": limits.field_bytes}
    return header
