PYTHON ?= python3
VENV ?= .venv
DATA := src/crisprsift/data
FUZZ ?= seeded
BIN := $(abspath $(VENV))/bin
COMPILED := $(shell grep -rlx --include='*.py' 'import cython' src) $(shell find src -name '*.pxd')

.PHONY: demo install test test-integration fuzz lint wheel models clean

demo: install
	$(BIN)/crisprsift run examples/*.fna -o demo
	@cut -f 1,2,4-6,15,17,22 demo/arrays.tsv
	@echo "Results are in demo/. Open demo/report.html in a browser."

install: $(VENV)/.installed

$(VENV)/.requirements: requirements.txt requirements-dev.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -r requirements.txt -r requirements-dev.txt
	@touch $@

$(VENV)/.installed: $(VENV)/.requirements pyproject.toml setup.py $(COMPILED) $(wildcard bin/*)
	$(BIN)/pip install --quiet --no-build-isolation --no-deps --editable .
	@touch $@

test: install
	PATH="$(BIN):$$PATH" pytest -n 2

test-integration: install
	PATH="$(BIN):$$PATH" pytest tests/integration --durations=8

fuzz: install
	PATH="$(BIN):$$PATH" tests/fuzz/run.sh $(FUZZ)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# setuptools would pack whatever an earlier build left in build/lib.*.
wheel: $(VENV)/.requirements
	rm -rf dist build/lib.*
	$(BIN)/pip wheel --quiet --no-build-isolation --no-deps --wheel-dir dist .

# The catalogue of strains comes last: it is made with the other models.
models: install
	@test -d "$$CRISPRSIFT_DATA" || { echo "Set CRISPRSIFT_DATA to the public data folder (see docs/contributing.md)." >&2; exit 1; }
	$(BIN)/train_model validator --data "$$CRISPRSIFT_DATA" -o $(DATA)/validator
	$(BIN)/train_model validator --data "$$CRISPRSIFT_DATA" --preset crf -o $(DATA)/validator_crf
	$(BIN)/train_model strand "$$CRISPRSIFT_DATA" -o $(DATA)/orientation
	$(BIN)/train_model subtype "$$CRISPRSIFT_DATA/repeats/typed.tsv" --folds 3 \
		--lookup $(DATA)/typed_repeats.tsv -o $(DATA)/subtype
	$(BIN)/python benchmarks/subtype_strains.py -o $(DATA)/strains.tsv

clean:
	rm -rf $(VENV) build dist demo src/*.egg-info
	find src -name '*.so' -delete

-include containers/containers.mk
