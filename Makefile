PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Packages are compiled as they are first imported. Without that kept, each server that a test starts takes seconds.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test soak lint bench check-install check-picamera

demo: $(VENV)/.has-product
	$(BIN)/tablesight demo $(ARGS)

test: $(VENV)/.has-test
	$(BIN)/pytest --numprocesses auto --dist worksteal $(ARGS)

soak: $(VENV)/.has-test
	$(BIN)/tablesight simulate --rules five-parsecs --games 200
	$(BIN)/pytest --numprocesses auto --quiet --battles 200 tests/server/library/test_round_trip.py
	$(BIN)/pytest --capture no --quiet --kills 200 tests/server/test_killing.py

# Also needs npm and shellcheck.
lint: $(VENV)/.has-lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .
	npx prettier --check "server/web/static/**/*.js"
	shellcheck .ci/run tests/check-install tests/virtual_camera/run

# Also needs Chromium.
bench: $(VENV)/.has-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.battle
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.camera
	$(BIN)/python -m benchmarks.replays

# Needs root and debootstrap.
DEBIAN_ROOT ?= /var/tmp/tablesight-trixie
check-picamera: $(VENV)/.has-product
	tests/virtual_camera/run $(DEBIAN_ROOT) $(BIN)/pip

check-install: $(VENV)/.has-product
	tests/check-install $(BIN)/python

$(VENV)/.has-product: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tablesight needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile --editable .
	@touch $@

# The tests need only picamera2's signatures, and its dependencies would need a compiler.
$(VENV)/.has-test: $(VENV)/.has-product
	$(BIN)/pip install --quiet --no-compile --editable '.[test]'
	$(BIN)/pip install --quiet --no-deps picamera2
	@touch $@

$(VENV)/.has-lint: $(VENV)/.has-test
	$(BIN)/pip install --quiet --no-compile --editable '.[lint]'
	@touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@
