PYTHON ?= python3
VENV ?= .venv
CORPUS ?= data/sample
CORPORA ?= ../shared/corpora
LOWEST = build/lowest
BIN = $(VENV)/bin
PACKAGES = acquisition classifier cli corpus data lexicon migrations workflows

# Two test processes fill the cores, and idle BLAS threads would only spin.
test test-lowest: export OPENBLAS_NUM_THREADS = 1
# Without cached bytecode, every process that a test starts would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo dev test test-lowest lint bench

demo: $(VENV)/.installed
	rm -f build/demo.db build/demo.db-*
	mkdir -p build
	$(BIN)/cuebook --db build/demo.db run "$(CORPUS)"
	@[ "$(CORPUS)" != data/sample ] || \
		echo "The sample is model-written, so these scores are no results. Try CORPUS=path."

dev: $(VENV)/.installed-dev build/typing/cuebook

test: lint
	$(BIN)/pytest -n 2

# The tests, with the oldest release of each dependency that pyproject.toml allows.
test-lowest: $(LOWEST)/.installed
	$(LOWEST)/bin/pytest -n 2 $(TESTS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd build/typing && MYPYPATH=. $(abspath $(BIN))/mypy --config-file ../../pyproject.toml

bench: $(VENV)/.installed-bench
	$(BIN)/python benchmarks/run.py "$(CORPORA)" $(BENCH)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

# Most of what the extras bring is never imported, so it is compiled only when it is.
$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile -e ".[$*]"
	touch $@

$(LOWEST)/.installed: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install --quiet uv
	$(LOWEST)/bin/uv pip compile --quiet pyproject.toml --python $(LOWEST) --resolution lowest-direct \
		--extra dask --extra parquet --extra postgres --no-deps --output-file $(LOWEST)/pins.txt
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --requirements $(LOWEST)/pins.txt \
		--editable ".[dask,parquet,postgres]" hypothesis pytest pytest-xdist "setuptools>=77"
	touch $@

# Editors and mypy cannot follow the mapping of folders to packages, so they get a tree of links.
build/typing/cuebook: Makefile
	rm -rf $@
	mkdir -p $@
	for package in $(PACKAGES); do ln -s ../../../$$package $@/$$package; done
