/* A compiler's messages, each at its line. */
#pragma once

#include "core/json.h"

typedef struct {
    char *file; /* NULL for a message that has no place */
    gint64 line;
    gboolean is_error;
    char *text;
} GxDiagnostic;

/* An empty GArray of GxDiagnostic. */
GArray *gx_diagnostics_new(void);

/* Leaves out a message that is there already. */
void gx_diagnostics_add(GArray *list, const char *file, gint64 line, gboolean is_error,
                        const char *text);

/* Adds what g++ or NVRTC printed. A log of a failure always adds an error. */
void gx_diagnostics_parse(GArray *list, const char *log, gboolean has_failed);

/* Whether one of the list's first `count` messages is an error, or a warning, at this line. */
gboolean gx_diagnostics_have_line(const GArray *list, guint count, const char *file, gint64 line,
                                  gboolean is_error);

/* The first error, or NULL. */
const GxDiagnostic *gx_diagnostics_error(const GArray *list);

/* As a compiler would print it. */
char *gx_diagnostic_spell(const GxDiagnostic *diagnostic);

/* As the member "messages". */
void gx_diagnostics_write(const GArray *list, JsonObject *object);
void gx_diagnostics_read(GArray *list, JsonObject *object);
