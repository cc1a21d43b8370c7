/* The fuzz targets, which libFuzzer and the test suite share, and their helpers. */
#pragma once

#include "common/plan/plan.h"

/* Ends the declaration of a mock. meson.build has the linker send the function's calls to it. */
#define FUZZ_WRAPS(function) __asm__("__wrap_" #function)

typedef struct {
    const char *name;
    /* Passes the bytes to a parser, and uses the result as the program would. Returns whether the
     * parser accepted them, and aborts if an invariant is broken. */
    gboolean (*feed)(GBytes *input);
    /* Adds well-formed inputs, as GBytes. */
    void (*add_seeds)(GPtrArray *seeds);
} FuzzTarget;

extern const FuzzTarget fuzz_sizes, fuzz_expression, fuzz_npy, fuzz_csv, fuzz_cuda, fuzz_rewriter,
    fuzz_lesson, fuzz_experiment, fuzz_protocol;

GPtrArray *fuzz_seeds(const FuzzTarget *target);

/* `pattern` is a glob, from the top of the source tree. */
void fuzz_add_files(GPtrArray *seeds, const char *pattern);
void fuzz_add_texts(GPtrArray *seeds, const char *const *texts);

/* Returns the input up to its first zero byte. The caller frees it. */
char *fuzz_text(GBytes *input);

/* Puts the input in a file of the working directory. */
void fuzz_write(const char *name, GBytes *input);

/* Asserts that a parser either succeeded or set an error whose text a label can show. Clears the
 * error. */
void fuzz_check_outcome(gboolean succeeded, GError **error);

static inline gboolean fuzz_checked_outcome(gboolean succeeded, GError **error)
{
    fuzz_check_outcome(succeeded, error);
    return succeeded;
}

/* Returns a machine with a GPU and the emulator, made without a runner. */
GxMachine *fuzz_machine(void);

/* Plans the job, and works out what the window shows of its first and last points. Returns whether
 * the job would run. */
gboolean fuzz_plan(const GxJob *job, const GxMachine *machine);

/* Reads the file that `source` names as an input of some operation, which `choice` picks, and
 * plans a run on it. */
void fuzz_plan_with_file(const char *source, gsize choice);
