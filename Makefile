# Each target sets up .venv by itself. Needs Python 3.11+, and g++ for kernels.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint check-cpp format-cpp calls counts figures clean

demo: $(VENV)/.product
	$(BIN)/opsmith check opdefs/ops/cast/cast.yaml
	$(BIN)/opsmith show Cast --chip ascend950
	$(BIN)/opsmith gen Cast -o build/cast
	$(BIN)/opsmith run Cast --chip ascend950 x=1.5,300,inf dst_type=int8
	$(BIN)/opsmith run Cast --chip ascend950 x=0.3,464,465 dst_type=float8_e4m3fn
	@echo "A pair that the chip lacks is refused:"
	! $(BIN)/opsmith run Cast --chip ascend310p x=1.5 dst_type=bfloat16

test: $(VENV)/.development
	$(BIN)/python -m pytest -q -n auto

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@$(MAKE) --no-print-directory check-cpp

# The stand-in headers, the runtime and the skeletons. `make format-cpp` mends what this finds.
CPP = $(shell find simulator/kernel codegen/kernel/skeletons codegen/kernel/planner codegen/pytorch \( -name '*.h' -o -name '*.cpp' \))
check-cpp:
	@$(BIN)/clang-format --dry-run --Werror $(CPP)

format-cpp:
	@$(BIN)/clang-format -i $(CPP)

calls: $(VENV)/.product
	$(BIN)/python docs/calls.py > docs/calls.md

counts: $(VENV)/.product
	$(BIN)/python benchmarks/counts.py $(ARGS)

figures: $(VENV)/.development
	$(BIN)/python -m pip install -q --disable-pip-version-check huggingface_hub
	$(BIN)/python benchmarks/figures.py $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	touch $@

$(VENV)/.development: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[test,lint]'
	touch $@ $(VENV)/.product
