#include "cudart/memory/source-text.h"

#include "cudart/base/session.h"
#include "cudart/memory/memory-lock.h"

typedef struct {
    const char *file;
    const void *purpose;
    int line;
    guint count;
} Visits;

static guint hash_visits(gconstpointer key)
{
    const Visits *visits = key;
    return g_direct_hash(visits->file) ^ g_direct_hash(visits->purpose) ^ visits->line;
}

static gboolean are_same_visits(gconstpointer first, gconstpointer second)
{
    const Visits *a = first, *b = second;
    return a->file == b->file && a->purpose == b->purpose && a->line == b->line;
}

guint gx_source_count_visit(GxCallSite site, const void *purpose)
{
    static GHashTable *table;
    GX_LOCK_MEMORY();
    if (!table)
        table = g_hash_table_new(hash_visits, are_same_visits);
    Visits key = {.file = site.file, .purpose = purpose, .line = site.line};
    Visits *visits = g_hash_table_lookup(table, &key);
    if (!visits) {
        visits = g_memdup2(&key, sizeof key);
        g_hash_table_add(table, visits);
    }
    return visits->count++;
}

/* Returns the line without its comment, or NULL. */
static char *code_of(GxCallSite site)
{
    char *text = site.file ? gx_call_site_text(site) : NULL;
    char *comment = text ? strstr(text, "//") : NULL;
    if (comment)
        *comment = '\0';
    return text;
}

static gboolean matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* `text` starts after a call's opening bracket. */
static char *find_argument(const char *text, guint argument)
{
    const char *start = text;
    int depth = 0;
    for (const char *at = text; *at; at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (depth > 0 || (depth == 0 && *at != ','))
            continue;
        if (argument == 0)
            return g_strstrip(g_strndup(start, at - start));
        if (depth < 0)
            break;
        argument--;
        start = at + 1;
    }
    return NULL;
}

char *gx_source_argument(GxCallSite site, const char *function, guint visit, guint argument)
{
    g_autofree char *text = code_of(site);
    if (!text)
        return NULL;
    g_autofree char *pattern = g_strdup_printf("\\b(?:%s)\\s*(?:<[^()]*>\\s*)?\\(", function);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_RAW, 0);
    guint n_calls = MAX(g_strv_length(parts), 1) - 1;
    if (n_calls == 0 || (n_calls > 1 && matches("\\b(if|else|for|while)\\b|\\?", text)))
        return NULL;
    return find_argument(parts[1 + visit % n_calls], argument);
}

gboolean gx_source_line_matches(GxCallSite site, const char *pattern)
{
    g_autofree char *text = code_of(site);
    return matches(pattern, text);
}

gboolean gx_source_file_matches(GxCallSite site, const char *pattern)
{
    JsonObject *files = gx_json_object(gx_session.start->body, "code");
    g_autofree char *outside_comments = g_strdup_printf("(?m)//.*(*SKIP)(*FAIL)|%s", pattern);
    return site.file && files && matches(outside_comments, gx_json_string(files, site.file, NULL));
}

gboolean gx_source_line_names(GxCallSite site, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("\\b\\Q%s\\E\\b", name);
    return gx_source_line_matches(site, pattern);
}

gboolean gx_source_may_be_bytes(GxCallSite site, const char *expression)
{
    if (matches("sizeof|[Bb]yte|BYTE|\\*\\s*[248]\\b|\\b[248]\\s*\\*", expression))
        return TRUE;
    g_auto(GStrv) words = g_regex_split_simple("\\W+", expression, G_REGEX_RAW, 0);
    for (char **word = words; *word; word++) {
        g_autofree char *definition =
            g_strdup_printf("(\\b%s\\s*\\*?=(?!=)|define\\s+%s\\b)[^;\\n]*sizeof", *word, *word);
        if (g_ascii_isalpha(**word) && gx_source_file_matches(site, definition))
            return TRUE;
    }
    return FALSE;
}

gboolean gx_source_counts_elements(GxCallSite site, const char *expression)
{
    g_autofree char *pattern =
        g_strdup_printf("(?<!\\w)\\Q%s\\E\\)?\\s*\\*\\s*sizeof|"
                        "sizeof\\s*\\([^()]*\\)\\s*\\*\\s*\\(?\\Q%s\\E(?!\\w)",
                        expression, expression);
    return !gx_source_may_be_bytes(site, expression) && gx_source_file_matches(site, pattern);
}

gsize gx_source_sizeof(const char *expression, const char *pointer, char **operand)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("\\bsizeof\\s*\\(\\s*([^()]*?)\\s*\\)", expression, G_REGEX_RAW, 0);
    if (g_strv_length(parts) != 3)
        return 0;
    *operand = g_strdup(parts[1]);
    if (g_str_has_suffix(*operand, "*") || g_strcmp0(*operand, pointer) == 0)
        return sizeof(void *);
    return matches("^(unsigned )?char$", *operand)                    ? 1
           : matches("^(unsigned )?short$", *operand)                 ? 2
           : matches("^((unsigned )?int|unsigned|float)$", *operand)  ? 4
           : matches("^(double|(unsigned )?long( long)?)$", *operand) ? 8
                                                                      : 0;
}
