PYTHON ?= python3
BIN := .venv/bin
SOURCES := $(shell find workbench -name '*.py' -o -name '*.pxd')
READY := .venv/built

.PHONY: demo setup test lint clean

demo: $(READY)
	$(BIN)/wb select sample:credit-g -c j48

setup: $(READY)

test: $(READY)
	$(BIN)/pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

clean:
	rm -rf .venv .venv-* build dist results *.egg-info
	find workbench -name '*.so' -delete

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ $(READY)

$(READY): .venv/installed setup.py $(SOURCES)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@
