/* A finding is a fault, such as a race, that the tracer has found in a kernel, or a mistake in a
 * whole program's host code. Inspections, results of runs and programs' reports have lists of
 * findings. */
#pragma once

#include "common/json/json.h"
#include "common/util/for-each.h"

typedef enum {
    GX_FINDING_OUT_OF_BOUNDS,
    GX_FINDING_MISALIGNED,
    GX_FINDING_RACE,
    GX_FINDING_UNINITIALIZED,
    GX_FINDING_DIVERGENT_BARRIER,
    GX_FINDING_UNDEFINED_SHUFFLE,
    GX_FINDING_INPUT_CHANGED,
    /* Only whole programs have the rest. */
    GX_FINDING_DEVICE_MEMORY_ON_HOST,
    GX_FINDING_HOST_POINTER,
    GX_FINDING_COPY_DIRECTION,
    GX_FINDING_COPY_SIZE,
    GX_FINDING_ALLOCATION_TOO_SMALL,
    GX_FINDING_USE_AFTER_FREE,
    GX_FINDING_DOUBLE_FREE,
    GX_FINDING_INVALID_FREE,
    GX_FINDING_UNSYNCHRONIZED_ACCESS,
    GX_FINDING_NO_PEER_ACCESS,
    GX_FINDING_INVALID_ADDRESS,
    GX_FINDING_STACK_OVERFLOW,
    GX_FINDING_DIVISION_BY_ZERO,
    GX_FINDING_CRASH,
    GX_FINDING_UNCHECKED_LAUNCH,
    GX_FINDING_LOST_OUTPUT,
    GX_FINDING_TIMER_WITHOUT_WAIT,
    GX_FINDING_INVALID_HANDLE,
    GX_FINDING_FAILED_ASSERTION,
} GxFindingKind;

/* One fault, as it was at the first of its `count` occurrences. The `other` members are set only
 * for a race, or for a second barrier. */
typedef struct {
    char *kind, *message;
    char *file, *other_file;
    gint64 line, other_line;
    GxShape thread, block, other_thread, other_block;
    char *array; /* or NULL */
    gint64 index;
    gint64 launch, count;
} GxFinding;

/* Returns the kind's name in JSON, such as "out-of-bounds". */
const char *gx_finding_kind_name(GxFindingKind kind);

/* Returns a text in the form of a compiler's message: "k.cu:7: race: …". The caller frees it. */
char *gx_finding_describe(const GxFinding *finding);

/* Returns an empty GArray of GxFinding, which frees its findings' strings. */
GArray *gx_findings_new(void);

/* The first writes the list as the object's member "findings". The second appends that member's
 * entries to the list. */
void gx_findings_write(const GArray *findings, JsonObject *object);
void gx_findings_read(GArray *findings, JsonObject *object);
