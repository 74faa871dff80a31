"""Prints the table and writes the plots of `tilescope lab`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tilescope.cli.terminal import ANSWERED, LIMIT_REACHED, Runner, write_table
from tilescope.course.lab import Lab, Results, lab_table, read_lab, run_lab
from tilescope.errors import InputError


def _write_plots(lab: Lab, results: Results, folder: Path) -> None:
    from tilescope.views.common.attachments import file_styles
    from tilescope.views.course.lab_plots import PLOTTED, lab_plot

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for measure in PLOTTED:
            svg = lab_plot(lab, results, measure).standalone(file_styles())
            (folder / f"{measure}.svg").write_text(svg, encoding="utf-8")
    except OSError as error:
        raise InputError(f"The plots cannot be written to {folder}: {error.strerror}.") from error


def print_lab(
    boards: str,
    runs: Sequence[str],
    given: Mapping[str, str],
    form: str,
    plots: Path | None,
    output: Path | None,
) -> int:
    lab = read_lab(boards, given.get("goal", ""), runs, given)
    results = Runner().finish(run_lab(lab))
    write_table(lab_table(lab, results), form, output)
    if plots:
        _write_plots(lab, results, plots)
    all_solved = all(entry.length is not None for entries in results for entry in entries)
    return ANSWERED if all_solved else LIMIT_REACHED
