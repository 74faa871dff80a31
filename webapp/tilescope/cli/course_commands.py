"""Defines the commands for course work. Each imports its work late, so help and errors are instant."""

from pathlib import Path
from typing import BinaryIO

import click

from tilescope.cli.flags import given_options, goal_option, output_option, search_options
from tilescope.export.tables import TABLE_FORMATS

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option("--start", help="A board. Without it, each trace starts from its own first board.")
@goal_option
@click.option("--moves", help="A solution: moves of the blank, or a list of boards; - reads standard input.")
@click.option(
    "--trace", "traces", multiple=True, metavar="FILE...", help="Traces: files, folders, zips or -."
)
@click.option("--seeds", metavar="FIRST-LAST", help="Grade against the exercises with these seeds.")
@click.option("--size", help="Of those exercises: rows x columns.")
@click.option("--distance", help="Of those exercises: the length of a shortest solution.")
@click.option("--vary", flag_value="1", help="Each of those exercises has a goal of its own.")
@click.option("--roster", type=click.File("rb"), help="A class list (CSV or .xlsx), for one row a student.")
@click.option("--strict", flag_value="1", help="Hold the traces to the order and tie rule that are set.")
@click.option("--ask", help="What is marked: steps, figures and moves, with commas between.")
@click.option("--points", help="What full marks are worth.")
@click.option(
    "--gradebook", type=click.Choice(["canvas", "moodle"]), help="Print the file that this site imports."
)
@click.argument("more_traces", nargs=-1, metavar="")
@search_options
@click.option("--json", "form", flag_value="json", help="Print the result as JSON, one object a line.")
@click.option("--csv", "form", flag_value="csv", help="Print the rows of --trace as CSV.")
@output_option
def check(
    moves: str | None,
    traces: tuple[str, ...],
    more_traces: tuple[str, ...],
    seeds: str | None,
    roster: BinaryIO | None,
    form: str | None,
    gradebook: str | None,
    output: Path | None,
    **values: str | None,
) -> None:
    """Check a solution, or the traces of a whole class against the method that was set."""
    if (moves is not None) == bool(traces):
        raise click.UsageError("Give either --moves or --trace.")
    if moves is not None and (values["start"] is None or more_traces or form == "csv" or output):
        raise click.UsageError("--moves needs --start, and takes no files, --csv or --output.")
    given = given_options(values)
    if moves is not None:
        from tilescope.cli.check import check_solution

        raise SystemExit(check_solution(given, moves, form == "json"))
    from tilescope.cli.grade import check_traces

    if seeds:
        first, _, last = seeds.partition("-")
        given |= {"first": first, "last": last or first}
    raise SystemExit(
        check_traces(given, [*traces, *more_traces], roster, gradebook or form or "text", output)
    )


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@goal_option
@click.option(
    "--run", "runs", multiple=True, help="A method, such as bfs or astar:misplaced. Repeat it for more."
)
@click.option(
    "--format", "form", type=click.Choice(list(TABLE_FORMATS)), default="text", help="How to write the table."
)
@click.option("--plots", type=_FOLDER, help="A folder for the plots, as SVG.")
@search_options
@output_option
def lab(
    file: BinaryIO,
    runs: tuple[str, ...],
    form: str,
    plots: Path | None,
    output: Path | None,
    **values: str | None,
) -> None:
    """Run some methods on the boards in FILE, and print the table for a lab report."""
    from tilescope.cli.lab import print_lab
    from tilescope.cli.terminal import read_text

    raise SystemExit(print_lab(read_text(file), runs, given_options(values), form, plots, output))


@click.command()
@click.option("--output", required=True, type=_FOLDER, help="A folder.")
def learn(output: Path) -> None:
    """Write the lessons as a site that needs no server."""
    from tilescope.views.app import create_app
    from tilescope.views.guide.lessons import write_site

    try:
        write_site(create_app(), output)
    except OSError as error:
        raise click.BadParameter(f"{output} cannot be written: {error.strerror}.") from None
    click.echo(f"Open {output / 'index.html'}")


@click.command()
@click.option("--output", type=_FOLDER, help="A folder. Without it, the runtime is only fetched, for /watch.")
@click.option("--runtime", type=_FOLDER, help="A folder with Pyodide's and NumPy's files, in place of npm.")
def site(output: Path | None, runtime: Path | None) -> None:
    """Write the whole app as static files, which run it in the visitor's browser."""
    from tilescope.runtime.fetching import fetch
    from tilescope.runtime.packing import runtime_files
    from tilescope.site.writing import write_site

    click.echo("Getting Python ready for browsers. The first time takes about a minute.", err=True)
    try:
        fetch(runtime)
        if output:
            write_site(output)
        else:
            runtime_files(precompile=True)
    except OSError as error:
        raise click.BadParameter(f"{error.filename} cannot be written: {error.strerror}.") from None
    click.echo(f"Publish {output} on any web server." if output else "The page /watch now works.")


COMMANDS = [check, lab, learn, site]
