"""A run: one system's clusters for each topic of a set, and the JSON Lines file that holds it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict, NonNegativeInt

from covey.errors import OptionError
from covey.evaluation.files import Table
from covey.options import validated
from covey.readers.file import expanded
from covey.records import as_text

_SHAPE = '{"topic": "1", "clusters": [{"label": "Cars", "indices": [0, 4]}]}'


class Group(BaseModel):
    """A cluster of a run. Groups may overlap, and a result that is in none is in Other."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    label: str | None = None
    indices: list[NonNegativeInt]  # positions in the topic's results


Run = Mapping[str, Sequence[Group]]  # by topic id


class _Line(BaseModel):
    topic: str | float
    clusters: list[Group]


def read_run(path: str | Path) -> Run:
    table = Table(path)
    run = {}
    for number, row in enumerate(table.rows, 1):
        try:
            line = validated(_Line, row)
        except OptionError as error:
            raise table.error(f"Record {number}: {error} Write each as {_SHAPE}.") from None
        if (topic := as_text(line.topic).strip()) in run:
            raise table.error(f'It has topic "{topic}" twice. Keep one record for each.')
        run[topic] = line.clusters
    return run


def write_run(run: Run, path: str | Path) -> None:
    with expanded(path).open("w", encoding="utf-8") as file:
        for topic, groups in run.items():
            line = {"topic": topic, "clusters": [group.model_dump() for group in groups]}
            file.write(json.dumps(line) + "\n")
