"""Where a judged collection's folder keeps its corpus, queries and judgements."""

from pathlib import Path

from covey.errors import UnreadableError

# Best first. BEIR has a file of judgements for each split.
PLACES = {
    "corpus": ("corpus.*", "corpus"),
    "queries": ("queries.*",),
    "qrels": ("qrels.*", "qrels/test.*", "qrels/dev.*", "qrels/*.*", "qrels"),
}


def find(folder: Path, part: str) -> Path:
    """The collection's corpus, queries or qrels."""
    for pattern in PLACES[part]:
        paths = sorted(folder.glob(pattern))
        if len(paths) > 1:
            names = ", ".join(str(path.relative_to(folder)) for path in paths)
            raise UnreadableError(str(folder), f"It has {names}. Choose one with --{part}.")
        if paths:
            return paths[0]
    raise UnreadableError(
        str(folder),
        f"It has no {part} file. A collection holds corpus.jsonl, queries.jsonl, and qrels.txt "
        f"or qrels/test.tsv. Name another with --{part}.",
    )
