"""The command that scores clusterings on labelled query sets."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import click

from covey import evaluation
from covey.cli import grids, terminal
from covey.cli.flags import field_flags, option_flags
from covey.cli.index import existing
from covey.errors import InputError, OptionError
from covey.evaluation import tables
from covey.evaluation.experiment import Evaluation
from covey.evaluation.runs import Run
from covey.evaluation.scoring import SCORES
from covey.options import overridden
from covey.readers.file import expanded
from covey.records import Fields

T = TypeVar("T")

FORMATS = ("table", "json", "csv", "html")
_PHRASES = ("stop_words", "banned")  # the options that may be given more than once


@click.command(context_settings={"show_default": True})
@click.argument("paths", metavar="SET...", nargs=-1)
@click.option(
    "--config",
    "specs",
    multiple=True,
    metavar="NAME:OPTION=VALUE,...",
    help="A configuration to score, or `default`. May be repeated; the first is the reference.",
)
@click.option(
    "--run",
    "run_specs",
    multiple=True,
    metavar="[NAME:]FILE",
    help="Another tool's clusters to score. {set} in FILE stands for each set's name.",
)
@click.option(
    "--save-run", metavar="FILE", help="Save the clusters. FILE may hold {set}, {config}."
)
@click.option("--index", "location", metavar="DIR|URL", help="An index to search with --queries.")
@click.option("--queries", metavar="FILE", help="The queries to search for: lines, or a table.")
@click.option("--top", default=100, help="The number of results of each search.")
@click.option("--label", metavar="NAME", help="The column or field that holds the right answer.")
@click.option("--query", metavar="NAME", help='The column that holds the query; "" if none does.')
@click.option("--measure", type=click.Choice(SCORES), default="ari", help="The measure to compare.")
@click.option("--beta", default=1.0, help="How many times more recall counts than precision, in F.")
@click.option("--at", default=10, help="The number of results that subtopic recall looks at.")
@click.option(
    "--format", "form", type=click.Choice(FORMATS), help="By default, FILE's suffix or a table."
)
@click.option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
@click.option(
    "--worst", type=click.IntRange(0), default=3, help="html: queries drawn for each set."
)
@field_flags
@option_flags
def evaluate(
    paths: Sequence[str],
    specs: Sequence[str],
    run_specs: Sequence[str],
    save_run: str | None,
    location: str | None,
    queries: str | None,
    top: int,
    label: str | None,
    query: str | None,
    measure: str,
    beta: float,
    at: int,
    form: str | None,
    output: str | None,
    worst: int,
    fields: Fields,
    options: dict[str, Any],
) -> int:
    """Score clusterings on labelled query sets, beside one cluster and all singletons.

    A SET is a folder in the AMBIENT layout, or a table of query, text and label. With --index,
    --queries and --label, real searches are scored against a field of the documents.
    Options such as --method hold for every --config that does not set them itself.
    """
    if not (paths or location) or ((location or queries) and not (location and queries and label)):
        raise click.UsageError("Name a SET, or give all of --index, --queries and --label.")
    configs = _by_name((_config(spec, options) for spec in specs or ["default"]), "configurations")
    sources = _by_name(_set_names([*paths, *filter(None, [queries])]), "sets")
    run_files = _by_name((_run_files(spec, sources) for spec in run_specs), "runs")
    saved = _saved_runs(save_run, sources, configs) if save_run else {}
    inputs = [*sources.values(), *(path for each in run_files.values() for path in each.values())]
    _make_room([*saved.values(), *filter(None, [output])], inputs)
    if (form := form or _form_of(output)) == "html":
        import_module("covey.evaluation.plots")  # a missing extra is told now, not after the work

    with ExitStack() as stack:
        sets = {}
        for name, path in sources.items():
            if location and label and path == queries:
                # Beside a SET, the field flags name its columns.
                index = stack.enter_context(existing(location, {} if paths else fields))
                asked = evaluation.read_queries(path)
                sets[name] = evaluation.retrieve_topics(index, asked, label, top)
            else:
                sets[name] = evaluation.read_topics(path, query=query, label=label, fields=fields)
        runs = {tool: _read_runs(files) for tool, files in run_files.items()}
        with terminal.progress("Scoring", sum(map(len, sets.values()))) as advance:
            scored = evaluation.evaluate(
                sets, configs, runs=runs, beta=beta, at=at, on_progress=advance
            )
        for (config, name), path in saved.items():
            evaluation.write_run(scored.run(config, name), path)
        _write(scored, form, measure, worst, output)
    for problem in scored.problems:
        terminal.warn(problem)
    return int(bool(scored.problems))


def _config(spec: str, shared: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """NAME:OPTION=VALUE,... as its name and options. Options alone are their own name."""
    name, colon, settings = spec.partition(":")
    if not colon or "=" in name:
        name, settings = spec, "" if spec == "default" else spec
    own: dict[str, Any] = {}
    for setting in filter(str.strip, settings.split(",")):
        key, equals, value = map(str.strip, setting.partition("="))
        key = key.replace("-", "_")
        if not equals and key != "plain":
            raise OptionError(f"Bad --config {spec!r}. Write it like km:method=kmeans,k=8.")
        if key in own and key not in _PHRASES:
            raise OptionError(f"--config {spec!r} gives {key} twice. Keep one.")
        own[key] = (*own.get(key, ()), value) if key in _PHRASES else value if equals else True
    return name.strip() or settings or "default", overridden(shared, own)


def _set_names(paths: Sequence[str]) -> list[tuple[str, str]]:
    """Each set's name and path. Sets whose names clash go by their paths."""
    names = [Path(path).name or Path(path).resolve().name for path in paths]
    counts = Counter(names)
    return [(n if counts[n] == 1 else path, path) for n, path in zip(names, paths, strict=True)]


