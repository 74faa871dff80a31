"""Lists, builds and deletes the pattern tables for `tilescope tables`."""

import click

from tilescope.cli.terminal import Runner
from tilescope.errors import InputError
from tilescope.reading.puzzles import read_goal, read_shape
from tilescope.searches.options.parsing import parse_options
from tilescope.searches.patterns import files
from tilescope.searches.patterns.catalogue import open_catalogue
from tilescope.searches.patterns.database import open_database
from tilescope.solvers.large_boards import LARGEST_TABLES
from tilescope.wording import plural


def show_tables() -> None:
    tables = files.table_files()
    click.echo(f"{plural(len(tables), 'table')} in {files.table_folder()}")
    for path in tables:
        click.echo(f"{path.stat().st_size / 1e6:9.2f} MB  {path.name}")


def build_tables(heuristic: str | None, size: str, goal: str) -> None:
    shape, runner = read_shape(size), Runner()
    # The two usual goals have the blank in a corner, and so share their tables.
    board = read_goal(goal, shape)
    parse_options({"heuristic": heuristic or "pdb"}, shape)  # This refuses a size that has no such tables.
    runner.finish(open_database(heuristic or "pdb", board))
    if heuristic is None and shape in LARGEST_TABLES:
        runner.finish(open_catalogue(LARGEST_TABLES[shape].tables, board))
    show_tables()


def delete_tables() -> None:
    try:
        click.echo(f"Freed {files.clear_tables() / 1e6:.1f} MB.")
    except OSError as error:
        raise InputError(f"The tables cannot be deleted: {error}") from None
