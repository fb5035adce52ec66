// Takes samples one at a time, as from a sensor. It prints each window's answer, and each change of the smoothed label.

#include <stdio.h>
#include <string.h>

#include "table.h"

static pathlearn_model model;
static pathlearn_stream stream;
// Without times or gaps, MODEL_STREAM_MEMORY is enough.
static unsigned char memory[MODEL_STREAM_MEMORY_FOR_ANY];

static unsigned long events;

static void print_events(void) {
    pathlearn_event event;
    for (; pathlearn_stream_next(&stream, &event); events++) {
        if (event.kind == PATHLEARN_CHANGE) {
            const char *label = pathlearn_name(&model, PATHLEARN_LABEL, event.label);
            printf("from %.10g on: %s\n", event.start, label ? label : "(unfamiliar)");
        } else if (event.kind == PATHLEARN_WINDOW) {
            printf("  %.10g to %.10g: ", event.start, event.time);
            print_answer(&model, &event.answer);
        } else {
            printf("  %.10g to %.10g: %s\n", event.start, event.time, pathlearn_status_text(event.status));
        }
    }
}

int main(int count, char **arguments) {
    check(pathlearn_open(&model, model_blob, MODEL_SIZE));
    bool has_times = table_open(&model, count > 1 ? arguments[1] : NULL);

    // Each id is a recording of its own.
    static struct row first, row;
    for (bool more = table_read(&row); more;) {
        first = row;
        pathlearn_options options = {.has_times = has_times, .changes = MODEL_HAS_LABEL, .covariates = row.covariates};
        check(pathlearn_stream_open(&stream, &model, &options, memory, sizeof memory));
        for (; more && strcmp(row.id, first.id) == 0; more = table_read(&row)) {
            check(pathlearn_stream_push(&stream, row.time, row.values));
            print_events();
        }
        check(pathlearn_stream_finish(&stream));
        print_events();
    }
    if (events == 0) fputs("No window was complete: the rows are too few, or their times are in another unit.\n", stderr);
    return events == 0;
}
