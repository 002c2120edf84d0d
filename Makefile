# Each target makes the virtual environment that it needs.
PYTHON ?= python3
# Many tests start a process, and without stored bytecode each would compile the libraries again.
PYTEST = PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 VLADDB_OLD_DUCKDB="$(CURDIR)/.venv/duckdb-1.4" \
	.venv/bin/pytest --numprocesses auto --dist loadfile
INSTALL = .venv/bin/uv pip install --quiet --python .venv/bin/python

.PHONY: demo test test-slow test-all lint

demo: .venv-demo/installed
	.venv-demo/bin/vladdb demo

test: .venv/installed
	$(PYTEST) -m 'not slow'

test-slow: .venv/installed
	$(PYTEST) -m slow

test-all: test test-slow

lint: .venv/installed
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/sqlfluff lint sql vladdb warehouse

.venv-demo/installed: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --editable .
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet uv
	$(INSTALL) --editable '.[dev]'
	$(INSTALL) --no-deps --target .venv/duckdb-1.4 'duckdb==1.4.*'
	touch $@
