PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
PROTOC = $(BIN)/python -m grpc_tools.protoc -Iproto proto/footfall/v1/*.proto \
	--python_out=$(1) --pyi_out=$(1) --grpc_python_out=$(1)

.PHONY: demo test install lint stubs pins

ifdef VIDEO
# Only converting the general detector, on its first use, needs PyTorch.
demo: .venv/.models
	$(BIN)/footfall track "$$VIDEO" $(if $(FPS),--fps "$$FPS") --out tracks.mp4 --out tracks.csv
else
demo: .venv/.cpu
	$(BIN)/footfall demo
endif

test: lint
	$(BIN)/python -c 'from footfall_server import tracking; tracking.warm_up()'
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=2 --dist=loadfile

install: .venv/.dev

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint proto
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(call PROTOC,"$$fresh") && \
		diff -r -x __init__.py -x __pycache__ "$$fresh/footfall/v1" client/footfall/v1 || \
		{ echo "The stubs are stale: run make stubs"; exit 1; }

stubs: .venv/.dev
	$(call PROTOC,client)

# Record the versions in .venv as the ones that every install from this Makefile gets.
pins:
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.cpu: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[cpu]'
	@touch $@

.venv/.models: .venv/.cpu
	@echo "Installing PyTorch, which takes a few minutes"
	$(INSTALL) --editable '.[cpu,models]'
	@touch $@

# trackeval, the tests' reference for metrics, would bring a second OpenCV with it.
.venv/.dev: .venv/.models
	$(INSTALL) --editable '.[cpu,models,dev]'
	$(INSTALL) --no-deps trackeval
	@touch $@
