PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint check-install

demo: $(VENV)/.has-product
	$(BIN)/tablesight demo $(ARGS)

test: $(VENV)/.has-test
	$(BIN)/pytest --numprocesses auto $(ARGS)

# Also needs npm and shellcheck.
lint: $(VENV)/.has-test $(VENV)/.has-lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .
	npx prettier --check "server/web/static/*.js"
	shellcheck .ci/run tests/check-install

check-install: $(VENV)/.has-product
	tests/check-install $(BIN)/python

$(VENV)/.has-product: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tablesight needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.has-%: $(VENV)/.has-product
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@
