"""Makes the manual's pictures from the running app."""

import io
import re
import subprocess
import sys
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from tests.benchmarks.in_browser import chromium_page
from tests.benchmarks.picture import WATCH, settle
from tests.programs.homework import HEAP, NOTE, written
from tests.support import EASY, HARDEST, POJ, ROOT

DOCS = ROOT / "docs"
SCREENS = {
    "stepping": f"/search?start={EASY}&goal=spiral&step=4&code=1&line=6",
    "space": f"/compare?start={HARDEST}&run=bfs&run=astar&view=space&step=181439",
    "mistake": f"/check?start={EASY}&goal=spiral&expansions=283164705%0A283104765%0A283014765",
}


@contextmanager
def watched_homework():
    """The address of a program whose h counts the blank."""
    with TemporaryDirectory() as folder, chdir(folder):
        source = re.sub(r"\n *note\(.*", "", HEAP).replace("f, g, state", "_, g, state")
        command = [sys.executable, "-m", "tilescope", "watch", "--no-browser", "--algorithm=astar"]
        file = written(source, " if t != 0", "", "1, 5, 2, 4, 0, 8, 7, 6, 3", "1, 6, 2, 4, 8, 0, 7, 3, 5")
        Path(file).write_text(Path(file).read_text().removeprefix(NOTE).lstrip())
        with subprocess.Popen(
            [*command, file], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
        ) as server:
            yield next(line.split()[-1] for line in server.stdout if "?start=" in line) + "&tab=code"
            server.kill()


def photograph_screens():
    with chromium_page() as page, watched_homework() as watched:
        page.add_init_script(WATCH)
        page.set_viewport_size({"width": 1200, "height": 700})
        for name, address in (SCREENS | {"watch": watched}).items():
            page.goto(address)
            if page.locator("canvas").count():
                settle(page)
            shot = page.screenshot()
            colours = Image.open(io.BytesIO(shot)).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)
            colours.save(DOCS / f"{name}.png", optimize=True)


def film_the_race(frames=44, last_step=31_873):
    """Its steps grow by a constant factor, as they do when the race plays."""
    steps = sorted({round(6 * (last_step / 6 + 1) ** (frame / frames)) - 6 for frame in range(1, frames + 1)})
    with chromium_page() as page:
        page.add_init_script(WATCH)
        page.set_viewport_size({"width": 1020, "height": 600})
        page.goto(f"/compare?start={POJ}&present=1")
        shots = []
        for step in steps:
            page.evaluate("step => document.body.player.seek(() => step)", step)
            page.wait_for_selector(f"#state data[value='{step}']", state="attached")
            settle(page)
            shots.append(Image.open(io.BytesIO(page.locator(".picture-box").screenshot())).convert("RGB"))
    samples = Image.fromarray(np.vstack([shots[1], shots[len(shots) // 2], shots[-1]]))
    palette = samples.quantize(80, Image.Quantize.FASTOCTREE)
    # The last picture comes first too, for readers that show no motion.
    first, *rest = (shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot in [shots[-1], *shots])
    times = [1200, *[500] * 5, *[200] * (len(rest) - 6), 2500]
    first.save(DOCS / "race.gif", save_all=True, append_images=rest, duration=times, loop=0)


def photograph_the_race():
    """The home page shows it, so that a newcomer sees a search before typing."""
    for scheme in ("light", "dark"):
        with chromium_page() as page:
            page.add_init_script(WATCH)
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": 1200, "height": 430})
            page.goto(f"/compare?start={POJ}&present=1&step=40000")
            settle(page)
            shot = Image.open(io.BytesIO(page.locator(".race .runs").screenshot())).convert("RGB")
            shot.quantize(128, Image.Quantize.FASTOCTREE).save(
                ROOT / "static" / f"race-{scheme}.png", optimize=True
            )


if __name__ == "__main__":
    photograph_the_race()
    photograph_screens()
    film_the_race()
