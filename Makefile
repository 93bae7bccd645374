PYTHON ?= python3
PG_CONFIG ?= pg_config
# The embedded server's major version. Unset, it is the newest.
PG ?=

BIN := .venv/bin
VERSION_OPTION := $(if $(PG),--pg=$(PG))

.PHONY: demo psql lint bench install
.PHONY: test test-browser test-parallel test-installed test-packaging test-docker

demo: .venv/has-sandbox
	@$(BIN)/python -m topes_py.server.sandbox $(VERSION_OPTION) -X -q -P pager=off -f demo/demo.sql

psql: .venv/has-sandbox
	@$(BIN)/python -m topes_py.server.sandbox $(VERSION_OPTION) -f demo/sample.sql -f -

test: .venv/has-test
	$(BIN)/pytest $(VERSION_OPTION)

test-browser: .venv/has-test .venv/has-browser
	$(BIN)/pytest $(VERSION_OPTION) tests/browser

# Version 16 is the last in which a parallel plan forbids subtransactions. Each query starts a
# worker, so the property tests, which repeat the same calls, are left out.
test-parallel: .venv/has-test
	$(BIN)/pytest --pg=16 --force-parallel -m 'not hypothesis' tests/sql

test-installed: .venv/has-test
	$(BIN)/pytest --pg-config='$(PG_CONFIG)' tests/sql

test-packaging: .venv/has-test
	$(BIN)/pytest $(VERSION_OPTION) -m packaging

test-docker: .venv/has-test .venv/has-docker
	$(BIN)/pytest --docker

lint: .venv/has-test .venv/has-lint node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --config-file extension/mypy.ini
	npm run --silent lint

bench: .venv/has-bench
	$(BIN)/python -m benchmarks.speed $(VERSION_OPTION)

install:
	$(PYTHON) -B -m topes_py.server.install --pg-config='$(PG_CONFIG)' --destdir='$(DESTDIR)'

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-sandbox: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
