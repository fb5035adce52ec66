// Predicts one whole case at a time.

#include <stdio.h>
#include <string.h>

#include "table.h"

#define MOST_ROWS MODEL_MOST_ROWS

static pathlearn_model model;
// Without times or gaps, MODEL_MEMORY is enough.
static unsigned char memory[MODEL_MEMORY_FOR_ANY];
static double times[MOST_ROWS], values[MODEL_CHANNELS * MOST_ROWS];

int main(int count, char **arguments) {
    check(pathlearn_open(&model, model_blob, MODEL_SIZE));
    bool has_times = table_open(&model, count > 1 ? arguments[1] : NULL);

    static struct row first, row;
    for (bool more = table_read(&row); more;) {
        size_t rows = 0;
        for (first = row; more && strcmp(row.id, first.id) == 0; more = table_read(&row), rows++) {
            if (rows == MOST_ROWS) check(PATHLEARN_NO_MEMORY);
            times[rows] = row.time;
            for (size_t at = 0; at < MODEL_CHANNELS; at++) values[at * MOST_ROWS + rows] = row.values[at];
        }
        // Each channel's values must follow the last of the one before.
        for (size_t at = 1; at < MODEL_CHANNELS; at++) {
            memmove(&values[at * rows], &values[at * MOST_ROWS], rows * sizeof(double));
        }

        pathlearn_case given = {.rows = rows, .values = values, .covariates = first.covariates};
        given.times = has_times ? times : NULL;
        pathlearn_answer answer;
        check(pathlearn_predict(&model, &given, memory, sizeof memory, &answer));
        printf("%s: ", first.id);
        print_answer(&model, &answer);
    }
    return 0;
}
