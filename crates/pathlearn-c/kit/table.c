// It reads only plain files: commas between cells and in none, and times in the unit of training.
// `pathlearn convert` writes such files.

#include "table.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_COLUMNS (MODEL_CHANNELS + MODEL_COVARIATES + 256)

static const pathlearn_model *model;
static FILE *file;
static char line[32 * MOST_COLUMNS], *cells[MOST_COLUMNS];
static int count, line_number, id, time, channels[MODEL_CHANNELS], covariates[MODEL_COVARIATES + 1];

static void fail(const char *what, const char *text) {
    fprintf(stderr, "line %d: %s \"%s\"\n", line_number, what, text);
    exit(1);
}

// Drops the spaces and quotes around a cell.
static char *trimmed(char *cell) {
    for (size_t end = strlen(cell); end > 0 && strchr(" \"", cell[end - 1]);) cell[--end] = '\0';
    return cell + strspn(cell, " \"");
}

static bool read_line(void) {
    do {
        size_t length = 0;
        int letter;
        while ((letter = getc(file)) != EOF && letter != '\n' && letter != '\r') {
            if (length + 1 == sizeof line) fail("the line is too long for", __FILE__);
            line[length++] = (char)letter;
        }
        if (letter == EOF && length == 0) return false;
        if (letter == '\r' && (letter = getc(file)) != '\n') ungetc(letter, file);
        line[length] = '\0';
        line_number++;
    } while (line[strspn(line, ", ")] == '\0');
    count = 0;
    for (char *cell = line, *next; cell && count < MOST_COLUMNS; cell = next) {
        if ((next = strchr(cell, ','))) *next++ = '\0';
        cells[count++] = trimmed(cell);
    }
    return true;
}

// Whether `text` is `word` in any letter case, and then ends or goes on with one of `endings`.
static bool is_word(const char *text, const char *word, const char *endings) {
    for (; *word; word++, text++) {
        if (tolower((unsigned char)*text) != tolower((unsigned char)*word)) return false;
    }
    return strchr(endings, *text) != NULL;
}

static int column(const char *name, const char *endings) {
    for (int at = 0; at < count; at++) {
        if (is_word(cells[at], name, endings)) return at;
    }
    return -1;
}

static int needed_column(const char *name) {
    if (column(name, "") < 0) fail("among the cells between commas, there is no column", name);
    return column(name, "");
}

bool table_open(const pathlearn_model *opened, const char *path) {
    model = opened;
    if (!path) {
        fputs("No file was given, so the signal is made up, and the model may find it unfamiliar.\n", stderr);
        return false;
    }
    if (!(file = fopen(path, "r")) || !read_line()) fail("cannot read", path);
    if (strncmp(cells[0], "\xEF\xBB\xBF", 3) == 0) cells[0] = trimmed(cells[0] + 3);
    id = column("id", "");
    time = column("time", "_ s");
    for (int at = 0; at < MODEL_CHANNELS; at++) {
        // Channels without names come in their order, after the id and the time.
        const char *name = pathlearn_name(model, PATHLEARN_CHANNEL, at);
        channels[at] = name ? needed_column(name) : (id > time ? id : time) + 1 + at;
    }
    for (int at = 0; at != MODEL_COVARIATES; at++) {
        covariates[at] = needed_column(pathlearn_name(model, PATHLEARN_COVARIATE, at));
    }
    return time >= 0;
}

static const char *cell(int at) {
    if (at >= count) fail("there are too few cells after", cells[count - 1]);
    return cells[at];
}

static double number(const char *text) {
    char *end;
    double value = strtod(text, &end);
    if (*end) fail("this is no number:", text);
    return end == text ? NAN : value;
}

static double covariate(size_t index, const char *text) {
    size_t first, levels;
    check(pathlearn_members(model, PATHLEARN_COVARIATE, index, &first, &levels));
    for (size_t level = 0; level < levels; level++) {
        if (is_word(text, pathlearn_name(model, PATHLEARN_LEVEL, first + level), "")) return (double)level;
    }
    return levels ? NAN : number(text);
}

bool table_read(struct row *row) {
    if (!file) {
        *row = (struct row){.id = "0"};
        for (int at = 0; at < MODEL_CHANNELS; at++) row->values[at] = sin(0.3 * line_number + at);
        return line_number++ < MODEL_TYPICAL_ROWS * (MODEL_HAS_WINDOW ? 3 : 1);
    }
    if (!read_line()) return false;
    snprintf(row->id, sizeof row->id, "%s", id < 0 ? "0" : cell(id));
    row->time = time < 0 ? 0.0 : number(cell(time));
    for (int at = 0; at < MODEL_CHANNELS; at++) row->values[at] = number(cell(channels[at]));
    for (int at = 0; at != MODEL_COVARIATES; at++) row->covariates[at] = covariate(at, cell(covariates[at]));
    return true;
}

void check(pathlearn_status status) {
    if (status != PATHLEARN_OK) {
        fprintf(stderr, "pathlearn: %s\n", pathlearn_status_text(status));
        exit(1);
    }
}

void print_answer(const pathlearn_model *asked, const pathlearn_answer *answer) {
    pathlearn_info info;
    check(pathlearn_describe(asked, &info));
    for (size_t target = 0, best; target < info.targets; target++) {
        check(pathlearn_best(asked, answer, target, &best));
        if (info.task == PATHLEARN_CLASSIFICATION) printf("%s ", pathlearn_name(asked, PATHLEARN_OUTPUT, best));
        if (info.task == PATHLEARN_NOVELTY) printf("%s ", pathlearn_name(asked, PATHLEARN_LABEL, answer->label));
        printf("%.4g, ", answer->outputs[best]);
    }
    printf("familiarity %.3f\n", answer->familiarity);
}
