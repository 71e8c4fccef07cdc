"""The commands that print a clustering: `search` and `cluster`."""

from typing import Any

import click

import covey
from covey import export
from covey.cli import terminal
from covey.cli.flags import field_flags, option_flags, vector_flag
from covey.clustering import display
from covey.clustering.result import Clustering
from covey.errors import InputError
from covey.readers.problems import Problem
from covey.records import Fields

COLOURS = ("blue", "green", "magenta", "yellow", "cyan", "red")

_format = click.option(
    "--format",
    "output",
    type=click.Choice(["tree", "json", "csv"]),
    default="tree",
    show_default=True,
    help="A tree to read, or every result as JSON or CSV.",
)
_show = click.option(
    "--show",
    type=click.IntRange(0),
    default=3,
    show_default=True,
    help="The number of results that the tree shows for each cluster.",
)


@click.command()
@click.argument("words", metavar="QUERY...", nargs=-1, required=True)
@click.option("--index", "location", required=True, metavar="DIR|URL", help="The index to search.")
@click.option("--top", type=int, help="The number of results: 100, or 400 for an empty QUERY.")
@_format
@_show
@field_flags
@vector_flag
@option_flags
def search(
    words: tuple[str, ...],
    location: str,
    top: int | None,
    output: str,
    show: int,
    fields: Fields,
    options: dict[str, Any],
) -> None:
    """Search an index and cluster the results.

    Plain words match any, and results with all of them come first. "Quotes", AND, OR, NOT and
    field:value work too. An empty QUERY shows the topics of the whole collection.
    """
    query = " ".join(words)
    from covey.cli.index import existing  # here, so that `cluster` does not load Whoosh

    with existing(location, fields) as index:
        found = index.search(query, top=top, **options)
        if not found.results:
            better = index.suggest(query)
            terminal.say("Nothing was found." + (f" Did you mean: {better}" if better else ""))
    _print(found, output, show)


@click.command()
@click.argument("source", metavar="FILE|-")
@click.option("--query", default="", help="The query that found these results.")
@_format
@_show
@field_flags
@option_flags
def cluster(
    source: str, query: str, output: str, show: int, fields: Fields, options: dict[str, Any]
) -> int:
    """Cluster results from a file, a folder or a pipe, with no index.

    A row of a table, an object in JSON and a line of plain text are each one result.
    """
    problems: list[Problem] = []
    results = list(covey.read(source, fields=fields, on_problem=problems.append, lines=True))
    faults = [problem for problem in problems if not problem.harmless]
    if faults and not results:
        raise InputError(str(faults[0]))
    for problem in problems:
        terminal.warn(problem)
    _print(covey.cluster(results, query, **options), output, show)
    return int(bool(faults))


def _print(found: Clustering[Any], output: str, show: int) -> None:
    if output == "json":
        print(export.as_json(found))
    elif output == "csv":
        terminal.write_csv(export.as_csv(found))
    else:
        _print_tree(found, show)


def _print_tree(found: Clustering[Any], show: int) -> None:
    from rich.text import Text
    from rich.tree import Tree

    def line(*parts: tuple[str, str]) -> Text:
        safe = ((terminal.printable(text), style) for text, style in parts)
        return Text.assemble(*safe, no_wrap=True, overflow="ellipsis")

    tree = Tree(line((display.headline(found), "bold")), guide_style="dim")
    for number, group in enumerate(display.shown(found)):
        colour = "default" if group is found.other else COLOURS[number % len(COLOURS)]
        about = f" ({len(group)})  {', '.join(group.terms[:5])}".rstrip()
        branch = tree.add(line((group.label, f"bold {colour}"), (about, "dim")))
        for hit in map(found.hit, group.indices[:show]):
            branch.add(line((hit.title or hit.snippet or hit.id, "")))
    terminal.console().print(tree)
