import json
from collections.abc import Iterable
from typing import Self, TypedDict, TypeVar, Unpack, cast

from ._engine import Kept, call
from ._json import Bytes, bytes_of, text_of
from ._options import Limits, header_of
from ._request import OUTLINE, patched

Request = TypeVar("Request")


class _Stateful:
    _kept: Kept

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin._kept = Kept(self._kept.calls)
        return twin


class Conversation(_Stateful):
    """Writes the tool results that one model sees, so that later ones reuse what earlier ones showed."""

    def __init__(
        self,
        *,
        profile: str | None = None,
        root: str | None = None,
        revision: str | None = None,
        legend: bool = True,
        limits: Limits | None = None,
    ) -> None:
        self._kept = Kept()
        header = header_of("conversation", limits, profile=profile, root=root, revision=revision, noLegend=not legend)
        call(header, b"", changes=self._kept)

    def add(self, result: object) -> str:
        """Return the text for the next result. Words that are not JSON stay as they are."""
        return text_of(call({"op": "next"}, bytes_of(result), changes=self._kept))


class ConversationReader(_Stateful):
    """Gives the results of a conversation back, with their JSON minified."""

    def __init__(self, *, profile: str | None = None, root: str | None = None, revision: str | None = None, limits: Limits | None = None) -> None:
        self._kept = Kept()
        call(header_of("reader", limits, profile=profile, root=root, revision=revision), b"", changes=self._kept)

    def read(self, text: str) -> str:
        """Take each text in its turn, and refuse one that is missing, changed or out of order."""
        return text_of(call({"op": "next"}, bytes_of(text), changes=self._kept))


class MessagesOptions(TypedDict, total=False):
    exclude: Iterable[str]
    include: Iterable[str]
    profile: str | None
    root: str | None
    revision: str | None
    legend: bool
    limits: Limits | None


def messages(request: Request, **options: Unpack[MessagesOptions]) -> Request:
    """Shrink the tool results in a list of messages or a whole request, in OpenAI's or Anthropic's form.

    The argument stays as it is. Text comes back as text, bytes as bytes, and a sequence or mapping as a new list or dict,
    which shares with it all that has not changed.
    exclude and include take names of tools, with * and ? as in a shell, whose results always or never stay as they are.
    """
    return _rewrite("messages", request, **options)


def decode_messages(request: Request, **options: Unpack[MessagesOptions]) -> Request:
    """Undo messages. The JSON of the results comes back minified."""
    return _rewrite("decode-messages", request, **options)


def _names(tools: Iterable[str]) -> list[str]:
    return [tools] if isinstance(tools, str) else list(tools)


def _rewrite(
    op: str,
    request: Request,
    /,
    *,
    exclude: Iterable[str] = (),
    include: Iterable[str] = (),
    profile: str | None = None,
    root: str | None = None,
    revision: str | None = None,
    legend: bool = True,
    limits: Limits | None = None,
) -> Request:
    header = header_of(op, limits, profile=profile, root=root, revision=revision, noLegend=not legend)
    outline = bytes_of(request, OUTLINE)
    rewritten = call({**header, "exclude": _names(exclude), "include": _names(include)}, outline, depth=2)
    if isinstance(request, Bytes):
        return cast(Request, rewritten)
    if isinstance(request, str):
        return cast(Request, text_of(rewritten))
    return cast(Request, patched(request, json.loads(outline), json.loads(rewritten)))
