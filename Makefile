# PyBullet has a wheel only for Python 3.11, and compiles for minutes on any other.
PYTHON ?= $(shell python3.11 -c '' 2>/dev/null && echo python3.11 || echo python3)
BIN := .venv/bin
SETUP := .venv/.installed

.PHONY: setup demo test lint bench

setup: $(SETUP)

$(SETUP): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[bullet,dev]'
	touch $@

demo: $(SETUP)
	$(BIN)/python examples/demo.py

test: $(SETUP)
	$(BIN)/pytest --quiet -n 2 --dist loadfile
	@$(BIN)/python tests/firmware/toolchain.py

lint: $(SETUP)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# ONLY="a b" runs some sections, and QUICK=1 a small sample. See docs/benchmarks.md.
bench: $(SETUP)
	$(BIN)/python -m benchmarks $(if $(QUICK),--quick) $(ONLY)
