"""The error that the engine raises."""

import re
from collections.abc import Sequence


class Error(ValueError):
    """A program that was refused or failed, or a log that could not be read.

    It prints the cause, the line with a caret, and what to try.
    """

    __module__ = "astragal"

    message: str
    """The cause, in one line."""
    help: tuple[str, ...]
    """What to try instead."""
    setting: str | None
    """The setting whose value is at fault, if it is not the program's text."""

    def __init__(
        self,
        text: str,
        message: str | None = None,
        help: Sequence[str] = (),
        setting: str | None = None,
    ) -> None:
        super().__init__(text)
        self.message = message or text
        self.help = tuple(help)
        self.setting = setting

    def _with_help(self, advice: str) -> "Error":
        gutter = re.search(r"^ +(?=[|=])", str(self), re.MULTILINE)
        text = f"{self}\n{gutter[0] if gutter else ' '}= help: {advice}"
        return Error(text, self.message, (*self.help, advice), self.setting)
