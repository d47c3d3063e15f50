"""What all plots share: axes, colours, lettering and saving."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

from classical.display.files import require_writable, write_atomically
from classical.display.wording import printable, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442")
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""

GREY = "#BBBBBB"

_DETACHED = ContextVar("detached", default=False)


@contextmanager
def detached_figures() -> Iterator[None]:
    """Keep new figures from pyplot, so that no window or notebook shows or holds them."""
    before = _DETACHED.set(True)
    try:
        yield
    finally:
        _DETACHED.reset(before)


def axes_for(ax: "Axes | None", width: float, height: float) -> "Axes":
    """The caller's axes, or new ones of this many inches."""
    if ax is not None:
        return ax
    if _DETACHED.get():
        from matplotlib.figure import Figure

        return Figure((width, height), layout="constrained").add_subplot()
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]


def lettering() -> dict[str, Any]:
    """Text properties for users' values: no $maths$, and a font with IPA to fall back on."""
    from matplotlib import rcParams

    families = [*rcParams["font.family"], "DejaVu Sans"]
    return {"parse_math": False, "usetex": False, "fontfamily": families}


def label(text: str, most: int = 48) -> str:
    """A user's text, short enough for a plot."""
    return shortened(printable(text), most)


def check_figure_path(path: Path) -> None:
    """Refuse, before any long work, a path that `save_figure` cannot write."""
    require_writable(path, (".png", ".svg", ".pdf"))


def save_figure(figure: Any, path: Path) -> None:
    """Save a figure, or the figure of some axes, in the format that the file's ending names."""
    with write_atomically(path) as draft:
        figure.figure.savefig(draft, format=path.suffix[1:].lower(), bbox_inches="tight", dpi=150)
