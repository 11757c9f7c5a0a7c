from collections.abc import Iterable, Mapping

from ._engine import Kept, call
from ._json import Bytes, bytes_of


class Dictionary:
    """What both ends know in advance about small messages. bytes(dictionary) gives its file.

    It holds pieces of its samples, so it is as private as they are.
    """

    id: str
    """The eight hex digits by which a frame names it."""

    def __init__(self, file: Bytes) -> None:
        """Load the bytes of a file that came from train or from `pith train`."""
        self._file, self._kept = bytes(memoryview(file)), Kept()
        self.id = call({"op": "dictionary"}, self._file, changes=self._kept).decode()

    def __bytes__(self) -> bytes:
        return self._file

    def __repr__(self) -> str:
        return f"<Dictionary {self.id}>"


def kept_for(dictionary: Dictionary | Iterable[Dictionary] | None) -> list[Kept]:
    given = [dictionary] if isinstance(dictionary, Dictionary) else list(dictionary or ())
    if not all(isinstance(each, Dictionary) for each in given):
        raise TypeError("dictionary must be a Dictionary: pass the bytes of its file to pith_codec.Dictionary")
    return [each._kept for each in given]


def train(samples: Iterable[object]) -> Dictionary:
    """Make a dictionary from samples, each of which is one message or JSON Lines."""
    if isinstance(samples, str | Bytes | Mapping):
        samples = [samples]
    parts = [bytes_of(sample) for sample in samples]
    return Dictionary(call({"op": "train", "sizes": [len(part) for part in parts]}, b"".join(parts)))
