"""The commands for course work. Each imports its work late, so that help and errors are instant."""

import click

from webapp.cli.flags import goal_option


@click.command()
@click.option("--start", required=True, help="A board.")
@goal_option
@click.option(
    "--moves", required=True, help="Moves of the blank, or a list of boards; - reads standard input."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def check(start: str, goal: str | None, moves: str, as_json: bool) -> None:
    """Say whether a solution is legal, reaches the goal and is shortest."""
    from webapp.cli.check import check_solution

    raise SystemExit(check_solution(start, goal or "", moves, as_json))


COMMANDS = [check]
