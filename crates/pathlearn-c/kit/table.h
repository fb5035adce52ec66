// Stands in for a sensor: the rows of a CSV file, or a made-up signal.

#include "model.h"
#include "pathlearn.h"

struct row {
    char id[64];
    double time;
    double values[MODEL_CHANNELS];
    double covariates[MODEL_COVARIATES + 1];
};

// Finds the model's columns in the file at `path`, which may be NULL. Returns whether the rows have times.
bool table_open(const pathlearn_model *model, const char *path);

// Returns false after the last row.
bool table_read(struct row *row);

// Ends the program with the text of any status but PATHLEARN_OK.
void check(pathlearn_status status);

// Prints the prediction for each target and then the familiarity, and ends the line.
void print_answer(const pathlearn_model *model, const pathlearn_answer *answer);
