// Firmware that answers for one window of 3 channels, and prints the bytes of RAM and the instructions that it took.
// With STREAM the samples go in one at a time. QEMU must run with `-icount shift=0`, so that time counts instructions.

#include <stdio.h>

#include "model.h"
#include "pathlearn.h"

#define ROWS MODEL_TYPICAL_ROWS
#define PAINTED 8192
#define PAINT 0xC0FFEE11

static volatile struct {
    uint32_t control, reload, value;
} *const timer = (void *)0xE000E010;

// All the RAM but the stack.
static struct {
    pathlearn_model model;
#ifdef STREAM
    pathlearn_stream stream;
    unsigned char memory[MODEL_STREAM_MEMORY];
#else
    double values[MODEL_CHANNELS * ROWS], times[ROWS];
    unsigned char memory[MODEL_MEMORY];
#endif
} ram;

static uint32_t before;
static void start(void) { before = timer->value; }
static uint32_t ticks(void) { return (before - timer->value) & 0xFFFFFF; }

// Noise with all the digits of a real reading, since software multiplies round numbers faster.
static double sample(void) {
    static uint32_t state = 1;
    state = 1664525 * state + 1013904223;
    return state / 2147483647.0 - 1;
}

// Returns the ticks of the prediction, or 0 if it failed.
__attribute__((noinline)) static uint32_t work(void) {
    if (pathlearn_open(&ram.model, model_blob, MODEL_SIZE)) return 0;
#ifdef STREAM
    pathlearn_options options = {.changes = true};
    pathlearn_event event;
    if (pathlearn_stream_open(&ram.stream, &ram.model, &options, ram.memory, sizeof ram.memory)) return 0;
    // All that is done from the second window's end to the third's.
    for (int windows = 0; windows < 3;) {
        double values[MODEL_CHANNELS] = {sample(), sample(), sample()};
        if (pathlearn_stream_push(&ram.stream, 0, values)) return 0;
        while (pathlearn_stream_next(&ram.stream, &event)) {
            if (event.kind == PATHLEARN_UNSCORED) return 0;
            if (event.kind == PATHLEARN_WINDOW && ++windows == 2) start();
        }
    }
#else
    for (int at = 0; at < MODEL_CHANNELS * ROWS; at++) ram.values[at] = sample();
    for (int at = 0; at < ROWS; at++) ram.times[at] = 100 + 0.02 * at;
    pathlearn_case given = {.rows = ROWS, .values = ram.values, .times = ram.times};
    pathlearn_answer answer;
    start();
    if (pathlearn_predict(&ram.model, &given, ram.memory, sizeof ram.memory, &answer)) return 0;
#endif
    return ticks();
}

int main(void) {
    timer->reload = 0xFFFFFF;
    timer->control = 5;
    start();
    uint32_t turns = 500000;
    __asm__ volatile("1: subs %0, #1\n bne 1b" : "+r"(turns) : : "cc");
    uint32_t ticks_a_million = ticks();

    volatile uint32_t *top;
    __asm__ volatile("mov %0, sp" : "=r"(top));
    for (int at = 1; at <= PAINTED; at++) top[-at] = PAINT;
    uint32_t taken = work();
    int words = PAINTED;
    while (top[-words] == PAINT) words--;

    printf("{\"stack\":%d,\"ram\":%d,", 4 * words, 4 * words + (int)sizeof ram);
    printf("\"instructions\":%.0f}\n", 1e6 * taken / ticks_a_million);
    return !taken;
}
