"""One quick pass over a delimited file, which looks only at its separators, quotes and line ends."""

import csv
import re
from dataclasses import dataclass, field
from typing import IO

from vladdb.inputs.files.footer import TAIL, is_footer
from vladdb.inputs.files.layout import MAX_LINE, Layout

MOST_RAGGED = 10_000  # With more, the layout itself is wrong, and the scan stops at the first.


@dataclass
class Skim:
    lines: int = 0
    tail: bytes = b""
    has_long_line: bool = False
    quotes_span_lines: bool = False
    ragged: dict[int, str] = field(default_factory=dict)
    """The fault of each line that has too many or too few values, by its number."""


def skim(stream: IO[bytes], layout: Layout) -> Skim:
    """It reads to the end, since DuckDB ignores a gzip checksum, and drops a last line that outgrows its buffer."""
    found, separator = Skim(), layout.separator.encode()
    unseen = bytes(set(range(256)) - set(b'"\r\n' + separator))
    whole = separator * (len(layout.names) - 1)
    while start := stream.read(1 << 18):
        rest = stream.readline(MAX_LINE)
        found.has_long_line |= len(rest) == MAX_LINE and b"\r" not in rest
        block = start + rest
        # With its values taken out, nearly every line is like the first.
        outline = block.translate(None, unseen) + b"\n" * (block[-1] not in b"\r\n")
        first = outline[: outline.find(b"\n") + 1] or outline
        repeats = len(outline) // len(first)
        shapes = first.splitlines() * repeats if outline == first * repeats else outline.splitlines()
        odd = {shape for shape in set(shapes) if re.sub(b'"[^"]*"', b"", shape) != whole}
        found.quotes_span_lines |= any(shape.count(b'"') % 2 for shape in odd)
        if odd and not found.quotes_span_lines and len(found.ragged) <= MOST_RAGGED:
            numbered = enumerate(zip(block.splitlines(), shapes, strict=False), found.lines + 1)
            faults = {number: _fault(line, layout) for number, (line, shape) in numbered if shape in odd}
            found.ragged |= {number: fault for number, fault in faults.items() if fault and number > layout.first_rows}
        found.lines += len(shapes)
        found.tail = (found.tail + block[-TAIL:])[-TAIL:]
    # Where a quote is open, no line is known to be a row. A ragged last line may be where the file was cut short.
    if found.quotes_span_lines or len(found.ragged) > MOST_RAGGED or found.lines in found.ragged:
        found.ragged = {}
    return found


def _fault(line: bytes, layout: Layout) -> str | None:
    try:
        row = next(csv.reader([line.decode(errors="replace")], delimiter=layout.separator, skipinitialspace=True))
    except csv.Error:
        return None
    is_row = "".join(row).strip() and not is_footer(row)
    return layout.wrong_width(row) if is_row and len(row) != len(layout.names) else None
