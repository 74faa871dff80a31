"""The source stays easy to find one's way in."""

import ast
from collections import Counter
from importlib import import_module

import tilescope
from tests.support import ROOT

SOURCES = list((ROOT / "webapp").rglob("*.py"))


def test_no_two_classes_share_a_name():
    nodes = (node for path in SOURCES for node in ast.parse(path.read_text("utf-8")).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, uses in names.items() if uses > 1] == []


def test_the_manual_shows_every_room():
    rooms = {path.parent.name for path in (ROOT / "webapp/tilescope").glob("*/__init__.py")}
    manual = (ROOT / "docs/architecture.md").read_text("utf-8")
    assert rooms and [room for room in rooms if f"    {room}/" not in manual] == []


def test_every_name_of_the_library_is_what_its_types_say():
    statements = ast.walk(ast.parse((ROOT / "webapp/tilescope/__init__.py").read_text("utf-8")))
    imports = [one for one in statements if isinstance(one, ast.ImportFrom) and "tilescope" in one.module]
    typed = {
        name.name: getattr(import_module(one.module), name.name) for one in imports for name in one.names
    }
    assert typed == {name: getattr(tilescope, name) for name in tilescope.__all__}


def test_browser_tests_set_their_routes_through_the_intercept_fixture():
    """A route that is set directly can miss a request on a busy machine."""
    tests = list((ROOT / "tests/browser").glob("test_*.py"))
    assert tests and [path.name for path in tests if ".route(" in path.read_text("utf-8")] == []
