#include "runner/cu-file/inline-includes.h"

#include "common/cxx/include-lookup.h"
#include "common/util/error.h"
#include "common/util/pasted-text.h"

#include <glib/gi18n.h>

#define MAX_BYTES ((gsize)8 << 20)

/* The preprocessor does not expand macros in a #pragma, and the compiler no longer knows them. With
 * these two, the macro in `#pragma unroll TILE` is expanded. */
static const char preamble[] = "#define __gx_pragma(words) _Pragma(#words)\n"
                               "#define __gx_unroll(count) __gx_pragma(unroll count)\n";

typedef struct {
    const GxJob *job;
    const GxOperation *operation;
    GString *text;
    GPtrArray *open; /* the names of the files that are being included */
} Inliner;

char *gx_line_name(const char *name)
{
    return g_strdelimit(g_strdup(name), "\"\\\n<", '_');
}

static void add_file(Inliner *self, const char *name, const char *source);

/* The error is written as a directive, so that it counts only in an #if branch that is compiled. */
static void add_refusal(Inliner *self, const char *name, const char *reason)
{
    g_autofree char *shown = gx_line_name(name);
    g_autofree char *message = g_strdup_printf(
        g_str_equal(reason, GX_REFUSED_KERNEL)
            ? _("“%s” is not read: it has a kernel, and could be another submission. To allow it, "
                "name its folder with -I, or under “Headers from” in the window.")
            : _("“%s” is not read: it lies outside the folder of the file that is checked. To "
                "allow it, name its folder with -I, or under “Headers from” in the window."),
        shown);
    g_string_append_printf(self->text, "#pragma GCC error \"%s\"\n",
                           g_strdelimit(message, "\"", '\''));
}

static void add_header(Inliner *self, const char *including, const char *name, gboolean is_quoted)
{
    g_auto(GStrv) paths = gx_include_paths(including, name);
    g_autofree char *built_in =
        self->operation && *name ? gx_operation_source(self->operation, paths[0]) : NULL;
    const char *path = g_hash_table_contains(self->job->code, paths[1]) &&
                               !g_hash_table_contains(self->job->code, paths[0])
                           ? paths[1]
                           : paths[0];
    const char *user_text = g_hash_table_lookup(self->job->code, path);
    const char *refusal = g_hash_table_lookup(self->job->refused, paths[0]);
    refusal = refusal ? refusal : g_hash_table_lookup(self->job->refused, paths[1]);
    if (!user_text && !built_in && refusal)
        add_refusal(self, name, refusal);
    else if (!user_text && !built_in)
        g_string_append_printf(
            self->text, is_quoted ? GX_MISSING_HEADER "\"%s\"\n" : GX_MISSING_HEADER "<%s>\n",
            name);
    else if (!g_ptr_array_find_with_equal_func(self->open, path, g_str_equal, NULL))
        add_file(self, path, user_text ? user_text : built_in);
}

/* Returns whether something was written in the directive's path. */
static gboolean replace_directive(Inliner *self, const char *name, const GxToken *directive)
{
    g_autofree char *header = gx_include_name(directive);
    g_autoptr(GxTokens) words = gx_tokens_new(directive->text + 1);
    gboolean is_pragma = gx_token_is(words->first, "pragma");
    if (header) {
        add_header(self, name, header, !gx_token_is(words->first + 1, "<"));
    } else if (is_pragma && gx_token_is(words->first + 1, "once")) {
        g_string_append_printf(self->text, "#define __gx_once_%x\n", g_str_hash(name));
    } else if (is_pragma && gx_token_is(words->first + 1, "unroll") &&
               words->end > words->first + 2) {
        g_autofree char *count = gx_tokens_to_string(words->first + 2, words->end);
        g_string_append_printf(self->text, "__gx_unroll(%s)\n", count);
    } else {
        return FALSE;
    }
    return TRUE;
}

static void add_file(Inliner *self, const char *name, const char *source)
{
    g_autofree char *plain = gx_pasted_text_clean(source);
    g_autoptr(GxTokens) tokens = gx_tokens_new(plain);
    g_autofree char *shown = gx_line_name(name);
    g_ptr_array_add(self->open, (gpointer)name);
    g_string_append_printf(self->text, "#ifndef __gx_once_%x\n#line 1 \"%s\"\n", g_str_hash(name),
                           shown);
    gsize copied = 0;
    for (const GxToken *at = tokens->first; at < tokens->end && self->text->len < MAX_BYTES; at++) {
        if (at->kind != GX_TOKEN_DIRECTIVE)
            continue;
        g_string_append_len(self->text, plain + copied, (gssize)(at->offset - copied));
        copied = at->offset + strlen(at->text);
        if (!replace_directive(self, name, at))
            g_string_append_printf(self->text, "%s\n", at->text);
        /* A #line follows every directive, since a #line in a skipped #if branch has no effect. */
        guint last = at->line;
        for (const char *c = at->text; *c; c++)
            last += *c == '\n';
        g_string_append_printf(self->text, "#line %u \"%s\"", last + 1, shown);
    }
    g_string_append_printf(self->text, "%s\n\n#endif\n", plain + copied);
    g_ptr_array_remove_index(self->open, self->open->len - 1);
}

char *gx_inline_includes(const GxJob *job, const GxOperation *operation, GError **error)
{
    const char *source = g_hash_table_lookup(job->code, job->file);
    if (!source)
        return gx_refuse_null(error, _("The job does not hold the text of “%s”."), job->file);
    if (g_hash_table_contains(job->refused, job->file))
        return gx_refuse_null(
            error,
            _("“%s” is a link to another file, so it is not marked as a submission. "
              "Check that file itself, or name its folder with -I."),
            job->file);
    g_autoptr(GString) text = g_string_new(preamble);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    add_file(&(Inliner){.job = job, .operation = operation, .text = text, .open = open}, job->file,
             source);
    if (text->len >= MAX_BYTES)
        return gx_refuse_null(error,
                              _("With its headers, the file is larger than the limit of %s."),
                              gx_format_bytes(MAX_BYTES).text);
    return g_string_free(g_steal_pointer(&text), FALSE);
}
