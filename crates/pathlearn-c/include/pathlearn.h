// pathlearn: applies an exported model to cases, or to samples as they arrive. This file is generated.
//
// The library allocates nothing and keeps no state of its own. Working memory may lie at any address and hold
// anything, but must not overlap another argument. Threads may share an open model, but not memory or a stream.
// Start each struct that you fill from {0}: a field that is left at 0 has its default. Any pointer that is
// needed and is NULL gives PATHLEARN_BAD_ARGUMENT.

#ifndef PATHLEARN_H
#define PATHLEARN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// For `pathlearn_memory`: cases may have `times`, a `time_unit` or a `time_scale`.
#define PATHLEARN_TIMES 1

// For `pathlearn_memory`: cases may have gaps.
#define PATHLEARN_GAPS 2

// The channels, in the order of a sample's values. They have no names if those of training had none.
#define PATHLEARN_CHANNEL 0

// The outputs: a class's label, a target's name, or "novelty".
#define PATHLEARN_OUTPUT 1

// What the `label` of an answer or an event stands for.
#define PATHLEARN_LABEL 2

// The targets.
#define PATHLEARN_TARGET 3

// The covariates, in the order of a case's.
#define PATHLEARN_COVARIATE 4

// The levels of each covariate in turn.
#define PATHLEARN_LEVEL 5

// How a call went. `pathlearn_status_text` says what is wrong and what to do.
enum pathlearn_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    PATHLEARN_OK,
    PATHLEARN_BAD_ARGUMENT,
    PATHLEARN_NOT_OPEN,
    PATHLEARN_NOT_A_BLOB,
    PATHLEARN_OTHER_VERSION,
    PATHLEARN_CUT_SHORT,
    PATHLEARN_MISALIGNED,
    PATHLEARN_DAMAGED,
    PATHLEARN_NO_MEMORY,
    PATHLEARN_BAD_VALUE,
    PATHLEARN_BAD_TIME,
    PATHLEARN_BAD_SETTING,
    PATHLEARN_OVERFLOW,
    PATHLEARN_EMPTY,
    PATHLEARN_OTHER_PACE,
    PATHLEARN_OFF_AXIS,
    PATHLEARN_OTHER_WINDOW,
    PATHLEARN_UNCUT,
    PATHLEARN_NO_WINDOW,
    PATHLEARN_NO_LABELS,
    PATHLEARN_FULL,
    PATHLEARN_NO_COVERAGE,
    PATHLEARN_LEFT_OUT,
    PATHLEARN_DEFECT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum pathlearn_status pathlearn_status;
#else
typedef int32_t pathlearn_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a model is for.
enum pathlearn_task
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Its outputs are the probabilities of classes.
    PATHLEARN_CLASSIFICATION,
    // They are predicted values.
    PATHLEARN_REGRESSION,
    // Its one output is the novelty.
    PATHLEARN_NOVELTY,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum pathlearn_task pathlearn_task;
#else
typedef int32_t pathlearn_task;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event tells.
enum pathlearn_event_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Nothing more is due.
    PATHLEARN_NOTHING,
    // A window is complete, and has its `answer`.
    PATHLEARN_WINDOW,
    // A window is complete, and `status` says why it has no answer. The stream goes on.
    PATHLEARN_UNSCORED,
    // The smoothed `label` has changed.
    PATHLEARN_CHANGE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum pathlearn_event_kind pathlearn_event_kind;
#else
typedef int32_t pathlearn_event_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An open model. It points into its blob, and needs no closing.
typedef struct pathlearn_model {
    // Private.
    double aligned;
    // Private.
    size_t words[224];
} pathlearn_model;

// A model's answer.
typedef struct pathlearn_answer {
    // A number for each of the model's outputs: the probability of a class, a predicted value, or the novelty.
    const double *outputs;
    // The share of ordinary cases that are as unlike the training cases. It is NaN for a model of format 1.
    double familiarity;
    // The most probable class, or for a detector 0 for normal and 1 for novel. It is -1 for numbers or several labels.
    int32_t label;
    // Whether the familiarity is high enough to rely on the answer.
    bool is_familiar;
} pathlearn_answer;

// One case, as a table.
typedef struct pathlearn_case {
    // How many rows it has.
    size_t rows;
    // All values of the first channel, then all of the second, and so on, as in `double values[channels][rows]`.
    // NaN is a gap.
    const double *values;
    // The time of each row, all rising or all falling. If it is NULL, the rows are spaced as in training.
    const double *times;
    // For each of the model's covariates, its value or the index of its level. NaN is a gap, or another level.
    const double *covariates;
    // The seconds in one unit of `times`, or between rows if there are none. By default the unit is training's.
    double time_unit;
    // The factor that brings `times` to the unit of training. With 1, no spacing is refused.
    double time_scale;
} pathlearn_case;

// A length along a recording. At most one of these is above 0.
typedef struct pathlearn_length {
    // A number of rows.
    size_t rows;
    // A duration.
    double seconds;
} pathlearn_length;

// What a model takes and gives.
typedef struct pathlearn_info {
    // The window that it was fitted on, or zeros.
    struct pathlearn_length window;
    // The seconds in one unit of the training times, or 0 if that is not known.
    double time_unit;
    // The usual time from one training row to the next, in that unit, or 0.
    double spacing;
    // The coverage that the fit was given, or 0.
    double coverage;
    // The values in a sample.
    size_t channels;
    // The further numbers that a case has as a whole.
    size_t covariates;
    // The numbers in an answer.
    size_t outputs;
    // The labels or values that those are for. Most models have one.
    size_t targets;
    // What it is for.
    pathlearn_task task;
    // Whether the training cases had times.
    bool has_times;
} pathlearn_info;

