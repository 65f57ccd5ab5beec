# Each target sets up what it needs in .venv, given only Python and make.

PYTHON ?= python3
BIN := .venv/bin
GAME ?= keezen
MINUTES ?= 5

.PHONY: play table checks pytest test test-all bench strength fuzz pyodide docs

play: .venv/.play
	@$(BIN)/hoyle play $(GAME)

table: .venv/.table
	@$(BIN)/hoyle serve

checks: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

test: .venv/.dev
	$(MAKE) --no-print-directory -j2 pytest checks

# The tests start hundreds of processes, which are slow to start without bytecode.
pytest: .venv/.dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --dist worksteal $(CASES)

test-all: export CASES = --all-cases
test-all: test

bench: .venv/.dev
	$(BIN)/python benchmarks/library.py
	$(BIN)/python benchmarks/wasm.py
	$(BIN)/python benchmarks/learning.py
	$(BIN)/python benchmarks/lab.py
	$(BIN)/python benchmarks/table.py
	$(BIN)/python benchmarks/scale.py

strength: .venv/.dev
	$(BIN)/python benchmarks/strength.py
	$(BIN)/python benchmarks/suggest.py

fuzz: .venv/.dev
	for target in rules moves saves protocol; do \
		$(BIN)/python fuzz/$$target.py --minutes $(MINUTES) || exit; \
	done

pyodide: .venv/.dev
	rm -f .venv/pyodide/*.whl
	npm install --silent --prefix .venv/pyodide pyodide
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir .venv/pyodide . lark attrs
	node tests/install/pyodide.mjs .venv/pyodide

docs: .venv/.dev
	$(BIN)/mkdocs serve

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.play: EXTRAS = fast
.venv/.table: EXTRAS = fast,table
.venv/.dev: EXTRAS = dev
.venv/.play .venv/.table .venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check --editable '.[$(EXTRAS)]'
	@touch $@
