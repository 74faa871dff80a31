"""Defines `tilescope lab`, which prints a table and writes its plots."""

from pathlib import Path
from typing import BinaryIO

import click

from tilescope.cli.flags import FOLDER, given_options, goal_option, output_option, search_options
from tilescope.cli.terminal import ANSWERED, LIMIT_REACHED, Runner, read_text, write_table
from tilescope.errors import InputError
from tilescope.export.tables import TABLE_FORMATS


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@goal_option
@click.option(
    "--run", "runs", multiple=True, help="A method, such as bfs or astar:misplaced. Repeat it for more."
)
@click.option(
    "--format", "form", type=click.Choice(list(TABLE_FORMATS)), default="text", help="How to write the table."
)
@click.option("--plots", type=FOLDER, help="A folder for the plots, as SVG.")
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
    from tilescope.course.lab import lab_table, read_lab, run_lab

    given = given_options(values)
    asked = read_lab(read_text(file), given.get("goal", ""), runs, given)
    results = Runner().finish(run_lab(asked))
    write_table(lab_table(asked, results), form, output)
    if plots:
        from tilescope.views.common.attachments import file_styles
        from tilescope.views.course.lab_plots import PLOTTED, lab_plot

        try:
            plots.mkdir(parents=True, exist_ok=True)
            for measure in PLOTTED:
                svg = lab_plot(asked, results, measure).standalone(file_styles())
                (plots / f"{measure}.svg").write_text(svg, encoding="utf-8")
        except OSError as error:
            raise InputError(f"The plots cannot be written to {plots}: {error.strerror}.") from error
    all_solved = all(entry.length is not None for entries in results for entry in entries)
    raise SystemExit(ANSWERED if all_solved else LIMIT_REACHED)
