"""Flags that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from covey.options import Options
from covey.records import USUAL_NAMES

Command = TypeVar("Command", bound=Callable[..., Any])

_TYPES = {"integer": int, "number": float, "string": str, "array": str}


def option_flags(command: Command) -> Command:
    """A flag for each of `Options`. Those that the user gave arrive as the dict `options`."""
    for name, schema in reversed(Options.model_json_schema()["properties"].items()):
        kind = schema.get("anyOf", [schema])[0]
        default = f"  [default: {schema['default']}]" if schema["default"] else ""
        settings: dict[str, Any] = {"help": schema["description"] + default}
        if kind["type"] == "boolean":
            settings |= {"is_flag": True, "default": None}
        elif "enum" in kind:
            settings |= {"type": click.Choice(kind["enum"])}
        else:
            settings |= {"type": _TYPES[kind["type"]], "multiple": kind["type"] == "array"}
        command = _collected(name, "options", **settings)(command)
    return command


def field_flags(command: Command) -> Command:
    """--id, --title, --text and --url. Those that the user gave arrive as the dict `fields`."""
    for role in reversed(USUAL_NAMES):
        summary = f"The column or field that holds the {role}."
        command = _collected(role, "fields", metavar="NAME", help=summary)(command)
    return command


def vector_flag(command: Command) -> Command:
    """--vector, which joins `fields`."""
    summary = "The field of an OpenSearch index that holds each document's vector."
    return _collected("vector", "fields", metavar="NAME", help=summary)(command)


def _collected(name: str, group: str, **settings: Any) -> Callable[[Command], Command]:
    def collect(context: click.Context, _: click.Parameter, value: Any) -> None:
        given = context.params.setdefault(group, {})
        if value is not None and value != ():
            given[name] = value

    flag = f"--{name.replace('_', '-')}"
    return click.option(flag, expose_value=False, callback=collect, **settings)
