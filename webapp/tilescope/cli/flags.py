"""Defines the flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.presets import PRESETS, with_preset

Command = Callable[..., Any]
FOLDER = click.Path(file_okay=False, path_type=Path)
goal_option = click.option("--goal", help="A board, or blank-last (the default), blank-first or spiral.")
output_option = click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="A file to write, in place of printing."
)


def search_options(command: Command) -> Command:
    """Add `--preset` to a command, and a flag for each option of a search."""
    command = click.option("--preset", type=click.Choice(list(PRESETS)), help="A known method.")(command)
    for name, option in reversed(OPTIONS.items()):
        listed = f" One of: {', '.join(option.choices)}." if option.choices and name != "order" else ""
        command = click.option(f"--{name.replace('_', '-')}", help=option.help + listed)(command)
    return command


def given_options(values: dict[str, str | None]) -> dict[str, str]:
    """Keep the flags that were given, and fill in those of any preset."""
    return with_preset({name: value for name, value in values.items() if value is not None})
