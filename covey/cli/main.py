"""The entry point: finds the command, and turns errors into one line."""

import io
import os
import sys
from importlib import import_module

import click

from covey.cli import terminal
from covey.errors import CoveyError

# name: (module, summary). A command is imported only when it runs, so that --help is instant.
COMMANDS = {
    "demo": ("serve", "Index a built-in corpus and browse it."),
    "serve": ("serve", "Browse files or an index in a web page."),
    "index": ("index", "Add files to an index, or bring it up to date."),
    "search": ("search", "Search an index and cluster the results."),
    "cluster": ("search", "Cluster results from a file or a pipe, with no index."),
    "info": ("index", "Show what an index holds."),
    "remove": ("index", "Take a source or documents out of an index."),
    "evaluate": ("evaluate", "Score clusterings on labelled query sets."),
    "hypothesis": ("hypothesis", "Test the cluster hypothesis on a judged collection."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"covey.cli.{COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="covey")
def covey() -> None:
    """Group search results into a few labelled clusters.

    Try `covey demo`, or `covey serve FOLDER` on your own files.
    """


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console may lack the results' characters
    try:
        return covey.main(arguments, "covey", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        return _fail(error.format_message(), 2)
    except CoveyError as error:
        return _fail(str(error), 2)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}", 2)
    except (click.Abort, KeyboardInterrupt):
        return _fail("Interrupted.", 130)


def _fail(message: str, status: int) -> int:
    terminal.warn(message)
    return status
