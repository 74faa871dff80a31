"""Defines `tilescope learn` and `tilescope site`, which write static sites."""

from pathlib import Path

import click

from tilescope.cli.flags import FOLDER


@click.command()
@click.option("--output", required=True, type=FOLDER, help="A folder.")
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
@click.option("--output", type=FOLDER, help="A folder. Without it, the runtime is only fetched, for /watch.")
@click.option("--runtime", type=FOLDER, help="A folder with Pyodide's and NumPy's files, in place of npm.")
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
