"""Evaluation's tables in a terminal or, for a file or a pipe, in Markdown."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Column, Table

from covey.cli.terminal import printable
from covey.evaluation.tables import Grid

WIDTH = 10_000  # a figure cut short to fit the window would be worse than a long line


def as_text(grids: Iterable[Grid], *, styled: bool) -> str:
    console = Console(
        width=WIDTH, force_terminal=styled, markup=False, emoji=False, highlight=False
    )
    with console.capture() as captured:
        for grid in grids:
            first, *rest = map(_cell, grid.header)
            columns = [Column(first), *(Column(name, justify="right") for name in rest)]
            table = Table(*columns, box=box.SIMPLE_HEAD if styled else box.MARKDOWN)
            for row in grid.rows:
                table.add_row(*map(_cell, row))
            console.print(printable(grid.title), style="bold")
            console.print(table)
    return "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())


def _cell(text: str) -> str:
    return printable(text).replace("|", r"\|")
