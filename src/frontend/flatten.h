/* A user's file and its headers as one text, for a preprocessor that need open no file. */
#pragma once

#include "core/job.h"
#include "core/token.h"

/* Headers come from the job's `code`, or else from the folder of `operation`, which may be NULL.
 * Any other #include is left as a line that starts with GX_ABSENT_HEADER and has its name. */
char *gx_flatten(const GxJob *job, const GxOperation *operation, GError **error);

#define GX_ABSENT_HEADER "#pragma gx_header "

/* The name in such a line, with its quotes or brackets; NULL for any other token. */
static inline const char *gx_absent_header(const GxToken *token)
{
    return g_str_has_prefix(token->text, GX_ABSENT_HEADER) ? token->text + strlen(GX_ABSENT_HEADER)
                                                           : NULL;
}

/* A file's name as it can stand between the quotes of a #line. */
char *gx_line_name(const char *name);
