PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
PIP_INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
NPM := npm --prefix frontend
FRONTEND_SOURCES := $(shell find frontend/src frontend/public -type f) frontend/index.html

.PHONY: install tools demo test lint format generated constraints

install:
	@$(MAKE) --silent --jobs=2 .venv/installed frontend/dist/index.html

# What working on the code needs as well.
tools:
	@$(MAKE) --silent --jobs=2 .venv/tools frontend/dist/index.html

demo: install
	$(BIN)/genotell serve --demo $(if $(PORT),--port $(PORT))

# Tests start hundreds of processes, which may not be allowed to write bytecode themselves.
test: lint
	$(BIN)/python -m compileall -q backend worker
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run check

format: tools
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(NPM) run format

# The files that are made from the analyses' declarations. A test fails if they are out of date.
generated: .venv/installed frontend/node_modules/installed
	$(BIN)/python -m scripts.generate

# Pins the newest versions that pyproject.toml allows.
constraints: .venv/tools
	$(BIN)/pip install --upgrade --upgrade-strategy eager --editable '.[dev]'
	$(BIN)/pip freeze --exclude-editable > constraints.txt

.venv/pyvenv.cfg: .python-version
	@command -v $(PYTHON) >/dev/null || { echo "Genotell needs $(PYTHON)."; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml constraints.txt
	@echo "Installing Python packages into .venv. The first time takes a few minutes."
	$(PIP_INSTALL) --editable .
	touch $@

.venv/tools: .venv/installed
	@echo "Installing the test tools."
	$(PIP_INSTALL) --editable '.[dev]'
	touch $@

# No package needs its install script, and one would report the install to a third party.
frontend/node_modules/installed: frontend/package-lock.json
	@command -v npm >/dev/null || { echo "Genotell needs Node.js 26 or later."; exit 1; }
	@echo "Installing the pages' packages."
	$(NPM) ci --no-audit --no-fund --ignore-scripts
	touch $@

frontend/dist/index.html: frontend/node_modules/installed $(FRONTEND_SOURCES)
	@echo "Building the pages."
	$(NPM) run --silent build -- --logLevel warn
