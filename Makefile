# Each target installs what it lacks. ARGS goes to the target's main command: make run ARGS="--port 9000"

BIN := .venv/bin
UV := sh scripts/uv.sh
NPM := $(BIN)/python scripts/npm.py

# Without its bytecode cache, every Python process spends seconds compiling the same packages again.
unexport PYTHONDONTWRITEBYTECODE

# A file's tests stay together, since they share a database. Each worker has a Postgres of its own.
IN_PARALLEL := --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# Files that stand for a finished step. Make repeats a step only when its inputs are newer.
PYTHON_PACKAGES := .venv/.installed
NODE_PACKAGES := frontend/node_modules/.package-lock.json
CONSOLE := backend/countersign/console/index.html
CONSOLE_SOURCES := $(wildcard frontend/*.html frontend/*.json frontend/*.ts) \
	$(shell find frontend/src frontend/public 2>/dev/null)

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.PHONY: help install run test e2e lint ci evals bench chaos preflight train api-types lock wheel

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

install: $(PYTHON_PACKAGES) $(CONSOLE) ## Install the packages and build the console

run: install ## Start Countersign on the demo company
	@$(BIN)/countersign serve $(ARGS)

test: install ## Run the backend's and the console's tests; with ARGS, only pytest
ifdef ARGS
	$(BIN)/pytest $(ARGS)
else
	$(BIN)/pytest backend/tests/domain \
		--cov=backend/countersign/domain --cov-branch --cov-fail-under=100 --cov-report=term-missing:skip-covered
	$(BIN)/pytest $(IN_PARALLEL) --ignore=backend/tests/domain
	$(NPM) test </dev/null
endif

e2e: install ## Test against a real Redis and Dovecot, and drive the console in Chromium; with ARGS, only the console
ifndef ARGS
	@redis=$$(sh scripts/find-redis.sh) && dovecot=$$(sh scripts/find-dovecot.sh) && \
		REDIS_SERVER="$$redis" DOVECOT="$$dovecot" $(BIN)/pytest $(IN_PARALLEL) -m e2e
endif
	@chromium=$$(sh scripts/find-chromium.sh) && CHROMIUM="$$chromium" $(NPM) run e2e -- $(ARGS)

lint: $(PYTHON_PACKAGES) $(NODE_PACKAGES) ## Check style, types and the order of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run lint
	$(NPM) run typecheck

ci: ## Run everything that CI runs
	bash .ci/run

evals: $(PYTHON_PACKAGES) ## Score the agent on the eval cases
	$(BIN)/countersign evals $(ARGS)

bench: $(PYTHON_PACKAGES) ## Measure speed and memory
	PYTHONPATH=backend $(BIN)/python -m benchmarks $(ARGS)

chaos: $(PYTHON_PACKAGES) ## Break real processes, then count what was lost or done twice
	@redis=$$(sh scripts/find-redis.sh) && dovecot=$$(sh scripts/find-dovecot.sh) && \
		REDIS_SERVER="$$redis" DOVECOT="$$dovecot" PYTHONPATH=backend $(BIN)/python -m chaos $(ARGS)

preflight: $(PYTHON_PACKAGES) ## Run the preflight checks
	$(BIN)/countersign preflight $(ARGS)

train: $(PYTHON_PACKAGES) ## Train the built-in engine's models; it installs PyTorch
	$(UV) pip install --python $(BIN)/python --constraints requirements.lock --group train
	PYTHONPATH=backend $(BIN)/python -m training $(ARGS)

api-types: $(PYTHON_PACKAGES) $(NODE_PACKAGES) ## Generate the console's types from the API
	$(BIN)/countersign openapi > .venv/openapi.json
	mv .venv/openapi.json frontend/openapi.json
	$(NPM) run api-types

lock: ## Pin the Python packages again; ARGS=--upgrade takes the newest
	$(UV) pip compile pyproject.toml --group dev --universal --python-version 3.11 \
		--custom-compile-command "make lock" --quiet --output-file requirements.lock $(ARGS)

wheel: $(PYTHON_PACKAGES) ## Build the sdist and the wheel into dist/
	$(UV) build $(ARGS)

$(BIN)/python:
	@sh scripts/make-venv.sh

$(PYTHON_PACKAGES): pyproject.toml requirements.lock | $(BIN)/python
	$(UV) pip install --python $(BIN)/python --requirements requirements.lock --editable .
	@touch $@

$(NODE_PACKAGES): frontend/package.json frontend/package-lock.json | $(PYTHON_PACKAGES)
	$(NPM) ci --include=dev --no-audit --no-fund

$(CONSOLE): $(NODE_PACKAGES) $(CONSOLE_SOURCES)
	$(NPM) run build
	@touch $@
