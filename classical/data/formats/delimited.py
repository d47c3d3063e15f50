"""The cells of a text table. Quoting follows RFC 4180, unless the file plainly does otherwise."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from classical.data.formats.grid import Block, Grid
from classical.data.formats.splitting import plain_rows
from classical.data.formats.text import TextFile, lines_of
from classical.data.spreadsheets import restore_cell
from classical.data.values import DEFAULT_NULL, Verbatim, clean_all
from classical.errors import InputError, LimitError

DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*(?=\n)')

_QUOTED_NA = "\uffff"  # Unicode has no such character.
_WHOLE_CELL = re.compile(r' *"([^"]*)"')
_BARE_IN_R = re.compile(r"(?:[-+\d\s.,:;|e]+|NA|NaN|Inf|TRUE|FALSE)*+")
_ADVICE = 'inside a quoted value, write " twice'


def delimited_grid(file: TextFile, separator: str, spare_columns: int) -> Grid:
    """The cells under the first way of quoting that gives all rows one length."""
    text = file.text[found.end() :] if (found := DECLARED_SEPARATOR.match(file.text)) else file.text
    if separator == " ":
        text = "\n".join(map(str.strip, text.replace("\t", " ").split("\n")))
    failures: list[Grid | InputError] = []
    for spelled, quoted in _ways_of_quoting(text, separator):
        try:
            if (grid := _grid(file.source, spelled, separator, quoted, spare_columns)).is_even():
                return grid
            failures.append(grid)
        except InputError as error:
            failures.append(error)
    if isinstance(failures[0], InputError):
        raise failures[0]
    return failures[0]


def _ways_of_quoting(text: str, separator: str) -> Iterator[tuple[str, bool]]:
    """The text as the csv module should see it, and whether quotes enclose cells."""
    yield text, '"' in text
    if '"' not in text:
        return
    edge = re.escape(separator)
    start, end = rf"(?<![^\n{edge}]) *", rf" *(?![^\n{edge}])"
    yield re.sub(rf'(?<=") +(?={edge}|\n|$)', "", text), True  # Padding after a closing quote.
    yield text.replace('\\"', '""'), True  # R's write.table escapes with a backslash.
    # SAMPA marks stress with a quote, and corpora have it as a token.
    quotes_cells = re.search(rf'{start}"[^\n"{edge}][^\n"]*"{end}', text) and separator not in "\t "
    if not quotes_cells and not re.search(rf'{start}[^\n" {edge}][^\n"{edge}]*"{end}', text):
        yield text, False


def _grid(source: str, text: str, separator: str, quoted: bool, spare_columns: int) -> Grid:
    # R quotes all text, so a bare NA is a gap and a quoted one is a value.
    bare = "".join(text.split('"')[::2]) if text.lstrip().startswith('"') and "NA" in text else "?"
    from_r = quoted and _BARE_IN_R.fullmatch(bare)
    if from_r:
        text = re.sub(r'(?<!")"NA"(?!")', _QUOTED_NA, text)
    texts_of = partial(map, _restored) if from_r or '="' in text else clean_all
    collect = partial(Grid.collect, source, spare_columns=spare_columns)
    if not quoted:
        return collect(plain_rows(text, separator), texts_of)
    try:  # Quotes mostly enclose nothing special, and then the quick way of splitting will do.
        grid = collect(plain_rows(text, separator), lambda cells: texts_of(_unquoted(cells)))
    except csv.Error, LimitError:
        grid = collect(_quoted_rows(source, text, separator), texts_of)
    return replace(grid, null=(*DEFAULT_NULL, "NA")) if from_r and "NA" in bare else grid


def _unquoted(cells: list[str]) -> list[str]:
    inner = [found[1] if (found := _WHOLE_CELL.fullmatch(cell)) else cell for cell in cells]
    if '"' in "".join(inner):
        raise csv.Error("a quoted value holds a quote, a separator or a line break")
    return inner


def _restored(cell: str) -> str:
    return Verbatim("NA") if cell.strip() == _QUOTED_NA else restore_cell(cell)


def _quoted_rows(source: str, text: str, separator: str) -> Iterator[Block]:
    reader = csv.reader(lines_of(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            if reader.line_num > line and _holds_whole_rows(row, separator):
                raise InputError(
                    f'{source}, line {line}: a value opens with " and takes in whole rows, '
                    f"up to line {reader.line_num}; {_ADVICE}"
                )
            yield (line,), (len(row),), row
            line = reader.line_num + 1
    except csv.Error:
        cause = f'a value opens with " and is not closed where it ends; {_ADVICE}'
        raise InputError(f"{source}, line {line}: {cause}") from None


def _holds_whole_rows(row: list[str], separator: str) -> bool:
    """Whether each line of a row that spans several could be a row by itself."""
    lines = separator.join(cell if "\n" in cell else "" for cell in row).split("\n")
    return all(line.count(separator) == len(row) - 1 > 0 for line in lines if line)
