"""What the user sees. Results go to standard output, and everything else to standard error."""

import os
import sys
import time
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, TextIO

import click

from topes_py.errors import TopesError

if TYPE_CHECKING:
    from rich import progress

_PATIENCE_SECONDS = 0.5  # Work that ends sooner needs no bar.


def styled(text: str, stream: TextIO, **style: Any) -> str:
    is_wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return click.style(text, **style) if is_wanted and stream.isatty() else text


def harmless(text: str) -> str:
    """The text, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else f"<U+{ord(c):04X}>" for c in text)


def say(message: str) -> None:
    print(harmless(message), file=sys.stderr)


def complain(error: TopesError) -> None:
    for label, text in (("error", error.message), ("detail", error.detail), ("hint", error.hint)):
        if text:
            lead = styled(
                f"{label}:", sys.stderr, bold=True, fg="red" if label == "error" else None
            )
            print(lead, harmless(text), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


class ProgressBar(ExitStack):
    """Call it with the work done and the whole. It shows only on a terminal, after a moment."""

    def __init__(self, label: str) -> None:
        super().__init__()
        self._label = harmless(label)
        self._due = time.monotonic() + _PATIENCE_SECONDS if sys.stderr.isatty() else float("inf")
        self._display: progress.Progress | None = None

    def __call__(self, done: int, total: int | None) -> None:
        if time.monotonic() >= self._due:
            self._display = self._display or self._start(total)
            self._display.update(self._display.task_ids[0], completed=done, total=total)

    def make_way(self) -> None:
        """Clear the bar for a line of output. It returns when the output pauses."""
        self.close()
        self._display = None
        self._due = max(self._due, time.monotonic() + _PATIENCE_SECONDS)

    def _start(self, total: int | None) -> progress.Progress:
        from rich import console, progress

        display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=console.Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        display.add_task(self._label, total=total)
        return self.enter_context(display)
