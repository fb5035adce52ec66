// As the runtime's example time.rs, through the C library.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "pathlearn.h"

int main(int count, char **arguments) {
    static double blob[1 << 21];
    FILE *file = count == 3 ? fopen(arguments[1], "rb") : NULL;
    pathlearn_model model;
    pathlearn_info info;
    if (!file || pathlearn_open(&model, blob, fread(blob, 1, sizeof blob, file))) return 1;
    size_t rows = (size_t)atoi(arguments[2]), size;
    if (pathlearn_describe(&model, &info) || pathlearn_memory(&model, rows, 0, &size)) return 1;
    double *values = malloc(info.channels * rows * sizeof(double)), least = INFINITY;
    for (size_t at = 0; at < info.channels * rows; at++) values[at] = sin((double)(at * at));
    pathlearn_case given = {.rows = rows, .values = values};
    void *memory = malloc(size);
    for (int turn = 0; turn < 3000; turn++) {
        struct timespec start, end;
        pathlearn_answer answer;
        clock_gettime(CLOCK_MONOTONIC, &start);
        if (pathlearn_predict(&model, &given, memory, size, &answer)) return 1;
        clock_gettime(CLOCK_MONOTONIC, &end);
        least = fmin(least, (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec));
    }
    printf("%g\n", least);
    return 0;
}
