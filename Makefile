PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint requirements.txt

.PHONY: run test test-slow test-floors test-slurm lint bench findings

run: .venv/.installed
	$(BIN)/occamtree run --cores $(CORES) $(if $(STUDY),--study $(STUDY))

test: .venv/.installed-test
	$(BIN)/pytest --numprocesses auto

test-slow: .venv/.installed-test
	$(BIN)/pytest --numprocesses auto -m slow

test-floors: .venv-floors/.installed
	.venv-floors/bin/pytest --numprocesses auto

test-slurm: .venv/.installed-test .venv/.installed-slurm
	$(BIN)/pytest -m slurm

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.installed-bench
	@$(BIN)/python benchmarks/run.py $(SECTION)

findings: .venv/.installed
	$(BIN)/python docs/results/findings.py --run

.venv/.installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	@$(PIP) --editable ".[pipeline]" 2>.venv/pipeline.log || { echo "Snakemake did not install: on this Python it needs a C compiler. Install one, or use PYTHON=python3.13. See .venv/pipeline.log."; exit 1; }
	touch $@

# Each dependency at the lowest version that pyproject.toml allows.
.venv-floors/.installed: pyproject.toml
	$(PYTHON) -m venv --clear .venv-floors
	sed -nE '/^dependencies/,/^]/s/^ *"([a-z0-9-]+)[][a-z]*>=([0-9.]+).*/\1==\2.*/p' $< > .venv-floors/floors.txt
	.venv-floors/bin/python -m pip install --quiet --constraint .venv-floors/floors.txt --editable ".[test]"
	touch $@

.venv/.installed-%: .venv/.installed
	$(PIP) --editable ".[$*]"
	touch $@
