PYTHON ?= python3
BIN := venv/bin
CLI := .tools/pulumi/bin/pulumi

# `make demo PULUMI=path/to/pulumi` runs on your own CLI, and installs none. So do `test` and `bench`.
export PULUMI

.PHONY: setup demo test test-versions lint corpus bench docs fuzz

setup: venv/.installed $(if $(PULUMI),,$(CLI))

venv/.installed: requirements.txt requirements-command.txt requirements-dev.txt
	$(PYTHON) -m venv venv
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

$(CLI): | venv/.installed
	$(BIN)/python -m tools.install_pulumi

demo: setup
	$(BIN)/python -m tools.demo

test: setup
	$(BIN)/pytest -n auto -q

test-versions: setup
	$(BIN)/python -m tools.versions

lint: venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m tools.rule_reference --check

corpus: venv/.installed
	$(BIN)/python -m tools.corpus $(STACKS)

bench: setup
	$(BIN)/python -m benchmarks.run $(ARGS)

docs: venv/.installed
	$(BIN)/python -m tools.rule_reference

fuzz: venv/.installed
	$(BIN)/pip install --quiet atheris
	$(BIN)/python -m tools.fuzz user-data $(ARGS)
	$(BIN)/python -m tools.fuzz export $(ARGS)
