# Every target sets up .venv by itself. All it takes is make and Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: report test lint replay verdicts bench mutants install-test push-constants

report: $(READY)  ## audit both papers and write reports/
	$(BIN)/evoproof check --out reports

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

replay: $(READY)  ## check the proofs in reports/ again, with the kernel and cvc5
	$(BIN)/evoproof replay reports

verdicts: $(READY)  ## fail if a fresh run disagrees with the verdicts in reports/
	rm -rf build/reports
	$(BIN)/evoproof check --no-cache --no-figures --out build/reports
	@for fresh in build/reports/*/verdicts.json; do \
		diff -u "$${fresh#build/}" "$$fresh" || { echo "reports/ is stale; run make report"; exit 1; }; \
	done

bench: $(READY)  ## rewrite docs/benchmarks.md; CORPUS is a table of papers, BASELINE a commit to compare with
	$(BIN)/python -m benchmarks

mutants: $(READY)  ## mutation-test the kernel; GROUPS picks some of its modules
	nice -n 19 $(BIN)/python -m tests.mutants $(GROUPS)

install-test: $(READY)  ## install with the lowest and newest dependencies; PYTHONS names further interpreters
	EVOPROOF_TEST_PYTHONS="$(abspath $(BIN))/python $(PYTHONS)" $(BIN)/pytest tests/test_install.py

push-constants: $(READY)  ## falsify every constant of the audits' proved claims, not a sample
	EVOPROOF_PUSH_ALL=1 $(BIN)/pytest -s tests/audit/test_pushed_constants.py

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "evoproof needs Python 3.11+; try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev,bench]'
	touch $@
