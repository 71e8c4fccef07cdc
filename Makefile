PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/made
	$(BIN)/covey demo

test: .venv/made-test
	$(BIN)/pytest

lint: .venv/made-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/made
	$(BIN)/python -m benchmarks.speed $(DATA)

# Checked first, or a .venv of the wrong Python would stay and fail every later run too.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "covey needs Python 3.11 or later. Name one: make $(MAKECMDGOALS) PYTHON=python3.13" >&2; \
		exit 1; }
	$(PYTHON) -m venv .venv

.venv/made: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

# The same with an extra.
.venv/made-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[$*]"
	touch $@
