# OpenBench's build: `make EXE=name [EVALFILE=chess.nnue] [FEATURES=tune]` leaves the engine in this folder.

EXE ?= sigmacut
FEATURES ?=
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
TARGET := ../target
# Other weights are embedded from a copy of the sources, so that the checkout stays as it is.
SOURCES := $(if $(EVALFILE),$(TARGET)/with-evalfile,..)

.PHONY: engine
engine:
ifneq ($(EVALFILE),)
	rm -rf $(SOURCES)
	mkdir -p $(SOURCES)
	cp -R ../Cargo.toml ../Cargo.lock ../src ../weights ../examples ../protocol-tests $(SOURCES)
	cp "$(EVALFILE)" $(SOURCES)/weights/chess.nnue
endif
	+cargo build --locked --profile dist --bin sigmacut --features "$(FEATURES)" \
		--manifest-path $(SOURCES)/Cargo.toml --target-dir $(TARGET)
	cp $(TARGET)/dist/sigmacut$(SUFFIX) "$(EXE:.exe=)$(SUFFIX)"
