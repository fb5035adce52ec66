// The interface from C++: its refusals of wrong calls, and that it never allocates. It is linked with the walking model.

#include <cassert>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "model.h"
#include "pathlearn.h"

#ifdef WRAPPED
// The linker sends the static library's calls of the allocator here.
extern "C" {
void __wrap_malloc() { std::abort(); }
void __wrap_calloc() { std::abort(); }
void __wrap_realloc() { std::abort(); }
void __wrap_posix_memalign() { std::abort(); }
}
#endif

constexpr size_t ROWS = 50;
static pathlearn_model model;
static unsigned char memory[MODEL_STREAM_MEMORY_FOR_ANY + 8];
static double values[MODEL_CHANNELS * ROWS], times[ROWS];

static void opening() {
    alignas(8) static unsigned char copy[MODEL_SIZE + 8];
    pathlearn_info info;
    assert(pathlearn_describe(&model, &info) == PATHLEARN_NOT_OPEN);
    assert(pathlearn_open(nullptr, model_blob, MODEL_SIZE) == PATHLEARN_BAD_ARGUMENT);
    assert(pathlearn_open(&model, nullptr, MODEL_SIZE) == PATHLEARN_BAD_ARGUMENT);
    assert(pathlearn_open(&model, copy, MODEL_SIZE) == PATHLEARN_NOT_A_BLOB);
    assert(pathlearn_open(&model, model_blob, MODEL_SIZE - 1) == PATHLEARN_CUT_SHORT);
    assert(pathlearn_open(&model, std::memcpy(copy + 4, model_blob, MODEL_SIZE), MODEL_SIZE) == PATHLEARN_MISALIGNED);
    assert(pathlearn_open(&model, std::memcpy(copy, model_blob, MODEL_SIZE), sizeof copy) == PATHLEARN_OK);
    copy[MODEL_SIZE / 2] ^= 1;
    assert(pathlearn_open(&model, copy, MODEL_SIZE) == PATHLEARN_DAMAGED);
    assert(pathlearn_name(&model, PATHLEARN_CHANNEL, 0) == nullptr);
    copy[4] = 99;
    assert(pathlearn_open(&model, copy, MODEL_SIZE) == PATHLEARN_OTHER_VERSION);

    assert(pathlearn_open(&model, model_blob, MODEL_SIZE) == PATHLEARN_OK);
    assert(pathlearn_describe(&model, &info) == PATHLEARN_OK);
    assert(info.task == PATHLEARN_CLASSIFICATION && info.channels == 3 && info.outputs == 4 && info.targets == 1);
    assert(info.window.seconds == 2.5 && info.time_unit == 1 && std::fabs(info.spacing - 0.05) < 1e-9 && info.has_times);
    assert(std::strcmp(pathlearn_name(&model, PATHLEARN_CHANNEL, 2), "z") == 0);
    assert(!pathlearn_name(&model, PATHLEARN_CHANNEL, 3) && !pathlearn_name(&model, 99, 0));
    assert(std::strstr(pathlearn_status_text(PATHLEARN_DEFECT), "defect") && pathlearn_status_text(-1));
}

static void predicting() {
    pathlearn_case given = {};
    given.rows = ROWS;
    pathlearn_answer answer;
    auto predict = [&](size_t start, size_t size) { return pathlearn_predict(&model, &given, memory + start, size, &answer); };
    assert(predict(0, MODEL_MEMORY) == PATHLEARN_BAD_ARGUMENT);
    given.values = values;
    assert(predict(0, MODEL_MEMORY) == PATHLEARN_OK);
    double first = answer.outputs[0], ends[2];
    bool members[4];
    assert(pathlearn_set(&model, &answer, 0, 0, members) == PATHLEARN_NO_COVERAGE);
    assert(pathlearn_set(&model, &answer, 0, 0.5, members) == PATHLEARN_OK && members[answer.label]);
    assert(pathlearn_set(&model, &answer, 1, 0.5, members) == PATHLEARN_BAD_ARGUMENT);
    assert(pathlearn_interval(&model, &answer, 0, 0.5, ends) == PATHLEARN_BAD_ARGUMENT);
    for (size_t start = 1; start < 8; start++) assert(!predict(start, MODEL_MEMORY) && answer.outputs[0] == first);
    for (size_t size = 0; size < MODEL_MEMORY - 64; size += 61) assert(predict(0, size) == PATHLEARN_NO_MEMORY);

    given.times = times;
    assert(predict(0, sizeof memory) == PATHLEARN_OK && std::fabs(answer.outputs[0] - first) < 1e-3);
    given.time_unit = -1;
    assert(predict(0, sizeof memory) == PATHLEARN_BAD_SETTING);
    given.time_unit = 0;
    times[7] = 0;
    assert(predict(0, sizeof memory) == PATHLEARN_BAD_TIME);
    times[7] = NAN;
    assert(predict(0, sizeof memory) == PATHLEARN_BAD_TIME);
    given.times = nullptr;
    values[60] = INFINITY;
    assert(predict(0, sizeof memory) == PATHLEARN_BAD_VALUE);
    given.rows = 0;
    assert(predict(0, sizeof memory) == PATHLEARN_EMPTY);
    given.rows = SIZE_MAX;
    assert(predict(0, sizeof memory) == PATHLEARN_BAD_ARGUMENT);
}

static void streaming() {
    static pathlearn_stream stream;
    pathlearn_options options = {};
    pathlearn_event event;
    auto open = [&](size_t size) { return pathlearn_stream_open(&stream, &model, &options, memory, size); };
    auto windows = [&](size_t samples, double step) {
        size_t count = 0;
        for (size_t row = 0; row <= samples; row++) {
            assert(!(row < samples ? pathlearn_stream_push(&stream, row * step, values) : pathlearn_stream_finish(&stream)));
            while (pathlearn_stream_next(&stream, &event)) count += event.kind == PATHLEARN_WINDOW;
        }
        return count;
    };
    assert(open(100) == PATHLEARN_NO_MEMORY && pathlearn_stream_push(&stream, 0, values) == PATHLEARN_NOT_OPEN);
    assert(!pathlearn_stream_next(&stream, &event) && event.status == PATHLEARN_NOT_OPEN);
    options.changes = true;
    options.stride.rows = 5;
    assert(open(sizeof memory) == PATHLEARN_BAD_SETTING);
    options.stride.rows = 0;
    // A window of 50 rows starts every 12.5.
    assert(open(MODEL_STREAM_MEMORY) == PATHLEARN_OK && windows(100, 0) == 5 && windows(49, 0) == 0 && windows(50, 0) == 1);

    options.has_times = true;
    assert(open(sizeof memory) == PATHLEARN_OK && pathlearn_stream_push(&stream, 5, values) == PATHLEARN_OK);
    assert(pathlearn_stream_push(&stream, 4, values) == PATHLEARN_BAD_TIME);
    assert(pathlearn_stream_push(&stream, 6, values + 60) == PATHLEARN_BAD_VALUE);
    pathlearn_status status;
    while (!(status = pathlearn_stream_push(&stream, 5, values))) assert(!pathlearn_stream_next(&stream, &event));
    assert(status == PATHLEARN_FULL && !pathlearn_stream_next(&stream, &event) && windows(100, 0.05) == 5);
}

int main() {
    for (size_t at = 0; at < MODEL_CHANNELS * ROWS; at++) values[at] = std::sin(0.6 * at);
    for (size_t at = 0; at < ROWS; at++) times[at] = 0.05 * at;
    opening();
    predicting();
    streaming();
}
