PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint requirements.txt

.PHONY: run test test-slow test-slurm lint bench

run: .venv/.installed
	$(BIN)/occamtree run --cores $(CORES) $(if $(STUDY),--study $(STUDY))

test: .venv/.installed-test
	$(BIN)/pytest --numprocesses auto

test-slow: .venv/.installed-test
	$(BIN)/pytest --numprocesses auto -m slow

test-slurm: .venv/.installed-test .venv/.installed-slurm
	$(BIN)/pytest -m slurm

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.installed-bench
	@$(BIN)/python benchmarks/run.py $(SECTION)

.venv/.installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/.installed-%: .venv/.installed
	$(PIP) --editable ".[$*]"
	touch $@
