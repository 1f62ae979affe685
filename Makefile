PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Packages are compiled as they are first imported. Without that kept, each server that a test starts takes seconds.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-pi-versions soak endurance lint bench icons pictures check-install check-installer check-machine check-picamera

demo: $(VENV)/.has-product
	$(BIN)/tablesight demo $(ARGS)

test: $(VENV)/.has-test
	$(BIN)/pytest --numprocesses auto --dist worksteal -m "not slow" --examples 10 $(ARGS)

test-slow: $(VENV)/.has-test node_modules
	$(BIN)/pytest --numprocesses auto --dist worksteal -m "slow or fuzz or hypothesis" $(ARGS)

test-pi-versions: $(VENV)/pi/.has-test
	$(VENV)/pi/bin/pytest --numprocesses auto --dist worksteal tests/vision tests/calibration $(ARGS)

soak: $(VENV)/.has-test node_modules
	$(BIN)/tablesight simulate --rules five-parsecs --games 200
	$(BIN)/tablesight simulate --rules tactics --games 100
	$(BIN)/tablesight simulate --rules fubar --games 100
	$(BIN)/tablesight campaign simulate --rules five-parsecs --turns 30 --campaigns 5
	$(BIN)/tablesight campaign simulate --rules five-parsecs --turns 30 --campaigns 200 --battles entered
	$(BIN)/tablesight campaign simulate --rules tactics --turns 20 --campaigns 10
	$(BIN)/python -m benchmarks.house_ai
	$(BIN)/pytest --numprocesses auto --dist worksteal --quiet --battles 40 tests/engine/test_random_play.py
	$(BIN)/pytest --numprocesses auto --quiet --battles 200 tests/server/library/test_round_trip.py
	$(BIN)/pytest --numprocesses auto --quiet --mats 200 tests/vision/test_busy_mats.py
	$(BIN)/pytest --numprocesses auto --dist worksteal --quiet -m slow
	$(BIN)/pytest --numprocesses auto --dist worksteal --quiet --examples 500 tests/server/fuzz
	$(BIN)/pytest --capture no --quiet --kills 200 tests/server/test_killing.py

endurance: $(VENV)/.has-product
	$(BIN)/python -m benchmarks.endurance

# Also needs npm, shellcheck and systemd.
lint: $(VENV)/.has-lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .
	npx stylelint "server/web/static/**/*.css"
	node --test tests/baseline/linters.test.js
	mkdir -p build
	$(BIN)/python -m server.web.schema | npx json2ts --unknownAny=false > build/views.d.ts
	npx tsc --project jsconfig.json
	npx prettier --check "server/web/static/**/*.js"
	shellcheck --external-sources $$(grep -rlE '^#(!/usr/bin/env bash| shellcheck shell)' .ci deploy tests)
	tests/appliance/verify-units

# Also needs Chromium.
bench: $(VENV)/.has-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.battle
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.squads
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.scaling $(TABLES)
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.camera
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.frames
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.refusals
	$(BIN)/python -m benchmarks.replays
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.thinking_ahead
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.directions
	$(BIN)/python -m benchmarks.tablets $(TABLE)
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.moves
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.advice
	$(BIN)/python -m benchmarks.saving
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.uploads

icons: $(VENV)/.has-test
	$(BIN)/python -m docs.icons

# Also needs Chromium.
pictures: $(VENV)/.has-test
	$(BIN)/python -m docs.diagrams
	$(BIN)/python -m docs.pictures $(ARGS)

# These three need root and debootstrap, and the machine qemu-system-arm. The Debian roots are kept for the next run.
ROOTS ?= /var/tmp/tablesight-roots
check-installer:
	tests/appliance/check-installer $(ROOTS) bookworm
	tests/appliance/check-installer $(ROOTS) trixie

check-machine:
	tests/appliance/check-machine $(ROOTS) bookworm

check-picamera: $(VENV)/.has-product
	tests/virtual_camera/run $(ROOTS)/libcamera $(BIN)/pip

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

# Bookworm's numpy, and the OpenCV that the installer picks.
$(VENV)/pi/.has-test: pyproject.toml deploy/constraints.txt
	$(PYTHON) -m venv $(VENV)/pi
	$(VENV)/pi/bin/pip install --quiet --no-compile --constraint deploy/constraints.txt numpy==1.24.2 --editable '.[test]'
	$(VENV)/pi/bin/pip install --quiet --no-deps picamera2
	@touch $@

$(VENV)/.has-lint: $(VENV)/.has-test
	$(BIN)/pip install --quiet --no-compile --editable '.[lint]'
	@touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@
