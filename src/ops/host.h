/* The half of an operation that links into the runner alone: its reference and its libraries. */
#pragma once

#include "backend/cuda/cublas.h"
#include "core/device.h"
#include "ops/script.h"
#include "ops/tally.h"

/* One application. Arrays are in the order of the description, NULL where they do not exist.
 * Inputs are never written. The output and the scratch hold rubbish beforehand. */
typedef struct {
    const GxPoint *point;
    void *arrays[GX_MAX_ARRAYS];      /* where the variant runs; for a check, on the host */
    void *scratch;                    /* there too, aligned like them; NULL for a check */
    void *host_arrays[GX_MAX_ARRAYS]; /* for a variant that makes its own copies */
    GxBackend *backend;
    const GxDevice *device; /* NULL on the CPU */
    gpointer state;         /* a library's */
    double budget_s;        /* the point's */
    /* For an operation that steps through time: go on from where the last application ended, not
     * from the input. Every application leaves the field in the output and, if the scheme needs
     * it, the field of one step earlier at the start of the scratch. */
    gboolean resumes;
    /* For a check: the code is a user's, which may add its terms in any order. */
    gboolean is_users_code;
    /* For a check: the inputs are those of the operation's GxHostTest. */
    gboolean has_test_inputs;
} GxCall;

typedef void (*GxCpuFunc)(const GxCall *call);

typedef struct {
    /* Readies it for this call, and gives its name and version, which are not freed. A library
     * that is missing is GX_ERROR_UNAVAILABLE. It may set the call's `state`. */
    const char *(*open)(GxCall *call, GError **error);
    gboolean (*run)(const GxCall *call, GError **error); /* on a GPU, it only queues the work */
    GDestroyNotify free_state;
    /* For the CPU: loads it ahead of `open`, while the worker can still open files. */
    void (*load)(void);
} GxHostLibrary;

/* Inputs on which rounding cannot hide a missing term, for an operation whose bound can on others.
 * A user's code is applied to them too, and `check` judges the output. */
typedef struct {
    /* Returns how many applications the test takes, or 0 if the point needs none. It may change the
     * point's size, and parameters that are not compiled in. `tally` is from the run's inputs. */
    guint (*plan)(GxPoint *point, const GxTally *tally);
    /* Fills an input for one of those applications. */
    void (*fill)(const GxPoint *point, guint round, guint array, void *elements);
    /* Returns a new, translated sentence: that the result is wrong, and on which inputs. */
    char *(*describe)(const GxPoint *point);
} GxHostTest;

typedef struct {
    /* Compares output elements from `first` up to `end` with the reference. Only an output that is
     * drawn as a curve is checked in parts, a column to a call, on several threads at once. */
    void (*check)(const GxCall *call, guint64 first, guint64 end, GxTally *tally);

    /* Why a visible error can be no one's fault; a sentence marked with N_(). */
    const char *rounding;

    /* For a result that is not wrong: a better account than `rounding` of why it is imprecise, or
     * NULL to leave that to the size of the error. */
    char *(*explain)(const GxCall *call, const GxTally *tally);

    /* For a method that only approximates: the output's largest distance from the exact answer,
     * relative to that answer's largest value. `curve` is the output's, or NULL. */
    double (*method_error)(const GxCall *call, const GxCurve *curve);

    /* Sets the flags of a curve's columns from `first` up to `end`. */
    void (*mark_poles)(const GxCall *call, GxCurve *curve, guint first, guint end);

    /* Fills an input that the description calls `generated`. */
    void (*generate)(const GxPoint *point, guint array, void *elements);

    /* Why the point's variant cannot do this problem and is skipped, translated; or NULL. */
    const char *(*declines)(const GxPoint *point);

    /* Writes a GPU variant's script. Without this, each is the described launch alone. */
    void (*write_script)(GxScript *script, const GxCall *call);

    GxHostTest test; /* all NULL where the bound is always a few roundings of the element */

    GxHostLibrary cpu_library; /* for a CPU variant with neither source nor linked code */
    GxHostLibrary library;     /* for GX_VARIANT_LIBRARY */
} GxHostOperation;

/* The `open` of a library that is OpenBLAS, and of one that is cuBLAS, which becomes the state. */
const char *gx_host_open_openblas(GxCall *call, GError **error);
const char *gx_host_open_cublas(GxCall *call, GError **error);
/* The `load` of OpenBLAS. */
void gx_host_load_openblas(void);

const GxHostOperation *gx_host_operation(const GxOperation *operation);

/* The linked code of a CPU variant, for the point's type and this processor's vectors. */
GxCpuFunc gx_host_cpu_variant(const GxPoint *point);

/* An operation's cpu.c is compiled once for each of its types and each vector width, with `real`,
 * GX_REAL_TYPE and GX_VECTOR_BYTES defined. It names its functions with this macro, and the
 * linker gathers all the entries into one table. */
typedef struct {
    const char *operation;
    const char *variant;
    GxType type;
    int vector_bytes;
    GxCpuFunc run;
} GxCpuEntry;

#define GX_CPU_VARIANT(operation, variant, function)                                               \
    __attribute__((used,                                                                           \
                   section("gx_cpu_entries"))) static const GxCpuEntry *const entry_##function =   \
        &(const GxCpuEntry)                                                                        \
    {                                                                                              \
        operation, variant, GX_REAL_TYPE, GX_VECTOR_BYTES, function                                \
    }
