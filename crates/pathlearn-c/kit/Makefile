# make run [CSV=file]     builds the example for this machine, and runs it
# make qemu [CSV=file]    builds it as firmware for a Cortex-M4, and runs that in an emulator

include model.mk

CFLAGS = -std=c99 -O2 -Wall -Wextra -pedantic
SOURCES = $(EXAMPLE) table.c model.c
HEADERS = pathlearn.h model.h table.h
HOST_LIBRARY = lib/$(shell uname -s)-$(shell uname -m)/libpathlearn.a
M4_LIBRARY = lib/cortex-m4-$(PARTS)/libpathlearn.a
M4_FLAGS = -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16

example: $(SOURCES) $(HEADERS) $(HOST_LIBRARY)
	$(CC) $(CFLAGS) -o $@ $(SOURCES) $(HOST_LIBRARY) -lm -lpthread -ldl

firmware.elf: $(SOURCES) $(HEADERS) cortex-m4/start.c cortex-m4/board.ld $(M4_LIBRARY)
	arm-none-eabi-gcc $(CFLAGS) $(M4_FLAGS) --specs=rdimon.specs -T cortex-m4/board.ld -Wl,--gc-sections \
		-o $@ $(SOURCES) cortex-m4/start.c $(M4_LIBRARY) -lm

.PHONY: run qemu
run: example
	@./example $(if $(CSV),"$(CSV)")

qemu: firmware.elf
	@qemu-system-arm -machine mps2-an386 -display none -semihosting -kernel $< $(if $(CSV),-append "'$(CSV)'")

# A library that did not come with this folder is built from its source, which needs Rust.
$(HOST_LIBRARY):
	$(MAKE) -C source/crates/pathlearn-c static OUT="$(CURDIR)/$(@D)"

$(M4_LIBRARY):
	$(MAKE) -C source/crates/pathlearn-c OUT="$(CURDIR)/$(@D)" PARTS=$(PARTS) \
		TARGET=thumbv7em-none-eabihf CROSS=arm-none-eabi-
