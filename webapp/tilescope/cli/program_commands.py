"""The commands that run a user's program. Each imports its work late."""

from pathlib import Path

import click

from tilescope.answers.judges import JUDGES
from tilescope.cli.flags import given_options, search_options

_PASSES_ON = {"ignore_unknown_options": True, "allow_interspersed_args": False}
_goal_option = click.option("--goal", help="A board or a name. Without it, the program's own.")
_SECONDS = click.FloatRange(0, 86_400, min_open=True)


@click.command(context_settings=_PASSES_ON)
@click.option("--start", help="A board to put in the place of the one in the program's source.")
@_goal_option
@search_options
@click.option("--search", "number", type=click.IntRange(1), default=1, help="Which of its searches to judge.")
@click.option("--timeout", type=_SECONDS, help="Seconds. 30, or no limit if you may have to type.")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON, and open no page.")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Save the page as this HTML file."
)
@click.option("--no-browser", is_flag=True, help="Serve the page, but do not open it.")
@click.argument("command", nargs=-1, required=True, metavar="PROGRAM.py [ARG]...")
def watch(
    command: tuple[str, ...],
    number: int,
    timeout: float | None,
    as_json: bool,
    output: Path | None,
    no_browser: bool,
    **values: str | None,
) -> None:
    """Run a Python program as it is, and step through the search that it makes."""
    from tilescope.cli import watch

    given = given_options(values)
    judged = watch.watch_and_judge(command, given, timeout, as_json, number)
    if output:
        watch.save(judged[number - 1], output)
    elif not as_json:
        watch.serve(judged, number, open_browser=not no_browser)
    raise SystemExit(0 if judged[number - 1].is_right else 1)


@click.command()
@_goal_option
@click.option("--size", help="Rows x columns, if neither the goal nor the program tells.")
@search_options
@click.option("--judge", type=click.Choice(list(JUDGES)), help="Feed and check it as this judge does.")
@click.option("--input", "template", default="", help="Its input, with {start} and {goal} for the boards.")
@click.option("--timeout", type=_SECONDS, default=10, show_default=True, help="Seconds for each board.")
@click.option("--format", "form", type=click.Choice(["text", "json", "gradescope"]), default="text")
@click.argument("command", nargs=-1, required=True, metavar="(PROGRAM.py | -- COMMAND...)")
def test(
    command: tuple[str, ...],
    judge: str | None,
    template: str,
    timeout: float,
    form: str,
    **values: str | None,
) -> None:
    """Find the smallest board on which a program goes wrong. --seed chooses the boards."""
    from tilescope.cli.test import report_tests
    from tilescope.programs.feeding import Program

    if judge and template:
        raise click.UsageError("Give either --judge or --input.")
    raise SystemExit(
        report_tests(Program(command, template, judge, None, timeout), given_options(values), form)
    )


COMMANDS = [watch, test]
