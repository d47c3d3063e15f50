"""A self-contained HTML page: a summary, and a searchable list of items that open on a click."""

import base64
import hashlib
import io
import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from classical.display.figures import detached_figures
from classical.display.files import PathName, require_writable, write_atomically
from classical.display.tables import STYLE, Displayable, as_html
from classical.display.wording import printable
from classical.errors import InputError, LimitError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_ITEMS = 20_000
PLOTTED_ITEMS = 10
"""Up to so many items get plots of their own. Beyond that, their tables' bars must do."""

PLAIN_ITEMS = 200
"""With more items, their explanations are compressed, and the page's script unpacks them."""

_BLOCK_ITEMS = 64
_GZIP = 31  # What zlib calls that format.
_EFFORT = 5  # A third quicker than the default, for 3% more bytes.
_ASSETS = Path(__file__).parent


def require_report(path: PathName, items: int) -> None:
    """Refuse, before any long work, a report that cannot be written."""
    require_writable(path, (".html", ".htm"))
    if not items:
        raise InputError("there is no item to report on")
    if items > MAX_ITEMS:
        raise LimitError(
            f"a report holds up to {MAX_ITEMS:,} items, not {items:,}: "
            "pick some with `rows=`, or write tables"
        )


def tables_html(*parts: Displayable) -> str:
    """Results or tables, as Jupyter shows them."""
    return "".join(table.html() for part in parts for table in part.tables())


def plot_html(draw: Callable[[], "Axes"]) -> str:
    """A plot as an image within the page. Its text is set by the browser, in any script."""
    from matplotlib import rc_context

    content = io.BytesIO()
    svg = rc_context({"svg.fonttype": "none", "svg.hashsalt": "qam"})
    with warnings.catch_warnings(), svg, detached_figures():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        ax = draw()
        ax.figure.figure.savefig(content, format="svg", metadata={"Date": None})
    source = "data:image/svg+xml;base64," + base64.b64encode(content.getvalue()).decode()
    return f'<img alt="{as_html(ax.get_title("left") or ax.get_title())}" src="{source}">'


class _Item(NamedTuple):
    cells: list[str]
    verdict: str
    facets: dict[str, list[str]]


class Page:
    """A page under way. `summary` takes the HTML that goes above the items."""

    def __init__(self, packer: ThreadPoolExecutor | None) -> None:
        self.summary: list[str] = []
        self._items: list[_Item] = []
        self._bodies: list[str] = []
        self._packer = packer
        self._blocks: list[Future[str]] = []

    def add_item(
        self,
        cells: Sequence[str],
        verdict: str,
        html: str,
        facets: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """Add a line of plain text, and the HTML that opens under it.

        The first two cells are the item's number and its name. Readers can filter by the verdict,
        and by each of the `facets`, in which an item may have several values or none.
        """
        filters = {"verdict": [verdict], **(facets or {})}
        shown = {name: list(map(printable, values)) for name, values in filters.items()}
        self._items.append(_Item(list(map(printable, cells)), verdict, shown))
        self._bodies.append(html)
        if len(self._bodies) == _BLOCK_ITEMS:
            self._pack()

    def write(self, path: Path, title: str, columns: Sequence[str]) -> None:
        """Write the finished page."""
        from jinja2 import Environment, FileSystemLoader

        self._pack()
        facets: dict[str, Counter[str]] = defaultdict(Counter)
        for item in self._items:
            for name, values in item.facets.items():
                for value in values:
                    facets[name][value] += 1
        script = (_ASSETS / "page.js").read_text(encoding="utf-8")
        templates = Environment(loader=FileSystemLoader(_ASSETS), autoescape=True, trim_blocks=True)
        html = templates.get_template("page.html").render(
            title=printable(title),
            summary=self.summary,
            columns=columns,
            items=self._items,
            facets=facets,
            bodies=self._bodies,
            blocks=[block.result() for block in self._blocks],
            block_items=_BLOCK_ITEMS,
            opened=len(self._items) <= PLOTTED_ITEMS,
            table_style=STYLE,
            script=script,
            digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        path.write_text(html, encoding="utf-8")

    def _pack(self) -> None:
        if self._packer and self._bodies:
            self._blocks.append(self._packer.submit(_compressed, "\0".join(self._bodies).encode()))
            self._bodies = []


@contextmanager
def page_writer(path: PathName, title: str, columns: Sequence[str], items: int) -> Iterator[Page]:
    """Yield a page to fill with so many items. It is written when the block ends without error."""
    require_report(path, items)
    with write_atomically(path) as draft, ThreadPoolExecutor(1) as packer:
        page = Page(packer if items > PLAIN_ITEMS else None)
        yield page
        page.write(draft, title, columns)


def _compressed(html: bytes) -> str:
    return base64.b64encode(zlib.compress(html, _EFFORT, _GZIP)).decode()
