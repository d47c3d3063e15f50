"""A progress bar for work that turns out to be long, in a terminal or a notebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from classical.checks import require_bool

Advance = Callable[[int], object]

QUIET_SECONDS = 1.0

_OPEN_BARS: list[Any] = []


@contextmanager
def progress_bar(description: str, total: int, *, shown: bool) -> Iterator[Advance]:
    """Yield a function that advances the bar by so many steps. Short work shows nothing."""
    require_bool("progress", shown)
    if not (shown and (sys.stderr.isatty() or "ipykernel" in sys.modules)):
        yield lambda steps: None
        return
    from tqdm import tqdm  # The bar of plain text, which needs no widgets in a notebook.

    with tqdm(desc=description, total=total, delay=QUIET_SECONDS, leave=False) as bar:
        _OPEN_BARS.append(bar)
        try:
            yield bar.update
        finally:
            _OPEN_BARS.pop()


def clear_bars() -> None:
    """Make way for other output in the terminal. A bar comes back when it next advances."""
    if sys.stdout.isatty():
        for bar in _OPEN_BARS:
            bar.clear()
