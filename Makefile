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

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/made: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

# The same with an extra.
.venv/made-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[$*]"
	touch $@
