import sys
from importlib import import_module

from tests.benchmarks.measuring import yardstick

GROUPS = [
    "eight",
    "plain",
    "fifteen",
    "solving",
    "checking",
    "programs",
    "lessons",
    "reading",
    "in_browser",
    "site",
    "picture",
    "corners",
    "growth",
    "load",
    "bursts",
    "soak",
]

print(f"Y = {yardstick():.3f} s")
for name in sys.argv[1:] or GROUPS:
    print(f"\n## {name}\n\n| Work | Result | In Y | Aim |\n|---|---|---|---|", flush=True)
    import_module(f"tests.benchmarks.{name}").run()
