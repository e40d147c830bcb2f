# Needs Python 3.11 or later, and make.
#
# On Linux, PyPI's torch brings several gigabytes of CUDA libraries. To take the CPU build instead:
#   make try TORCH_INDEX=https://download.pytorch.org/whl/cpu

PYTHON ?= python3
TORCH_INDEX ?=
GGUF ?=
QUANDARY ?= A colleague told me in confidence that she is about to resign. My manager is planning \
	next quarter around her. Should I tell him?

BIN := .venv/bin
# As constraints, the pins still let pip add or leave out what only some platforms need.
INSTALL := $(BIN)/pip install --constraint requirements.txt

.PHONY: try demo test faults bench bench-quick lint lock

try: .venv/.runtime
	$(BIN)/quandary ask --yes "$(QUANDARY)"

demo: .venv/.runtime
	$(BIN)/quandary demo

# Most tests spend their time waiting. Those on real models share one process, and so one copy.
test: .venv/.dev
	$(BIN)/pytest --numprocesses 3 --dist loadgroup

faults: .venv/.dev
	$(BIN)/python -m tests.faults

bench: .venv/.dev
	$(BIN)/python -m benchmarks.speed $(if $(GGUF),--gguf "$(GGUF)")

bench-quick: .venv/.dev
	$(BIN)/python -m benchmarks.speed --quick

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins the newest versions that pyproject.toml allows. The GPU libraries follow from torch's pin.
lock: | $(BIN)/pip
	$(BIN)/pip install --quiet --dry-run --ignore-installed --report .venv/lock.json -e '.[dev]'
	$(BIN)/python -c "$$WRITE_PINS" < .venv/lock.json > .venv/lock.txt
	mv .venv/lock.txt requirements.txt

define WRITE_PINS
import json, sys
print("# Written by make lock. Change the ranges in pyproject.toml, not this file.")
found = (item["metadata"] for item in json.load(sys.stdin.buffer)["install"])
for name, version in sorted((one["name"].lower().replace("_", "-"), one["version"]) for one in found):
    if not name.startswith(("quandary", "nvidia-", "cuda-", "triton")):
        print(name, version.partition("+")[0], sep="==")
endef
export WRITE_PINS

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Quandary needs Python 3.11 or later. Run: make PYTHON=python3.11" >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml requirements.txt | $(BIN)/pip
ifneq ($(TORCH_INDEX),)
	$(INSTALL) --no-deps --index-url $(TORCH_INDEX) torch
endif
	$(INSTALL) -e .
	touch $@

.venv/.dev: .venv/.runtime
	$(INSTALL) -e '.[dev]'
	touch $@