// How a stream is set up. What is left at 0 comes from the model.
typedef struct pathlearn_options {
    // What an answer is from. A model that was not fitted on windows needs it.
    struct pathlearn_length window;
    // From one window to the next. By default it is the fit's, or with `changes` a quarter of the window.
    struct pathlearn_length stride;
    // As in a case.
    double time_unit;
    // As in a case.
    double time_scale;
    // What a change of label costs. Raise it for fewer changes.
    double change_cost;
    // As in a case. They are copied, and hold for every window.
    const double *covariates;
    // The most samples with times in a window of a duration. By default it is twice as many as in training.
    size_t most_rows;
    // Whether samples come with times. If not, their numbers from 0 stand for their times.
    bool has_times;
    // Whether `pathlearn_stream_memory` is to count on samples with gaps.
    bool has_gaps;
    // Whether to smooth the windows as a timeline does, and report where the label changes.
    bool changes;
} pathlearn_options;

// An open stream. It points to its model and its memory, which must stay where they are. It needs no closing.
typedef struct pathlearn_stream {
    // Private.
    double aligned[32];
    // Private.
    size_t words[64];
} pathlearn_stream;

// What a stream has to tell. Times are on the samples' clock.
typedef struct pathlearn_event {
    // Which of the rest count.
    pathlearn_event_kind kind;
    // Why a window has no answer.
    pathlearn_status status;
    // The time of a window's first sample, or that from which a new label holds.
    double start;
    // The time of the latest window's last sample.
    double time;
    // The new label, or -1 for a stretch that is unlike the training data.
    int32_t label;
    // Its arrays last until the next call of `pathlearn_stream_next`.
    struct pathlearn_answer answer;
} pathlearn_event;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Writes the most probable class of one of several labels, as its place among all `outputs`.
pathlearn_status pathlearn_best(const struct pathlearn_model *model,
                                const struct pathlearn_answer *answer,
                                size_t target,
                                size_t *best);

// Writes the two `ends` of an interval that holds a regressor's `target` in a share `coverage` of cases. With 0, the
// share is the one that the fit was given.
pathlearn_status pathlearn_interval(const struct pathlearn_model *model,
                                    const struct pathlearn_answer *answer,
                                    size_t target,
                                    double coverage,
                                    double *ends);

// As `pathlearn_interval`, for a label. Writes for each of its classes whether it is among the `members` of the set.
pathlearn_status pathlearn_set(const struct pathlearn_model *model,
                               const struct pathlearn_answer *answer,
                               size_t target,
                               double coverage,
                               bool *members);

// Writes the `size` of the memory in which `pathlearn_predict` can take any case of up to so many `rows`. `flags` is
// 0, or a sum of `PATHLEARN_TIMES` and `PATHLEARN_GAPS`. Most cases with times need far less than the longest.
pathlearn_status pathlearn_memory(const struct pathlearn_model *model, size_t rows, uint32_t flags, size_t *size);

// Writes the `answer` for a case, working in `size` bytes of `memory`. The answer's arrays lie in that memory.
pathlearn_status pathlearn_predict(const struct pathlearn_model *model,
                                   const struct pathlearn_case *given_case,
                                   void *memory,
                                   size_t size,
                                   struct pathlearn_answer *answer);

// Writes what a model takes and gives.
pathlearn_status pathlearn_describe(const struct pathlearn_model *model, struct pathlearn_info *info);

// The name, in UTF-8, of the item at `index` among those of a `kind`, such as `PATHLEARN_LABEL`. It is NULL if there is
// none, and lasts as long as the blob.
const char *pathlearn_name(const struct pathlearn_model *model, uint32_t kind, size_t index);

// Writes the `first` and the `count` of the outputs of a `PATHLEARN_TARGET`, or of the levels of a
// `PATHLEARN_COVARIATE`. A covariate that is a number has none. A case counts a level from its covariate's first.
pathlearn_status pathlearn_members(const struct pathlearn_model *model,
                                   uint32_t kind,
                                   size_t index,
                                   size_t *first,
                                   size_t *count);

// Checks the `size` bytes of a `blob`, and opens `model` on them. They are read in place, so they may lie in flash.
// They must start at a multiple of 8 bytes, and stay as they are while the model is used.
pathlearn_status pathlearn_open(struct pathlearn_model *model, const void *blob, size_t size);

// What a status means. The text is never null, and lasts for ever.
const char *pathlearn_status_text(int32_t status);

// Writes the `size` of the memory in which a stream can answer for every window. It also opens in less, if that holds
// its samples. A window that needs more is then unscored, with `PATHLEARN_NO_MEMORY`.
pathlearn_status pathlearn_stream_memory(const struct pathlearn_model *model,
                                         const struct pathlearn_options *options,
                                         size_t *size);

// Opens `stream` on `size` bytes of `memory`, which it keeps.
pathlearn_status pathlearn_stream_open(struct pathlearn_stream *stream,
                                       const struct pathlearn_model *model,
                                       const struct pathlearn_options *options,
                                       void *memory,
                                       size_t size);

// Stores one sample: a value for each channel, or NaN for a gap. Its `time` counts only with `has_times`, and must not
// be earlier than the one before. A refused sample is left out. Then call `pathlearn_stream_next` until nothing is due.
pathlearn_status pathlearn_stream_push(struct pathlearn_stream *stream, double time, const double *values);

// Ends a recording, which may make further events due. Once those are taken, the stream is as new.
pathlearn_status pathlearn_stream_finish(struct pathlearn_stream *stream);

// Does the work that the samples so far have made due, up to the next `event`. Returns whether there is one. If the
// call itself fails, there is none, and the event's `status` says why.
bool pathlearn_stream_next(struct pathlearn_stream *stream, struct pathlearn_event *event);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PATHLEARN_H */
