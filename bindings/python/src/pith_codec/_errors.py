class PithError(ValueError):
    """Pith's refusal of an input. Branch on code, which is stable; the message may change.

    line and column count from 1, and offset counts bytes of UTF-8 from 0. Each is None if the fault has no such place.
    """

    def __init__(
        self,
        message: str,
        code: str = "",
        line: int | None = None,
        column: int | None = None,
        offset: int | None = None,
    ) -> None:
        super().__init__(message)
        self.code, self.line, self.column, self.offset = code, line, column, offset


class PithWarning(UserWarning):
    """Names something that was skipped."""


def refusal(code: str, reason: str) -> PithError:
    return PithError(f"{reason} [{code}]", code)
