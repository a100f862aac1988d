# An image for each tool. docs/containers.md describes the variables.

CONTAINER_ENGINE ?= $(if $(shell command -v podman),podman,docker)
CONTAINER_REGISTRY ?= localhost/crisprsift
CONTAINER_FLAGS ?=
CONTAINER_TOOLS ?= $(notdir $(filter-out bin/crisprsift,$(wildcard bin/*))) run
SIF_DIR ?= build/sif

container_version := $(shell sed -n 's/^__version__ = "\(.*\)"/\1/p' src/crisprsift/__init__.py)
container_image = $(CONTAINER_REGISTRY)/$$tool:$(container_version)
container_arguments = $(if $(CONTAINER_BASE),--build-arg BASE=$(CONTAINER_BASE)) \
	$(if $(CONTAINER_WHEEL),--build-arg WHEEL='$(CONTAINER_WHEEL)')

.PHONY: containers containers-push containers-sif

containers:
	set -e; for tool in $(CONTAINER_TOOLS); do \
		$(CONTAINER_ENGINE) build --file containers/Dockerfile --target $$tool --tag $(container_image) \
			$(container_arguments) $(CONTAINER_FLAGS) .; \
	done

containers-push:
	set -e; for tool in $(CONTAINER_TOOLS); do $(CONTAINER_ENGINE) push $(container_image); done

containers-sif:
	mkdir -p "$(SIF_DIR)"
	set -e; archive="$(SIF_DIR)/image.tar"; trap 'rm -f "$$archive"' EXIT; \
	for tool in $(CONTAINER_TOOLS); do \
		$(CONTAINER_ENGINE) save $(container_image) > "$$archive"; \
		apptainer build --force $(SIF_FLAGS) "$(SIF_DIR)/$$tool-$(container_version).sif" "docker-archive:$$archive"; \
	done
