"""The runtime for browsers is taken only if it is the pinned one."""

from hashlib import sha256

import pytest

from tilescope.errors import InputError
from tilescope.runtime import fetching


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Gives a folder with stand-ins for the two downloads, beside an empty cache."""
    monkeypatch.setenv("TILESCOPE_CACHE", str(tmp_path / "cache"))
    for name in ("PYODIDE", "NUMPY"):
        download = getattr(fetching, name)._replace(checksum=sha256(name.encode()).hexdigest())
        monkeypatch.setattr(fetching, name, download)
        (tmp_path / download.name).write_text(name)
    return tmp_path


def test_a_folder_fills_the_cache_once(source, monkeypatch, client):
    assert "tilescope site" in client.get("/watch").text
    assert client.get("/runtime/pyodide.mjs.gzip").status_code == 404
    fetching.fetch(source)
    monkeypatch.setenv("PATH", "")
    fetching.fetch()
    assert 'id="source"' in client.get("/watch").text


def test_a_file_with_another_hash_is_refused_and_a_damaged_cache_heals(source):
    fetching.fetch(source)
    fetching.NUMPY.path.write_text("half")
    fetching.fetch(source)
    assert fetching.NUMPY.path.read_text() == "NUMPY"
    fetching.PYODIDE.path.unlink()
    (source / fetching.PYODIDE.name).write_text("another")
    with pytest.raises(InputError, match="hash"):
        fetching.fetch(source)
    assert not fetching.is_fetched()


def test_without_npm_it_says_what_to_install(source, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"install npm.*--runtime"):
        fetching.fetch()
