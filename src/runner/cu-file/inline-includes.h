/* Joins a user's file and its headers into one text, so that the preprocessor opens no file. */
#pragma once

#include "common/cxx/token.h"
#include "common/job/job.h"

/* Headers come from the job's `code`, or else from the folder of `operation`, which may be NULL.
 * Any other #include becomes a line with GX_MISSING_HEADER and the header's name. The caller frees
 * the result. */
char *gx_inline_includes(const GxJob *job, const GxOperation *operation, GError **error);

#define GX_MISSING_HEADER "#pragma gx_header "

/* Returns the name in such a line, with its quotes or brackets, or NULL for any other token. */
static inline const char *gx_missing_header(const GxToken *token)
{
    return g_str_has_prefix(token->text, GX_MISSING_HEADER)
               ? token->text + strlen(GX_MISSING_HEADER)
               : NULL;
}

/* Returns a file's name as it can stand between the quotes of a #line. The caller frees it. */
char *gx_line_name(const char *name);
