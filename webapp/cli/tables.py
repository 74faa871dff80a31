"""`tilescope tables`."""

import click

from webapp.cli.terminal import Runner
from webapp.errors import InputError
from webapp.puzzle.puzzles import read_goal, read_shape
from webapp.search.parsing import parse_options
from webapp.search.patterns import files
from webapp.search.patterns.database import open_database


def show_tables() -> None:
    tables = files.table_files()
    click.echo(f"{len(tables)} table{'s' * (len(tables) != 1)} in {files.table_folder()}")
    for path in tables:
        click.echo(f"{path.stat().st_size / 1e6:9.2f} MB  {path.name}")


def build_tables(heuristic: str | None, size: str, goal: str) -> None:
    shape, runner = read_shape(size), Runner()
    # The two usual goals have the blank in a corner, and so share their tables.
    for name in [heuristic] if heuristic else ["pdb", "pdb-large"][: 1 + (shape == (4, 4))]:
        parse_options({"heuristic": name}, shape)
        runner.finish(open_database(name, read_goal(goal, shape)))
    show_tables()


def delete_tables() -> None:
    try:
        click.echo(f"Freed {files.clear_tables() / 1e6:.1f} MB.")
    except OSError as error:
        raise InputError(f"The tables cannot be deleted: {error}") from None
