// Starts a Cortex-M4. Your board's own start-up code takes the place of this.

#include <stdint.h>
#include <stdlib.h>

extern uint32_t stack_top[], data_in_flash[], data_start[], data_end[];

// newlib's: it clears the zeroed variables, takes the arguments from the emulator, and calls main.
void _start(void);

void reset(void) {
    // The library uses the floating-point unit, which starts switched off.
    volatile uint32_t *coprocessor_access = (uint32_t *)0xE000ED88;
    *coprocessor_access |= 0xFu << 20;
    __asm__ volatile("dsb\n isb");
    for (uint32_t *from = data_in_flash, *to = data_start; to < data_end;) *to++ = *from++;
    _start();
}

static void fault(void) { _Exit(70); }

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*reset)(void), (*non_maskable)(void), (*hard_fault)(void);
} vectors = {stack_top, reset, fault, fault};
