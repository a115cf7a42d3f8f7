# Each target is one Python command, which the README also gives for machines with no make.
# The first use of a target installs what it needs into .venv. To use your own environment
# instead, name it: make test VENV=~/envs/minitorch

PYTHON ?= python3
VENV ?= .venv
RUN = $(VENV)/bin/python -m

.PHONY: conformance test oracle docs tutorials lint bench gpu

conformance: $(VENV)/has-library
	$(RUN) minitorch_conformance

test: $(VENV)/has-test
	$(RUN) pytest -n auto

oracle: $(VENV)/has-oracle
	$(RUN) pytest -n auto tests/oracle

docs: $(VENV)/has-docs
	$(RUN) sphinx -W --keep-going docs docs/_build/html

tutorials: $(VENV)/has-tutorials
	$(VENV)/bin/python tutorials/start.py

lint: $(VENV)/has-lint
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(VENV)/bin/lint-imports

bench: $(VENV)/has-oracle
	$(RUN) pytest benchmarks/cpu -q --benchmark-quiet
	$(RUN) benchmarks.cpu.side_by_side lessons
	$(VENV)/bin/python benchmarks/cpu/footprint.py

gpu: $(VENV)/has-oracle $(VENV)/has-cuda
	$(VENV)/bin/python benchmarks/gpu/run.py

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-library: pyproject.toml | $(VENV)/bin/python
	$(RUN) pip install --quiet --editable .
	@touch $@

$(VENV)/has-%: pyproject.toml | $(VENV)/bin/python
	$(RUN) pip install --quiet --editable ".[$*]"
	@touch $@
