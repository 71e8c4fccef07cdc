"""The command that tests the cluster hypothesis on a judged collection."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from covey import evaluation
from covey.cli import grids, terminal
from covey.cli.flags import field_flags, option_flags
from covey.cli.index import existing, update
from covey.errors import InputError
from covey.evaluation import collection, tables
from covey.evaluation.hypothesis import Verdict, judged_queries
from covey.index import Index
from covey.options import Options, validated
from covey.records import Fields
from covey.retrieval.retriever import checked_top

PICTURES = (".png", ".svg", ".pdf")


@click.command(context_settings={"show_default": True})
@click.argument(
    "folder", metavar="COLLECTION", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--corpus", metavar="FILE", help="The documents, if not the folder's corpus.*.")
@click.option("--queries", metavar="FILE", help="The queries, if not the folder's queries.*.")
@click.option("--qrels", metavar="FILE", help="The judgements, if not qrels.* or qrels/test.*.")
@click.option("--index", "location", metavar="DIR|URL", help="An index that holds the corpus.")
@click.option("--top", default=100, help="The number of results of each search.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json"]),
    default="table",
    help="Tables and a verdict to read, or JSON.",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Draw the tests to a .png, .svg or .pdf file.",
)
@field_flags
@option_flags
def hypothesis(
    folder: Path,
    corpus: str | None,
    queries: str | None,
    qrels: str | None,
    location: str | None,
    top: int,
    form: str,
    plot: Path | None,
    fields: Fields,
    options: dict[str, Any],
) -> int:
    """Test whether the results that are relevant to a query resemble one another.

    A COLLECTION is a folder with a corpus, queries and TREC or BEIR judgements. Without --index,
    the corpus is indexed in a temporary folder.
    """
    validated(Options, options)
    checked_top(top)
    if plot:
        from covey.evaluation import plots

        if plot.suffix.lower() not in PICTURES:
            raise InputError(f"Cannot draw to {plot}. End its name in {', '.join(PICTURES)}.")
        plot.parent.mkdir(parents=True, exist_ok=True)
    judgements = evaluation.read_judgements(qrels or collection.find(folder, "qrels"))
    asked = evaluation.read_queries(queries or collection.find(folder, "queries"))
    asked = judged_queries(asked, judgements)

    with _index(location, fields, options) as index:
        sources = [] if location else [corpus or str(collection.find(folder, "corpus"))]
        complete = not sources or update(index, sources, fields).complete
        if not len(index):
            raise InputError("The corpus holds no documents.")
        with terminal.progress("Testing", len(asked)) as advance:
            verdict = evaluation.cluster_hypothesis(
                index, asked, judgements, top=top, on_progress=advance, **options
            )

    print(json.dumps(verdict.to_dict()) if form == "json" else _as_text(verdict, top))
    if plot and verdict.evidence:
        plots.hypothesis_figure(verdict.evidence).savefig(plot)
    elif plot:
        terminal.warn("No query could be tested, so nothing was drawn.")
    return int(not complete)


@contextmanager
def _index(location: str | None, fields: Fields, options: Mapping[str, Any]) -> Iterator[Index]:
    """The user's index, or an empty one that lasts as long as the block."""
    if location:
        with existing(location, fields) as index:
            yield index
        return
    # With its encoder, so that a model embeds each document once, not once a query.
    settings: dict[str, Any] = {name: options.get(name) for name in ("encoder", "language")}
    with TemporaryDirectory() as scratch, Index(Path(scratch, "index"), **settings) as index:
        yield index


def _as_text(verdict: Verdict, top: int) -> str:
    tested, total = len(verdict.tested), len(verdict.tested) + len(verdict.untested)
    shown = tables.evidence_grids(verdict.evidence) if verdict.evidence else []
    return (
        f"Queries tested: {tested:,} of {total:,}. A test needs two relevant results, "
        f"and one that is not, in the top {top:,}.\n\n"
        f"{grids.as_text(shown, styled=sys.stdout.isatty())}{verdict}"
    )
