PYTHON ?= python3
BIN := .venv/bin
# pip compiles what it copies, but not an editable install, and every worker would do so again.
COMPILE := $(BIN)/python -m compileall -q proofs rewrites semantics

.PHONY: prove test lint benchmark mutation oracles

prove: .venv/installed
	$(BIN)/mlir-refine suite

test: .venv/installed-dev
	$(BIN)/pytest -n auto

oracles: .venv/installed-dev
	ORACLES=long $(BIN)/pytest -n auto tests/oracles

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# docs/performance.md explains the variables, which are all optional.
benchmark: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[benchmark]'
	$(BIN)/python -m benchmarks $(if $(ALIVE_TV),--alive-tv '$(ALIVE_TV)') \
		$(if $(INSTCOMBINE),--instcombine '$(INSTCOMBINE)') \
		$(if $(LIT_TESTS),--lit-tests '$(LIT_TESTS)') $(if $(EXPLORE),--explore '$(EXPLORE)') \
		$(if $(EVERY_F32),--every-f32 '$(EVERY_F32)')

mutation: .venv/installed-dev
	$(BIN)/python -m tests.mutation $(OPTIONS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or newer is needed: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@$(COMPILE)
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@$(COMPILE)
	@touch $@ .venv/installed
