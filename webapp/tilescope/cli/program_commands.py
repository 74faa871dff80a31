"""Defines the commands that run a user's program. Each imports its work late, so that help is instant."""

from collections.abc import Callable
from pathlib import Path

import click

from tilescope.answers.judges import JUDGES
from tilescope.cli.flags import FOLDER, Command, given_options, search_options
from tilescope.errors import InputError

_PASSES_ON = {"ignore_unknown_options": True, "allow_interspersed_args": False}
"""With these settings, all that follows the program's name goes to the program."""
_SECONDS = click.FloatRange(0, 86_400, min_open=True)


def _program_options(command: Command) -> Command:
    options: list[Callable[[Command], Command]] = [
        click.option("--goal", help="A board or a name. Without it, the program's own."),
        click.option("--size", help="Rows x columns, if neither the goal nor the program tells."),
        click.option("--call", default="", help="A call to make in the module, such as solve({start})."),
        click.option("--input", "template", help="Its input, with {start} and {goal} for the boards."),
        click.option("--blank", default="", help="How the program wants the blank. Without it, 0."),
        click.option("--answer-file", default="", help="A file that it writes its answer to."),
        click.option("--search", "number", type=click.IntRange(1), help="Which of its searches to judge."),
        search_options,
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _warn_of_late_flags(command: tuple[str, ...]) -> None:
    """Say so if one of our own flags follows the program's name, where it has no effect on us."""
    own = {flag for option in click.get_current_context().command.params for flag in option.opts}
    if late := [word for word in command[1:] if word.startswith("--") and word.partition("=")[0] in own]:
        click.echo(
            f"{late[0]} goes to the program. If it is for Tilescope, put it before the file.", err=True
        )


@click.command(context_settings=_PASSES_ON)
@click.option("--start", help="A board to give it, or to put in the place of the one in its source.")
@_program_options
@click.option("--timeout", type=_SECONDS, help="Seconds. 30, or no limit if you may have to type.")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON, and open no page.")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Save the page as this HTML file."
)
@click.option("--no-browser", is_flag=True, help="Serve the page, but do not open it.")
@click.argument("command", nargs=-1, required=True, metavar="PROGRAM [ARG]...")
def watch(
    command: tuple[str, ...],
    call: str,
    template: str | None,
    blank: str,
    answer_file: str,
    number: int | None,
    timeout: float | None,
    as_json: bool,
    output: Path | None,
    no_browser: bool,
    **values: str | None,
) -> None:
    """Run a Python program or a notebook as it is, and step through the search that it makes."""
    from tilescope.cli import watch
    from tilescope.programs.feeding import Program

    _warn_of_late_flags(command)
    program = Program(command, template, None, call, blank, answer_file, seconds=timeout)
    judged, index = watch.watch_and_judge(program, given_options(values), as_json, number)
    if output:
        watch.save(judged[index], output)
    elif not as_json:
        watch.serve(judged, index, open_browser=not no_browser)
    raise SystemExit(0 if judged[index].is_right else 1)


@click.command()
@click.option("--start", help="Try only this board.")
@_program_options
@click.option("--judge", type=click.Choice(list(JUDGES)), help="Feed and check it as this judge does.")
@click.option("--assignment", type=click.Path(path_type=Path), help="Run all the parts of this TOML file.")
@click.option("--timeout", type=_SECONDS, default=10, show_default=True, help="Seconds for each board.")
@click.option("--format", "form", type=click.Choice(["text", "json", "gradescope"]), default="text")
@click.argument("command", nargs=-1, required=True, metavar="(PROGRAM | -- COMMAND...)")
def test(
    command: tuple[str, ...],
    call: str,
    template: str | None,
    blank: str,
    answer_file: str,
    number: int | None,
    judge: str | None,
    assignment: Path | None,
    timeout: float,
    form: str,
    **values: str | None,
) -> None:
    """Find the smallest board on which a program goes wrong. --seed chooses the boards."""
    from tilescope.cli.test import report_assignment, report_tests
    from tilescope.programs.feeding import Program

    if judge and template:
        raise click.UsageError("Give either --judge or --input.")
    if assignment:
        raise SystemExit(report_assignment(assignment, command, values["seed"], form))
    program = Program(command, template or "", judge, call, blank, answer_file, seconds=timeout)
    raise SystemExit(report_tests(program, given_options(values), number, form))


@click.command()
@click.argument("folder", type=FOLDER)
def kit(folder: Path) -> None:
    """Write a programming assignment: a starter file, its parts, and an autograder for Gradescope."""
    from tilescope.programs.kit import write_kit

    try:
        write_kit(folder)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}.") from None
    click.echo(
        f"Give students {folder / 'homework.py'}, and upload {folder / 'autograder.zip'} to Gradescope."
    )
    click.echo(f"To change the parts, edit {folder / 'assignment.toml'} and run this command again.")


COMMANDS = [watch, test, kit]
