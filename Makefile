PYTHON ?= python3
PORT ?= 8700
DATA ?= .data

BIN := .venv/bin
UI := ui_resources
INSTALL := $(BIN)/uv pip install --quiet --system-certs --python $(BIN)/python

export PATH := $(CURDIR)/$(BIN):$(PATH)
export ORT_DISABLE_TELEMETRY := 1

.PHONY: run test lint pages browser lock

run: .venv/product pages ## Set everything up, then serve with demo households
	$(BIN)/hearthside serve --demo --port $(PORT) --data $(DATA)

test: lint pages browser ## Set everything up, then run every check
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: .venv/tools $(UI)/node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm --prefix $(UI) run --silent check

pages: $(UI)/node_modules/.package-lock.json
	npm --prefix $(UI) run --silent build

# The tests use a Chromium on PATH, and otherwise Playwright's own.
browser: .venv/tools
	@command -v chromium >/dev/null || $(BIN)/playwright install chromium

lock: $(BIN)/uv ## Pin requirements.txt after a change to pyproject.toml
	$(BIN)/uv pip compile --quiet --system-certs --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --extra lambda --extra ocr --group dev pyproject.toml -o requirements.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Hearthside needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt uv

.venv/product: pyproject.toml requirements.txt | $(BIN)/uv
	$(INSTALL) --constraint requirements.txt --editable '.[ocr]'
	@touch $@

.venv/tools: .venv/product
	$(INSTALL) --requirement requirements.txt
	@touch $@

$(UI)/node_modules/.package-lock.json: $(UI)/package-lock.json
	npm --prefix $(UI) ci --no-audit --no-fund
