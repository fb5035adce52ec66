// Does the jobs in jobs.bin, which driver.js writes, and prints a line of JSON for each in the JavaScript package's form.
// Each block of memory is just as large as the library asks, so that valgrind sees any step outside it.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "pathlearn.h"

enum job { OPEN, PREDICT, STREAM };

// A damaged blob may ask for more.
#define MOST_MEMORY ((size_t)12 << 20)

static FILE *jobs;
static pathlearn_model model;
static pathlearn_info info;

static void *take(size_t count, size_t size) {
    void *items = malloc(count * size + !count);
    if (!items || fread(items, size, count, jobs) != count) exit(2);
    return items;
}

static double number(void) {
    double value;
    if (fread(&value, sizeof value, 1, jobs) != 1) exit(ferror(jobs) ? 2 : 0);
    return value;
}

// A list of numbers after their count. An empty one is NULL.
static double *list(size_t *count) {
    *count = (size_t)number();
    return *count ? take(*count, sizeof(double)) : NULL;
}

static void print_name(uint32_t kind, size_t index) {
    const char *name = pathlearn_name(&model, kind, index);
    if (!name) {
        printf("null");
        return;
    }
    for (putchar('"'); *name; name++) printf(*name < ' ' || *name == '"' || *name == '\\' ? "?" : "%c", *name);
    putchar('"');
}

static void print_number(double value) { printf(isfinite(value) ? "%.17g" : "null", value); }

static void print_classes(const pathlearn_answer *answer, size_t target, size_t first, size_t count) {
    size_t best;
    if (pathlearn_best(&model, answer, target, &best)) exit(3);
    if (info.targets == 1 && answer->label >= 0 && best != (size_t)answer->label) exit(3);
    print_name(PATHLEARN_OUTPUT, best);
    printf(",\"probabilities\":{");
    for (size_t at = 0; at < count; at++) {
        printf(at ? "," : "");
        print_name(PATHLEARN_OUTPUT, first + at);
        printf(":");
        print_number(answer->outputs[first + at]);
    }
    printf("}");
    bool *members = malloc(count);
    if (pathlearn_set(&model, answer, target, 0, members) == PATHLEARN_OK) {
        printf(",\"set\":[");
        for (size_t at = 0, printed = 0; at < count; at++) {
            if (!members[at]) continue;
            printf(printed++ ? "," : "");
            print_name(PATHLEARN_OUTPUT, first + at);
        }
        printf("]");
    }
    free(members);
}

static void print_answer(const pathlearn_answer *answer) {
    printf("\"targets\":[");
    for (size_t target = 0, first, count; target < info.targets; target++) {
        if (pathlearn_members(&model, PATHLEARN_TARGET, target, &first, &count)) exit(3);
        printf(target ? ",{\"name\":" : "{\"name\":");
        print_name(PATHLEARN_TARGET, target);
        printf(",\"prediction\":");
        if (info.task == PATHLEARN_CLASSIFICATION) {
            print_classes(answer, target, first, count);
        } else if (info.task == PATHLEARN_NOVELTY) {
            print_name(PATHLEARN_LABEL, answer->label);
            printf(",\"novelty\":");
            print_number(answer->outputs[0]);
        } else {
            double ends[2];
            print_number(answer->outputs[first]);
            if (pathlearn_interval(&model, answer, target, 0, ends) == PATHLEARN_OK) {
                printf(",\"interval\":[");
                print_number(ends[0]);
                printf(",");
                print_number(ends[1]);
                printf("]");
            }
        }
        printf("}");
    }
    printf("],\"isFamiliar\":%s,\"familiarity\":", answer->is_familiar ? "true" : "false");
    print_number(answer->familiarity);
}

static pathlearn_status predict(const pathlearn_case *given, bool has_gaps) {
    bool has_times = given->times || given->time_unit || given->time_scale;
    uint32_t flags = (has_times ? PATHLEARN_TIMES : 0) + (has_gaps ? PATHLEARN_GAPS : 0);
    size_t size = 0;
    pathlearn_status status = pathlearn_memory(&model, given->rows, flags, &size);
    if (size > MOST_MEMORY) size = MOST_MEMORY;
    void *memory = malloc(size);
    pathlearn_answer answer;
    if (!status) status = pathlearn_predict(&model, given, memory, size, &answer);
    if (!status) {
        print_answer(&answer);
        printf(",");
    }
    free(memory);
    return status;
}

static pathlearn_status print_events(pathlearn_stream *stream, size_t *printed) {
    pathlearn_event event;
    while (pathlearn_stream_next(stream, &event)) {
        printf("%s{\"start\":%.17g,\"time\":%.17g,\"kind\":", (*printed)++ ? "," : "", event.start, event.time);
        if (event.kind == PATHLEARN_WINDOW) {
            printf("\"window\",");
            print_answer(&event.answer);
        } else if (event.kind == PATHLEARN_CHANGE) {
            printf("\"change\",\"label\":");
            print_name(PATHLEARN_LABEL, event.label);
        } else {
            printf("\"unscored\",\"status\":%d", (int)event.status);
        }
        printf("}");
    }
    return event.status;
}

static pathlearn_status follow(const pathlearn_case *given, const pathlearn_options *options) {
    size_t size = 0, printed = 0;
    pathlearn_status status = pathlearn_stream_memory(&model, options, &size);
    if (size > MOST_MEMORY) size = MOST_MEMORY;
    void *memory = malloc(size);
    double *sample = malloc(info.channels * sizeof(double));
    pathlearn_stream stream;
    if (!status) status = pathlearn_stream_open(&stream, &model, options, memory, size);
    printf("\"events\":[");
    for (size_t row = 0; row < given->rows && !status; row++) {
        for (size_t at = 0; at < info.channels; at++) sample[at] = given->values[at * given->rows + row];
        status = pathlearn_stream_push(&stream, given->times ? given->times[row] : 0, sample);
        if (!status) status = print_events(&stream, &printed);
    }
    if (!status) status = pathlearn_stream_finish(&stream);
    if (!status) status = print_events(&stream, &printed);
    printf("],");
    free(sample);
    free(memory);
    return status;
}

static pathlearn_status apply(enum job job) {
    size_t count, times_count, covariates_count;
    pathlearn_options options = {0};
    options.window.rows = (size_t)number();
    options.stride.rows = (size_t)number();
    options.changes = number();
    options.time_unit = number();
    options.time_scale = number();
    size_t rows = (size_t)number();
    double *values = list(&count), *times = list(&times_count), *covariates = list(&covariates_count);
    for (size_t at = 0; at < count; at++) options.has_gaps |= isnan(values[at]) != 0;
    options.has_times = times != NULL;
    options.covariates = covariates;
    pathlearn_case given = {rows, values, times, covariates, options.time_unit, options.time_scale};
    pathlearn_status status = pathlearn_describe(&model, &info);
    if (!status && (count != rows * info.channels || covariates_count != info.covariates)) status = PATHLEARN_BAD_ARGUMENT;
    if (!status) status = job == PREDICT ? predict(&given, options.has_gaps) : follow(&given, &options);
    free(values);
    free(times);
    free(covariates);
    return status;
}

int main(void) {
    static void *blob;
    if (!(jobs = fopen("jobs.bin", "rb"))) return 2;
    for (;;) {
        enum job job = (enum job)(int)number();
        printf("{");
        pathlearn_status status;
        if (job == OPEN) {
            size_t size = (size_t)number();
            free(blob);
            blob = take(size, 1);
            status = pathlearn_open(&model, blob, size);
        } else {
            status = apply(job);
        }
        printf("\"status\":%d}\n", (int)status);
    }
}
