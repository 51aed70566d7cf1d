PYTHON ?= python3
BIN := .venv/bin

# Without cached bytecode, each process that a test starts compiles everything it imports.
unexport PYTHONDONTWRITEBYTECODE

PINS := constraints.txt
INSTALL := PIP_CONSTRAINT=$(PINS) PIP_BUILD_CONSTRAINT=$(PINS) \
	$(BIN)/python -m pip install --quiet --no-compile

.PHONY: demo clawmark test lint constraints

demo: .venv/demo-ready
	@$(BIN)/dayjob demo

# Gives the agent's shell the software that ClawMark's agents have.
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
clawmark: | $(BIN)/python
	$(SUDO) apt-get update
	$(SUDO) apt-get install --yes --no-install-recommends bubblewrap curl ffmpeg git jq poppler-utils sqlite3
	$(INSTALL) --editable '.[clawmark]'
	$(BIN)/python -c 'from dayjob.sandbox.software import download_speech_model as d; d()'

test: .venv/test-ready
	$(BIN)/python -m pytest -q -n auto --dist worksteal

lint: .venv/test-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins the newest versions that pyproject.toml allows. With UPGRADE= the pins that fit stay.
UPGRADE ?= --upgrade
constraints: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-annotate --custom-compile-command 'make constraints' $(UPGRADE) --output-file $(PINS)

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint $(PINS) uv

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/demo-ready: pyproject.toml $(PINS) | $(BIN)/python
	$(INSTALL) --editable '.[clients,media]'
	@touch $@

.venv/test-ready: pyproject.toml $(PINS) | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/demo-ready
