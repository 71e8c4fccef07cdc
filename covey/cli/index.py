"""The commands that keep an index: `index`, `info` and `remove`."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from covey.cli import terminal
from covey.cli.flags import field_flags
from covey.clustering.display import counted
from covey.errors import InputError, OptionError
from covey.index import Index
from covey.indexer.sources import NO_FILE, resolved
from covey.indexer.writer import Summary
from covey.readers.problems import Problem
from covey.records import Fields

NOTES = 5  # about pictures, empty files and the like, of which a folder may hold thousands

_location = click.option("--index", "location", required=True, metavar="DIR|URL", help="The index.")


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@_location
@click.option("--prune", is_flag=True, help="Remove the documents of a missing or empty SOURCE.")
@click.option("--encoder", help="The encoder of its searches. A model's vectors are stored.")
@click.option("--language", help="auto, or the ISO 639-1 code of every document.")
@field_flags
def index(
    sources: tuple[str, ...],
    location: str,
    prune: bool,
    encoder: str | None,
    language: str | None,
    fields: Fields,
) -> int:
    """Add files and folders to an index, or bring it up to date with them.

    Unchanged files are skipped, changed ones are read again, and documents that a SOURCE no longer
    has are removed. If a run is cut short, the next one goes on from there.
    """
    with Index(location, encoder=encoder, language=language) as opened:
        summary = update(opened, sources, fields, prune=prune)
        if not summary.complete and not len(opened):
            raise InputError("Nothing was indexed.")
        named = {None, *map(resolved, sources)}
        for source in opened.info().sources:
            if source not in named and not Path(str(source)).exists():
                terminal.warn(f"{source} is gone but still indexed. `covey remove` takes it out.")
    return int(not summary.complete)


def existing(location: str, fields: Fields, **settings: Any) -> Index:
    """An index that is only to be searched. Field flags apply only to one that is not covey's."""
    index = Index(location, create=False, fields=fields, **settings)
    if fields and index.info().format:
        index.close()
        raise OptionError(
            f"covey made this index, and its fields were chosen then. Leave out "
            f"--{', --'.join(fields)}, or index its sources again with the fields that you want."
        )
    return index


def update(index: Index, sources: Sequence[str], fields: Fields, *, prune: bool = False) -> Summary:
    """Update an index, with a progress bar, its problems and a summary on standard error."""
    notes: list[Problem] = []

    def report(problem: Problem) -> None:
        if problem.harmless:
            notes.append(problem)
        if not problem.harmless or len(notes) <= NOTES:
            terminal.warn(problem)

    with terminal.progress("Indexing") as advance:
        summary = index.update(
            *sources,
            fields=fields,
            prune=prune,
            on_problem=report,
            on_progress=advance,
        )
    if len(notes) > NOTES:
        terminal.warn(f"And {len(notes) - NOTES:,} more that hold nothing to index.")
    terminal.say(f"{_described(summary)} The index holds {_documents(len(index))}.")
    return summary


@click.command()
@_location
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="Lines to read, or JSON.",
)
def info(location: str, output: str) -> None:
    """Show an index's counts, sources, language, encoder and format version."""
    with Index(location, create=False) as opened:
        about = opened.info()
    sources = {source or NO_FILE: n for source, n in about.sources.items()}
    if output == "json":
        print(json.dumps(dataclasses.asdict(about) | {"sources": sources}, indent=2))
        return
    lines = [
        f"Index      {about.location}",
        f"Documents  {about.documents:,}",
        f"Language   {about.language}{_commonest(about.languages)}",
        f"Encoder    {about.encoder}",
        f"Fields     {', '.join(about.fields)}",
        f"Format     {about.format}",
        f"Sources    {len(sources):,}",
        *(f"{count:>9,}  {source}" for source, count in sources.items()),
    ]
    print(*map(terminal.printable, lines), sep="\n")


@click.command()
@click.argument("source", required=False)
@_location
@click.option("--id", "ids", multiple=True, help="A document's id. May be repeated.")
def remove(source: str | None, location: str, ids: tuple[str, ...]) -> int:
    """Take a file, a folder or single documents out of an index. The files are not touched.

    With --id, only those documents go, and a SOURCE says in which file or folder they are.
    """
    if not source and not ids:
        raise click.UsageError("Name a SOURCE, or a document with --id.")
    with Index(location, create=False) as opened:
        removed = opened.delete(*ids, source=source)
        if ids and not removed:
            raise InputError(f"No document has the id {' or '.join(map(repr, ids))}.")
        terminal.say(f"Removed {_documents(removed)}. The index holds {_documents(len(opened))}.")
    if removed < len(set(ids)):
        terminal.warn("Some of the ids are not in the index.")
        return 1
    return 0


def _described(summary: Summary) -> str:
    counts = {
        name: getattr(summary, name) for name in ("added", "replaced", "unchanged", "removed")
    }
    documents = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    problems = sum(not problem.harmless for problem in summary.problems)
    return (
        f"Files: {summary.files_read:,} read, {summary.files_unchanged:,} unchanged. "
        f"Documents: {documents or 'no change'}."
        + (f" {counted(problems, 'problem')}, named above." if problems else "")
    )


def _documents(count: int) -> str:
    return counted(count, "document")


def _commonest(languages: Mapping[str, int]) -> str:
    shown = [f"{code} {count:,}" for code, count in list(languages.items())[:5]]
    more = ", …" if len(languages) > len(shown) else ""
    return f" ({', '.join(shown)}{more})" if shown else ""
