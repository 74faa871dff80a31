import sys

from tests.benchmarks import corners, eight, fifteen, growth, in_browser, load
from tests.benchmarks.measuring import yardstick

GROUPS = {
    "eight": eight,
    "fifteen": fifteen,
    "browser": in_browser,
    "corners": corners,
    "growth": growth,
    "load": load,
}

print(f"Y = {yardstick():.3f} s")
for name in sys.argv[1:] or GROUPS:
    print(f"\n## {name}\n\n| Work | Result | In Y | Aim |\n|---|---|---|---|", flush=True)
    GROUPS[name].run()
