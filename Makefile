PYTHON ?= python3
BIN := .venv/bin
# Three workers keep two cores busy, as a browser test spends much of its time waiting.
PYTEST := $(BIN)/pytest --numprocesses 3 --dist worksteal

.PHONY: run site test test-slow test-tables test-all lint fuzz bench picture lock browser

run: .venv/installed
	$(BIN)/tilescope

site: .venv/installed
	$(BIN)/tilescope site --output public

test: browser
	$(PYTEST)

test-slow: browser
	$(PYTEST) -m "slow and not exhaustive and not large_tables"
	$(PYTEST) --site -m on_site

test-tables: .venv/installed
	$(BIN)/pytest -m "large_tables and not exhaustive"

test-all: browser
	$(PYTEST) -m ""

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

fuzz: .venv/installed
	$(BIN)/pytest tests/views/test_fuzz.py tests/reading --hypothesis-profile long

bench: browser
	$(BIN)/python -m tests.benchmarks $(ONLY)

picture: browser
	$(BIN)/python -m tests.illustrations

# Pins whatever a fresh install resolves to. Intel Macs need an older numba, so they are left free there.
lock:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --editable ".[class,dev]"
	$(BIN)/pip freeze --exclude-editable | sed -E \
		's/^(numba|llvmlite|numpy)==.*/&; sys_platform != "darwin" or platform_machine != "x86_64"/' > requirements.lock

# The Chromium on PATH, else Playwright's own, else Debian's.
browser: .venv/installed
	@command -v chromium > /dev/null || $(BIN)/playwright install --only-shell chromium || { \
		as_root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$as_root apt-get update && $$as_root apt-get install --yes --no-install-recommends \
			chromium chromium-headless-shell; }

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[class,dev]"
	touch $@
