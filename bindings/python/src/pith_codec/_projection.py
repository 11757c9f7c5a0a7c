from base64 import b64encode
from collections.abc import Iterable
from typing import TypedDict, Unpack

from ._dictionary import Dictionary, kept_for
from ._engine import Header, call
from ._json import Bytes, bytes_of, text_of
from ._options import Limits, header_of


def encode(
    data: object,
    *,
    profile: str | None = None,
    root: str | None = None,
    revision: str | None = None,
    minify: bool = False,
    legend: bool = True,
    max_version: int | None = None,
    limits: Limits | None = None,
) -> str:
    """Return JSON as a text for a model's prompt.

    profile, root and revision record where it came from. minify drops whitespace. legend=False leaves out the
    words that teach a model the notation. max_version is for an older reader.
    """
    header = header_of("encode", limits, profile=profile, root=root, revision=revision, minify=minify, noLegend=not legend, maxVersion=max_version)
    return text_of(call(header, bytes_of(data)))


def encode_binary(
    data: object,
    *,
    dictionary: Dictionary | None = None,
    base: object = None,
    profile: str | None = None,
    root: str | None = None,
    revision: str | None = None,
    minify: bool = False,
    max_version: int | None = None,
    limits: Limits | None = None,
) -> bytes:
    """Return JSON as a frame for a wire or a cache. With base, which is JSON that the reader has, write only the difference."""
    header = header_of("encode", limits, encoding="binary", profile=profile, root=root, revision=revision, minify=minify, maxVersion=max_version)
    return _send(header, data, dictionary, base)


class DecodeOptions(TypedDict, total=False):
    dictionary: Dictionary | Iterable[Dictionary] | None
    base: object
    key: str | Bytes | None
    digest: str | None
    profile: str | None
    root: str | None
    revision: str | None
    limits: Limits | None


def decode(projection: str | Bytes, **options: Unpack[DecodeOptions]) -> str:
    """Return the JSON text of a text or a frame, once its digest has been checked.

    dictionary is the one that a frame names, or several to choose from. base is the JSON that a difference was written
    against, and key the key file of a detached text. digest, profile, root and revision must match if they are given.
    """
    return text_of(_decode(projection, True, **options))


def decode_bytes(projection: str | Bytes, **options: Unpack[DecodeOptions]) -> bytes:
    """Like decode, but return the very bytes that were encoded, which may be UTF-16."""
    return _decode(projection, False, **options)


def _decode(
    projection: str | Bytes,
    as_text: bool,
    /,
    *,
    dictionary: Dictionary | Iterable[Dictionary] | None = None,
    base: object = None,
    key: str | Bytes | None = None,
    digest: str | None = None,
    profile: str | None = None,
    root: str | None = None,
    revision: str | None = None,
    limits: Limits | None = None,
) -> bytes:
    header = header_of("decode", limits, asText=as_text, digest=digest, profile=profile, root=root, revision=revision)
    if key is not None:
        header["key"] = b64encode(bytes_of(key)).decode()
    return _send(header, projection, dictionary, base)


def _send(header: Header, data: object, dictionary: Dictionary | Iterable[Dictionary] | None, base: object) -> bytes:
    if base is not None:
        header["base"] = b64encode(bytes_of(base)).decode()
    kept = kept_for(dictionary)
    if kept:
        header["dictionaries"] = [each.handle for each in kept]
    return call(header, bytes_of(data), kept)
