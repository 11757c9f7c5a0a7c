import json

from ._errors import refusal

Bytes = bytes | bytearray | memoryview


def _plain(value: object) -> object:
    dump = getattr(value, "model_dump", None)
    if dump is None or isinstance(value, type):
        raise TypeError(f"a value of type {type(value).__name__} has no JSON form")
    return dump(mode="json")


_STRICT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_plain)


def bytes_of(data: object, encoder: json.JSONEncoder = _STRICT) -> bytes:
    """Return text as UTF-8, bytes as they are, and any other value as minified JSON."""
    if isinstance(data, str):
        # Pith refuses a lone surrogate in JSON, with its place.
        return data.encode(errors="surrogatepass")
    if isinstance(data, Bytes):
        return bytes(data)
    try:
        # Here a lone surrogate is inside a string, where JSON has an escape for it.
        return encoder.encode(data).encode(errors="backslashreplace")
    except RecursionError:
        raise refusal("too-deep", "the value nests deeper than Python's stack allows") from None


def text_of(data: bytes) -> str:
    return data.decode(errors="surrogatepass")
