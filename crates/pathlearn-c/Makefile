# Builds the library from its Rust source, into $(OUT).
#
#   make                                     libpathlearn.a and libpathlearn.so for this machine
#   make TARGET=thumbv7em-none-eabihf CROSS=arm-none-eabi-     libpathlearn.a for another, after `rustup target add`
#   make wasm                                pathlearn.wasm
#
# PARTS=lean or PARTS=medium leaves out what only some models need.

CARGO ?= cargo
PARTS ?= full
BUILD ?= $(abspath ../../target)
OUT ?= $(BUILD)/c
PROFILE = $(if $(findstring -none,$(TARGET)),firmware,library)
FEATURES = --no-default-features --features "$(filter-out lean,$(PARTS))"
COMPILE = $(CARGO) rustc --quiet --package pathlearn-c --target-dir "$(BUILD)" $(FEATURES)
ARCHIVE = $(BUILD)/$(TARGET)/$(PROFILE)/libpathlearn_c.a
IS_MACOS = $(if $(TARGET),,$(filter Darwin,$(shell uname)))
WANTED = -u $(if $(IS_MACOS),_)pathlearn_open
# An ar with an older plugin for LLVM cannot read the bitcode that Rust leaves in.
UNWANTED = -S $(if $(IS_MACOS),,-R .llvmbc -R .llvmcmd)

# Rust's archive has megabytes of support routines. A library keeps those that it calls. Firmware keeps none, since the
# C compiler's are smaller and faster.
OBJECT_FOR_library = $(if $(CROSS),$(CROSS)gcc,$(CC)) -r -nostdlib $(WANTED) "$(ARCHIVE)" -o pathlearn.o
OBJECT_FOR_firmware = $(CROSS)ar p "$(ARCHIVE)" $$($(CROSS)ar t "$(ARCHIVE)" | grep '^pathlearn_c') > pathlearn.o

# It is optimised for size, but short loops are still unrolled. Rust's own opt-level=s does not do that, and is half as fast.
WASM_FLAGS = -C target-feature=+simd128 -C opt-level=2 -C llvm-args=-force-attribute=minsize \
	-C llvm-args=-inline-threshold=50 -C llvm-args=-unroll-threshold=150 -C llvm-args=-unroll-partial-threshold=0

.PHONY: all static shared wasm
all: static $(if $(TARGET),,shared)

static:
	$(COMPILE) --profile $(PROFILE) --crate-type staticlib $(if $(TARGET),--target $(TARGET))
	mkdir -p "$(OUT)"
	cd "$(OUT)" && rm -f libpathlearn.a && $(OBJECT_FOR_$(PROFILE)) \
		&& $(CROSS)strip $(UNWANTED) pathlearn.o && $(CROSS)ar rcs libpathlearn.a pathlearn.o && rm pathlearn.o

shared: static
	$(CC) -shared -o "$(OUT)/libpathlearn.so" $(WANTED) "$(OUT)/libpathlearn.a" -lm -lpthread -ldl

wasm:
	RUSTFLAGS="$(WASM_FLAGS)" $(COMPILE) --profile library --crate-type cdylib \
		--target wasm32-unknown-unknown -- -C strip=symbols -C link-arg=-zstack-size=65536 -C link-arg=--compress-relocations
	mkdir -p "$(OUT)"
	cp "$(BUILD)/wasm32-unknown-unknown/library/pathlearn_c.wasm" "$(OUT)/pathlearn.wasm"
