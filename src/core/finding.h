/* A fault that tracing a kernel has found. Inspections and the results of runs both have lists of
 * them. */
#pragma once

#include "core/json.h"

typedef enum {
    GX_FINDING_OUT_OF_BOUNDS,
    GX_FINDING_MISALIGNED,
    GX_FINDING_RACE,
    GX_FINDING_UNINITIALIZED,
    GX_FINDING_DIVERGENT_BARRIER,
    GX_FINDING_UNDEFINED_SHUFFLE,
    GX_FINDING_INPUT_CHANGED,
} GxFindingKind;

/* The first of its repeats. The `other` members are for a race, or a second barrier. */
typedef struct {
    char *kind, *message;
    char *file, *other_file;
    gint64 line, other_line;
    GxShape thread, block, other_thread, other_block;
    char *array; /* or NULL */
    gint64 index;
    gint64 launch, count;
} GxFinding;

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them */
#define GX_FOR_ALL(type, each, list)                                                               \
    for (type * (each) = (type *)(list)->data;                                                     \
         (each) && (each) < (type *)(list)->data + (list)->len; (each)++)
/* NOLINTEND(bugprone-macro-parentheses) */

const char *gx_finding_kind_name(GxFindingKind kind);

/* Returns a new text, in the form of a compiler's message: "k.cu:7: race: …". */
char *gx_finding_describe(const GxFinding *finding);

/* Returns an empty GArray of GxFinding, which frees its findings' strings. */
GArray *gx_findings_new(void);

/* These write the list as the object's member "findings", and append that member to the list. */
void gx_findings_write(const GArray *findings, JsonObject *object);
void gx_findings_read(GArray *findings, JsonObject *object);

/* Whether findings that were read have all that is needed to show them. */
gboolean gx_findings_are_valid(const GArray *findings);
