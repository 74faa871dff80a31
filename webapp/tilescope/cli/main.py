"""Defines the `tilescope` command. Subcommands import their work late, so help and errors are instant."""

import gc
import os
from typing import Any

import click

from tilescope.cli import program_commands
from tilescope.cli.check import check
from tilescope.cli.lab import lab
from tilescope.cli.publishing import learn, site
from tilescope.cli.solve import solve
from tilescope.cli.tables import tables
from tilescope.cli.terminal import BAD_INPUT, INTERRUPTED, tolerate_any_encoding
from tilescope.cli.trace import trace
from tilescope.errors import InputError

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


for command in (solve, trace, check, lab, learn, site, tables, *program_commands.COMMANDS):
    tilescope.add_command(command)


def main() -> None:
    tolerate_any_encoding()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        tilescope(prog_name="tilescope")
    finally:
        gc.freeze()  # This spares a last collection on the way out.
