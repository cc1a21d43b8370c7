/* A compiler's errors and warnings, parsed from its log. */
#pragma once

#include "common/json/json.h"
#include "common/util/for-each.h"

typedef struct {
    char *file; /* NULL for a message that names no line */
    gint64 line;
    gboolean is_error;
    char *text;
} GxDiagnostic;

/* Returns an empty GArray of GxDiagnostic, which is the `list` of the functions below. */
GArray *gx_diagnostics_new(void);

/* Adds a copy of the message, unless the list has it already. */
void gx_diagnostics_add(GArray *list, const char *file, gint64 line, gboolean is_error,
                        const char *text);

/* Adds the messages in a log of g++ or NVRTC. With `has_failed` at least one error is added: the
 * whole log, if none can be found in it. */
void gx_diagnostics_parse(GArray *list, const char *log, gboolean has_failed);

/* Returns whether one of the first `count` messages is at this line and of this severity. */
gboolean gx_diagnostics_have_line(const GArray *list, guint count, const char *file, gint64 line,
                                  gboolean is_error);

/* Returns NULL if there is no error. The result belongs to the list. */
const GxDiagnostic *gx_diagnostics_first_error(const GArray *list);

/* Returns "file:line: error: text", as a compiler would print it. The caller frees it. */
char *gx_diagnostic_to_string(const GxDiagnostic *diagnostic);

/* Shortens the message of a GX_ERROR_COMPILE to the compiler's first error. `error` may be NULL. */
void gx_diagnostics_keep_first_error(GError *error);

/* Write and read the member "messages" of `object`. */
void gx_diagnostics_write(const GArray *list, JsonObject *object);
void gx_diagnostics_read(GArray *list, JsonObject *object);
