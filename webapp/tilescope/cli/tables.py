"""Defines `tilescope tables`, which lists, builds and deletes the pattern tables."""

import click

from tilescope.cli.flags import goal_option
from tilescope.cli.terminal import Runner
from tilescope.errors import InputError
from tilescope.reading.puzzles import read_goal, read_shape
from tilescope.searches.options.parsing import parse_options
from tilescope.wording import plural


@click.group(invoke_without_command=True)
@click.pass_context
def tables(ctx: click.Context) -> None:
    """List, build or clear the pattern tables."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_tables)


@tables.command("list")
def list_tables() -> None:
    """Show the tables on disk."""
    from tilescope.searches.patterns.files import table_files, table_folder

    paths = table_files()
    click.echo(f"{plural(len(paths), 'table')} in {table_folder()}")
    for path in paths:
        click.echo(f"{path.stat().st_size / 1e6:9.2f} MB  {path.name}")


@tables.command()
@click.argument("heuristic", type=click.Choice(["pdb", "pdb-large"]), required=False)
@click.option("--size", default="4x4", show_default=True, help="Rows x columns.")
@goal_option
def build(heuristic: str | None, size: str, goal: str | None) -> None:
    """Build tables ahead of need. With no HEURISTIC, all that serve the size."""
    from tilescope.searches.patterns.database import open_database
    from tilescope.solvers.large_boards import LARGEST_TABLES

    shape, runner = read_shape(size), Runner()
    # The two usual goals have the blank in a corner, and so share their tables.
    board = read_goal(goal or "", shape)
    parse_options({"heuristic": heuristic or "pdb"}, shape)  # This refuses a size that has no such tables.
    runner.finish(open_database(heuristic or "pdb", board))
    if heuristic is None and shape in LARGEST_TABLES:
        runner.finish(open_database(LARGEST_TABLES[shape].tables, board))
    click.get_current_context().invoke(list_tables)


@tables.command()
def clear() -> None:
    """Delete every table. They are built again when needed."""
    from tilescope.searches.patterns.files import clear_tables

    try:
        click.echo(f"Freed {clear_tables() / 1e6:.1f} MB.")
    except OSError as error:
        raise InputError(f"The tables cannot be deleted: {error}") from None