def _run_files(spec: str, sets: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """[NAME:]FILE as the tool's name and its file for each set."""
    name, colon, pattern = spec.partition(":")
    if not colon or Path(spec).exists():
        name, pattern = Path(spec).stem.replace("{set}", "").strip("-_.") or "run", spec
    if len(sets) > 1 and "{set}" not in pattern:
        raise OptionError("A run is for one set. For several, write --run 'NAME:run-{set}.jsonl'.")
    return name, {each: pattern.replace("{set}", each) for each in sets}


def _read_runs(files: Mapping[str, str]) -> dict[str, Run]:
    return {name: evaluation.read_run(path) for name, path in files.items()}


def _saved_runs(
    pattern: str, sets: Iterable[str], configs: Iterable[str]
) -> dict[tuple[str, str], str]:
    """The file for each configuration and set."""
    files = {
        (config, name): pattern.replace("{config}", config).replace("{set}", name)
        for config in configs
        for name in sets
    }
    if len(set(files.values())) < len(files):
        raise OptionError("Each run needs its own file: write --save-run '{config}-{set}.jsonl'.")
    return files


def _make_room(outputs: Iterable[str], inputs: Iterable[str]) -> None:
    """Find out before the work whether its results can be written, and harm no input."""
    taken = {expanded(path).resolve() for path in inputs}
    taken |= {file for folder in taken for file in folder.glob("*.txt")}
    for output in outputs:
        path = expanded(output).resolve()
        if path in taken or path.is_dir():
            raise InputError(f"{output} is a folder, an input or another output. Name a new file.")
        taken.add(path)
        path.parent.mkdir(parents=True, exist_ok=True)


def _by_name(pairs: Iterable[tuple[str, T]], kind: str) -> dict[str, T]:
    named: dict[str, T] = {}
    for name, value in pairs:
        if name in named:
            raise OptionError(f"Two {kind} are named {name!r}. Drop or rename one.")
        named[name] = value
    return named


def _form_of(output: str | None) -> str:
    suffix = Path(output or "").suffix.lower().removeprefix(".")
    if suffix not in (*FORMATS, "", "txt", "md"):
        raise click.UsageError(f"Cannot write .{suffix}. Use .md, .json, .csv or .html.")
    return suffix if suffix in FORMATS else "table"


def _write(scored: Evaluation, form: str, measure: str, worst: int, output: str | None) -> None:
    if form == "json":
        text = json.dumps(scored.to_dict()) + "\n"
    elif form == "csv":
        text = tables.as_csv(scored)
    elif form == "html":
        text = evaluation.as_html(scored, measure, worst)
    else:
        on_screen = sys.stdout.isatty() and not output
        text = grids.as_text(tables.grids(scored, measure), styled=on_screen)
    if output:
        expanded(output).write_bytes(text.encode())
    elif form == "csv":
        terminal.write_csv(text)
    else:
        terminal.write(text)
