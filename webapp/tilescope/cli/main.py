"""Defines the `tilescope` command. Subcommands import their work late, so help and errors are instant."""

import gc
import os
from pathlib import Path
from typing import Any, BinaryIO

import click

from tilescope.answers.judges import JUDGES
from tilescope.cli import course_commands, program_commands
from tilescope.cli.console import tolerate_any_encoding
from tilescope.cli.flags import given_options, goal_option, output_option, search_options
from tilescope.errors import InputError
from tilescope.export.steps import STEP_FORMATS

BAD_INPUT, INTERRUPTED = 2, 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""Importing numba makes a great many objects and no garbage, so collecting often only slows the start."""


class _Refusal(click.ClickException):
    exit_code = BAD_INPUT


class _Commands(click.Group):
    """This group ends a command with a message and an exit status on bad input or Ctrl-C."""

    def invoke(self, ctx: click.Context) -> Any:
        # NumPy's BLAS would start a thread for each core, and we never use it.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _Refusal(f"In the goal: {error}" if error.field == "goal" else str(error)) from None
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="tilescope")
@click.pass_context
def tilescope(ctx: click.Context) -> None:
    """Step through searches on sliding-tile puzzles. With no command, serve the app."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(serve)


@tilescope.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves other machines too.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(host: str, port: int, no_browser: bool) -> None:
    """Serve the app."""
    from tilescope.cli.serve import serve_app

    serve_app(host, port, open_browser=not no_browser)


@tilescope.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--start", help="A board, in place of a file.")
@goal_option
@search_options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a puzzle.")
@click.option("--judge", type=click.Choice(list(JUDGES)), help="Read and write as this judge does.")
@click.option("--quick", is_flag=True, help="Give a good path at once, and how short the best could be.")
def solve(file: BinaryIO | None, as_json: bool, judge: str | None, quick: bool, **values: str | None) -> None:
    """Solve the boards in FILE, or on standard input. With no search option, optimally and fast."""
    from tilescope.cli.solve import solve_all

    raise SystemExit(solve_all(file, given_options(values), values["start"], as_json, judge, quick))


@tilescope.command()
@click.option("--start", required=True, help="A board.")
@goal_option
@search_options
@click.option(
    "--format", "form", type=click.Choice([*STEP_FORMATS, "html"]), default="csv", show_default=True
)
@click.option("--first", type=click.IntRange(1), default=1, help="The first step to write.")
@click.option("--last", type=click.IntRange(1), help="The last step to write.")
@output_option
def trace(form: str, first: int, last: int | None, output: Path | None, **values: str | None) -> None:
    """Write a search, one record a step, or as one page that plays without a server."""
    from tilescope.cli.trace import write_trace

    raise SystemExit(write_trace(given_options(values), form, first, last, output))


for command in (*course_commands.COMMANDS, *program_commands.COMMANDS):
    tilescope.add_command(command)


@tilescope.group(invoke_without_command=True)
@click.pass_context
def tables(ctx: click.Context) -> None:
    """List, build or clear the pattern tables."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_tables)


@tables.command("list")
def list_tables() -> None:
    """Show the tables on disk."""
    from tilescope.cli.tables import show_tables

    show_tables()


@tables.command()
@click.argument("heuristic", type=click.Choice(["pdb", "pdb-large"]), required=False)
@click.option("--size", default="4x4", show_default=True, help="Rows x columns.")
@goal_option
def build(heuristic: str | None, size: str, goal: str | None) -> None:
    """Build tables ahead of need. With no HEURISTIC, all that serve the size."""
    from tilescope.cli.tables import build_tables

    build_tables(heuristic, size, goal or "")


@tables.command()
def clear() -> None:
    """Delete every table. They are built again when needed."""
    from tilescope.cli.tables import delete_tables

    delete_tables()


def main() -> None:
    tolerate_any_encoding()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        tilescope(prog_name="tilescope")
    finally:
        gc.freeze()  # This spares a last collection on the way out.
