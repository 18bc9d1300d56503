# PyBullet has a wheel only for Python 3.11, and compiles for minutes on any other.
PYTHON ?= $(shell python3.11 -c '' 2>/dev/null && echo python3.11 || echo python3)
BIN := .venv/bin
SETUP := .venv/.installed
BENCHMARKS := speed stops pusher pusher_best cartpole stumpy arduino create2 worlds delay guard \
	calibration reports view gym sweep stores gridworld menace devilstick helicopter backgammon

.PHONY: setup demo test lint benchmark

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

# Takes hours. Each script also runs by itself.
benchmark: $(SETUP)
	for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py || exit; done
