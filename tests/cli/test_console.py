"""The command line on consoles that lack its typographic signs."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.parametrize("encoding", ["cp932", "ascii"])
@pytest.mark.parametrize("command", ["solve", "trace"])
def test_help_is_printed_in_any_encoding(command, encoding):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    said = subprocess.check_output(
        [sys.executable, "-m", "tilescope", command, "--help"], cwd=ROOT, env=environment
    )
    assert b"--weight" in said and b"\\x" not in said and b"\\u" not in said
