"""Writes to the terminal. Whatever is given is shown as text: never as markup or control codes."""

import io
import json
import os
import sys
from typing import Any

from rich.console import Console
from rich.text import Text

from hoyle.errors import Problem, RulesError, printable

Words = str | tuple[str, str] | Text
"""Plain text, or text with the name of a style."""


class Terminal(Console):
    """A console that goes quiet when its reader leaves, so that the exit status stays true."""

    abandoned = False

    def on_broken_pipe(self) -> None:
        self.quiet = True
        if not self.stderr:
            Terminal.abandoned = True
            drop_output()


def terminal(stderr: bool = False) -> Terminal:
    """The console for standard output as it is now. Give it only `Text`, or use `say`."""
    return Terminal(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(*words: Words, stderr: bool = False) -> None:
    """Writes some words, and ends the line."""
    terminal(stderr).print(harmless(Text.assemble(*words)))


def harmless(text: Text) -> Text:
    """The same text in the same styles, with a mark for each control code but the line end."""
    clean = text.copy()
    clean.plain = "\n".join(map(printable, text.plain.replace("\t", " ").split("\n")))
    return clean


def show_json(data: Any) -> None:
    """Writes JSON. It is ASCII, so it reads the same in any encoding."""
    terminal().out(json.dumps(data, indent=2))


def show_error(error: Exception, as_json: bool) -> None:
    """Explains an error on standard error, and for `--json` also on standard output."""
    problems = error.problems if isinstance(error, RulesError) else ()
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        message = ": ".join(map(str, filter(None, (error.filename, error.strerror))))
    say(message if problems else f"hoyle: {message}", stderr=True)
    if as_json:
        show_json({"ok": False, "error": message, "problems": list(map(problem_json, problems))})


def problem_json(problem: Problem) -> dict[str, Any]:
    return {
        "file": problem.file,
        "line": problem.line,
        "column": problem.column,
        "message": problem.message,
        "hint": problem.hint,
        "related": list(map(problem_json, problem.related)),
    }


def counted(count: int, noun: str) -> str:
    """`1 game`, `2 games`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def forgive_encodings() -> None:
    """Lets a letter that the terminal's encoding lacks become `?`, where it would be an error."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def drop_output() -> None:
    """Sends standard output nowhere, once the pipe that it led to has closed."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())
    os.close(nowhere)


def reader_has_left() -> bool:
    """Whether a pipe has closed, so that a command which would go on for ever should stop."""
    return Terminal.abandoned


def flush() -> None:
    """Flushes now, since Python would complain of a closed pipe as it exits."""
    try:
        if sys.stdout is not None and not sys.stdout.closed:
            sys.stdout.flush()
    except BrokenPipeError:
        drop_output()
