"""What all commands share: option groups, output, and the exit status for bad input."""

import dataclasses
import functools
import inspect
import json
import shutil
import signal
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import typer

from classical.display.progress import clear_bars
from classical.display.tables import Displayable
from classical.errors import AMError
from classical.parallel import reduce_garbage_collection
from qam.cli.flags import with_flags
from qam.cli.streams import BAD_INPUT, outlast_reader

_ENCODER = json.JSONEncoder(check_circular=False)
_PIECE_CHARACTERS = 1 << 15


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Prepare a function for Typer.

    A parameter whose type is a dataclass stands for that class's fields, so each shared option is
    declared once. An `AMError` becomes one line on standard error and exit status 2. An option
    of type `Path` names an output, which is finished even if standard output fails.
    """
    declared = inspect.signature(function).parameters
    groups = {
        name: parameter.annotation
        for name, parameter in declared.items()
        if isinstance(parameter.annotation, type) and dataclasses.is_dataclass(parameter.annotation)
    }

    @functools.wraps(function)
    def run(**options: Any) -> None:
        reduce_garbage_collection()
        if any(isinstance(value, Path) for value in options.values()):
            outlast_reader()
        try:
            for name, group in groups.items():
                fields = inspect.signature(group).parameters
                options[name] = group(**{field: options.pop(field) for field in fields})
            function(**options)
        except AMError as error:
            typer.echo(f"Error: {with_flags(str(error))}", err=True)
            raise typer.Exit(BAD_INPUT) from None

    flat = [
        option.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, own in declared.items()
        for option in (
            inspect.signature(groups[name]).parameters.values() if name in groups else [own]
        )
    ]
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {option.name: option.annotation for option in flat}
    return run


def print_json(*records: Mapping[str, Any]) -> None:
    """Write one object a line."""
    print_lines(map(_ENCODER.encode, records))


def print_lines(lines: Iterable[str]) -> None:
    """Write to standard output. Ctrl-C waits for the end of a line, so what is written is valid."""
    piece: list[str] = []
    size = 0
    for line in lines:
        piece.append(line)
        size += len(line)
        if size > _PIECE_CHARACTERS:
            _write_whole(piece)
            piece, size = [], 0
    if piece:
        _write_whole(piece)


def _write_whole(lines: list[str]) -> None:
    interrupted = False

    def postpone(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, usual)  # A second Ctrl-C gets past a reader that has stalled.

    usual = signal.signal(signal.SIGINT, postpone)
    try:
        clear_bars()
        sys.stdout.write("\n".join(lines) + "\n")
        sys.stdout.flush()
    finally:
        signal.signal(signal.SIGINT, usual)
    if interrupted:
        signal.raise_signal(signal.SIGINT)


def show(*results: Displayable) -> None:
    """Print results or tables, each followed by an empty line."""
    terminal = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns if terminal else None
    for table in (table for result in results for table in result.tables()):
        title, *rest = table.text(width).split("\n")
        print_lines([typer.style(title, bold=True) if terminal else title, *rest, ""])
