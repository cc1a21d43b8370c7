/* An operation's implementation: how its output is checked, how its kernels are launched, and which
 * libraries it calls. Only the runner links this half of an operation; both programs link its
 * description. */
#pragma once

#include "common/device/device.h"
#include "common/output/curve.h"
#include "engine/cuda/cublas.h"
#include "engine/operation/command-list.h"
#include "engine/operation/error-stats.h"

/* What one invocation of a variant, or one check of its output, works on. The arrays are in the
 * description's order, and NULL where they do not exist. Inputs are never written. The output and
 * the scratch memory start with arbitrary contents. */
typedef struct {
    const GxPoint *point;
    /* In the memory that the variant runs on. For a check, they are on the host. */
    void *arrays[GX_MAX_ARRAYS];
    void *scratch;                    /* in the same memory, and as aligned; NULL for a check */
    void *host_arrays[GX_MAX_ARRAYS]; /* for a variant that makes its own copies */
    GxBackend *backend;
    const GxDevice *device; /* NULL on the CPU */
    gpointer state;         /* set by a library's `open` */
    double budget_s;        /* the time that the point may take */
    /* For an operation that steps through time: continue from where the last invocation ended, not
     * from the input. Every invocation leaves the field in the output and, if the scheme needs it,
     * the field of one step earlier at the start of the scratch memory. */
    gboolean resumes;
    /* The emulator runs it only to check its output: it is not timed, counted or inspected. */
    gboolean is_only_checked;
    /* For a check: the code is a user's, which may add its terms in any order. */
    gboolean is_user_code;
    /* For a check: the inputs are those of the operation's GxTestInputs. */
    gboolean has_test_inputs;
} GxInvocation;

typedef void (*GxCpuFunc)(const GxInvocation *call);

/* A variant that calls a library. */
typedef struct {
    /* Prepares the library for this invocation, and may set its `state`. Returns the library's name
     * and version, which the caller does not free, or NULL on error. A missing library is
     * GX_ERROR_UNAVAILABLE. */
    const char *(*open)(GxInvocation *call, GError **error);
    gboolean (*run)(const GxInvocation *call,
                    GError **error); /* on a GPU, it only queues the work */
    GDestroyNotify free_state;
    /* For a CPU library: loads it before `open`, while the worker is still allowed to open
     * files. */
    void (*load)(void);
} GxLibraryImpl;

/* Test inputs are inputs on which rounding cannot hide a missing term. An operation needs them if
 * its error bound can hide one on other inputs. A user's code is also run on them, and `check`
 * judges the output. */
typedef struct {
    /* Returns how many rounds the test takes, or 0 if the point needs no test. It may change the
     * point's size, and parameters that are not compiled in. `stats` are from the check on the
     * run's own inputs. */
    guint (*plan)(GxPoint *point, const GxErrorStats *stats);
    /* Fills an input array for one round. */
    void (*fill)(const GxPoint *point, guint round, guint array, void *elements);
    /* Returns a translated sentence that says on which inputs the mistake shows. The caller frees
     * it. */
    char *(*describe)(const GxPoint *point);
} GxTestInputs;

/* Each operation defines one of these, called gx_NAME_impl. Only `check` and `rounding` are
 * required. */
typedef struct {
    /* Compares the output's elements from `first` up to `end` with the reference, and adds them to
     * `stats`. The range is the whole output, unless the output is drawn as a curve: that is
     * checked one column a call, on several threads at once. */
    void (*check)(const GxInvocation *call, guint64 first, guint64 end, GxErrorStats *stats);

    /* A sentence, marked with N_(), that says why a correct result can still have a visible
     * error. */
    const char *rounding;

    /* For a result that is not wrong: returns a translated explanation of its imprecision that is
     * more specific than `rounding`, or NULL to let the size of the error decide. The caller frees
     * it. */
    char *(*explain)(const GxInvocation *call, const GxErrorStats *stats);

    /* For a method that only approximates: returns the output's largest distance from the exact
     * answer, relative to that answer's largest value. `curve` is the output's curve, or NULL. */
    double (*method_error)(const GxInvocation *call, const GxCurve *curve);

    /* For an output that tells how long each thread worked: returns the share of the time for which
     * a warp's lanes had work, or 0 if the point's variant cannot be judged. */
    double (*busy_lanes)(const GxInvocation *call);

    /* Flags the poles in a curve's columns from `first` up to `end`. */
    void (*mark_poles)(const GxInvocation *call, GxCurve *curve, guint first, guint end);

    /* Fills an input that the description calls `generated`. */
    void (*generate)(const GxPoint *point, guint array, void *elements);

    /* In place of `generate`: fills only the elements from `first` up to `end`. Large arrays that
     * are filled on demand, page by page, get random values without it. */
    void (*generate_part)(const GxPoint *point, guint array, void *elements, guint64 first,
                          guint64 end);

    /* Returns a translated reason why the point's variant cannot solve this problem and is skipped;
     * or NULL. */
    const char *(*skip_reason)(const GxPoint *point);

    /* Writes the command list of a GPU variant. Without this, the list is the single launch that
     * the description gives. */
    void (*write_commands)(GxCommandList *list, const GxInvocation *call);

    GxTestInputs test; /* all NULL if the bound is always a few roundings of the element */

    GxLibraryImpl cpu_library; /* for a CPU variant with neither source nor linked code */
    GxLibraryImpl library;     /* for GX_VARIANT_LIBRARY */
} GxOperationImpl;

/* Ready-made `open` functions for OpenBLAS and for cuBLAS. The cuBLAS handle becomes the
 * invocation's `state`. */
const char *gx_impl_open_openblas(GxInvocation *call, GError **error);
const char *gx_impl_open_cublas(GxInvocation *call, GError **error);
/* The `load` of OpenBLAS. */
void gx_impl_load_openblas(void);

/* The next two functions are in operations/impl-lookup.c. */

/* Returns the operation's implementation, never NULL. A user's standalone kernel gets one without a
 * `check`. */
const GxOperationImpl *gx_operation_impl(const GxOperation *operation);

/* Returns the function of a CPU variant for the point's type and this processor's vector width, or
 * NULL if none is linked in. */
GxCpuFunc gx_impl_cpu_variant(const GxPoint *point);

/* An operation's cpu.c is compiled once for each of its types and each vector width, with `real`,
 * GX_REAL_TYPE and GX_VECTOR_BYTES defined. It registers each of its variants with GX_CPU_VARIANT,
 * and the linker gathers all the entries into one table. */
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
