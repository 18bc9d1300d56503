# PyBullet has a wheel only for Python 3.11, and compiles for minutes on any other.
PYTHON ?= $(shell python3.11 -c '' 2>/dev/null && echo python3.11 || echo python3)
BIN := .venv/bin
INSTALL := install --quiet --disable-pip-version-check
SETUP := .venv/.with-dev
# The environment of the benchmarks' peers, which only the section `rates` runs.
export PEERS ?= $(CURDIR)/.venv/peers
NEEDED_PEERS := $(if $(filter peers rates,$(or $(ONLY),peers)),$(PEERS)/.installed)

.PHONY: setup demo test lint installs bench

setup: $(SETUP)

# Trundle with PyBullet and one more extra, so that each goal installs only what it needs.
.venv/.with-%: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip $(INSTALL) -c constraints.txt -e '.[bullet,$*]'
	touch $@

demo: .venv/.with-bullet
	$(BIN)/python examples/demo.py

test: $(SETUP)
	$(BIN)/pytest --quiet -n 2 --dist loadfile
	@$(BIN)/python tests/firmware/toolchain.py

lint: $(SETUP)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Clean installs from a wheel and a git URL. NEWEST is the path of the newest Python.
installs: $(SETUP)
	$(BIN)/python tests/installs/check.py $(if $(NEWEST),--newest $(NEWEST))

# About an hour on two cores. ONLY="a b" runs some sections, and QUICK=1 a small sample.
bench: $(if $(QUICK),.venv/.with-gymnasium,$(SETUP) $(NEEDED_PEERS))
	$(BIN)/python -m benchmarks $(if $(QUICK),--quick) $(ONLY)

$(PEERS)/.installed: $(wildcard benchmarks/peers/requirements*.txt)
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip $(INSTALL) -r benchmarks/peers/requirements.txt
	$(PEERS)/bin/pip $(INSTALL) --no-deps -r benchmarks/peers/requirements-no-deps.txt
	touch $@
