#include "frontend/extract.h"

#include "core/error.h"
#include "frontend/flatten.h"
#include "frontend/provisions.h"

#include <glib/gi18n.h>

#define HALF_NAMES "half half2 __half __half2 __float2half __half2float"
#define HALF_TYPES                                                                                 \
    "struct __half { unsigned short x; }; typedef __half half; struct alignas(4) __half2 { "       \
    "__half x, y; }; typedef __half2 half2;"

/* The toolkit's headers. One is included only if the file does so and its device code has one of
 * the names. */
static const struct {
    const char *header; /* the start of its name */
    const char *names;
    const char *lack;
    const char *stand_in; /* the types that a kernel's parameters may have from it */
} toolkit[] = {
    {"mma.h", "wmma", N_("tensor cores")},
    {"mma.h", HALF_NAMES, N_("half precision"), HALF_TYPES},
    {"cuda_fp16.h", HALF_NAMES, N_("half precision"), HALF_TYPES},
    {"cuda_bf16.h", "__nv_bfloat16 nv_bfloat16", "bfloat16",
     "struct __nv_bfloat16 { unsigned short x; }; typedef __nv_bfloat16 nv_bfloat16;"},
    {"curand_kernel.h", "curand_init curand curand_uniform curand_normal", "cuRAND"},
    {"cuComplex.h", "cuComplex cuFloatComplex cuDoubleComplex", "cuComplex.h",
     "typedef float2 cuComplex, cuFloatComplex; typedef double2 cuDoubleComplex;"},
    {"cuda_pipeline", "__pipeline_commit", N_("asynchronous copies")},
    {"cub/", "cub", "CUB"},
    {"cuda/", "cuda", "libcu++"},
};

#define FOR_EACH_KEPT(token, declaration, outline)                                                 \
    const GxDeclaration *(declaration) = NULL;                                                     \
    for (const GxToken *(token) = NULL;                                                            \
         ((token) = gx_outline_next(outline, &(declaration), token));)

/* With its quotes or brackets, or NULL. */
static const char *absent_header(const GxToken *token)
{
    return strncmp(token->text, GX_ABSENT_HEADER, strlen(GX_ABSENT_HEADER)) == 0
               ? token->text + strlen(GX_ABSENT_HEADER)
               : NULL;
}

static const GxToken *find_use(const GxOutline *outline, const char *names)
{
    FOR_EACH_KEPT (token, declaration, outline) {
        if (declaration->kind != GX_DECLARATION_FRAME && gx_token_is_among(token, names))
            return token;
    }
    return NULL;
}

/* Where the code uses a row of `toolkit` that this directive includes, or NULL. */
static const GxToken *find_toolkit_use(const GxOutline *outline, const GxToken *directive,
                                       gsize row)
{
    const char *header = absent_header(directive);
    return header && g_str_has_prefix(header + 1, toolkit[row].header)
               ? find_use(outline, toolkit[row].names)
               : NULL;
}

static void add_toolkit(GString *text, const GxOutline *outline, GxPurpose purpose)
{
    FOR_EACH_DECLARATION (each, outline) {
        for (gsize i = 0; i < G_N_ELEMENTS(toolkit); i++) {
            if (!find_toolkit_use(outline, each->first, i))
                continue;
            /* In quotes, the name would be looked for in the working folder too. */
            const char *name = absent_header(each->first) + 1;
            if (purpose == GX_FOR_GPU)
                g_string_append_printf(text, "#line %u \"%s\"\n#include <%.*s>\n",
                                       each->first->line, each->first->file,
                                       (int)strcspn(name, "\">"), name);
            else if (toolkit[i].stand_in && !strstr(text->str, toolkit[i].stand_in))
                g_string_append_printf(text, "%s\n", toolkit[i].stand_in);
        }
    }
}

gboolean gx_extract_check_emulable(const GxOutline *outline, GError **error)
{
    const GxToken *use = find_use(outline, "asm __asm __asm__");
    const char *lack = N_("inline PTX");
    FOR_EACH_DECLARATION (each, outline) {
        for (gsize i = 0; !use && i < G_N_ELEMENTS(toolkit); i++) {
            use = find_toolkit_use(outline, each->first, i);
            lack = toolkit[i].lack;
        }
    }
    FOR_EACH_KEPT (token, declaration, outline) {
        if (!use && gx_token_is(token, "<") && gx_token_is(token + 1, "<") &&
            gx_token_is(token + 2, "<")) {
            use = token;
            lack = N_("launches from within a kernel");
        }
    }
    g_autofree char *text =
        use ? g_strdup_printf(_("the emulator has no %s; this kernel needs a GPU"), _(lack)) : NULL;
    if (use)
        gx_outline_refuse(use, text, error);
    return !use;
}

static GHashTable *list_declared(const GxOutline *outline)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_DECLARATION (each, outline) {
        for (guint i = 0; each->is_kept && !gx_declaration_has(each, "std") && i < each->names->len;
             i++)
            g_hash_table_add(names, (gpointer)((GxToken *)each->names->pdata[i])->text);
    }
    return names;
}

gboolean gx_extract_is_generic(const GxOutline *outline)
{
    g_autoptr(GHashTable) declared = list_declared(outline);
    return find_use(outline, "real real2") && !g_hash_table_contains(declared, "real");
}

typedef struct {
    GString *text;
    gboolean has_lines;
    const char *file;
    guint line;
} Writer;

static void write_token(Writer *writer, const GxToken *token)
{
    GString *text = writer->text;
    gboolean is_directive = token->kind == GX_TOKEN_DIRECTIVE;
    gboolean is_near = token->file == writer->file && token->line >= writer->line + is_directive &&
                       token->line < writer->line + 8;
    if (writer->has_lines && !is_near)
        g_string_append_printf(text, "\n#line %u \"%s\"\n", token->line, token->file);
    for (; writer->has_lines && is_near && writer->line < token->line; writer->line++)
        g_string_append_c(text, '\n');
    if (!token->is_joined && text->str[text->len - 1] != '\n')
        g_string_append_c(text, ' ');
    g_string_append(text, token->text);

    writer->line = token->line;
    writer->file = is_directive || strchr(token->text, '\n') ? NULL : token->file;
}

/* Where threads that have not returned early arrive: the closing brace, or a last `return;`. */
static gboolean is_end_of_kernel(const GxDeclaration *declaration, const GxToken *token)
{
    const GxToken *last = declaration->end - 1;
    if (gx_token_is(last - 2, "return") && gx_token_is_among(last - 3, "; { }"))
        last -= 2;
    return declaration->kind == GX_DECLARATION_KERNEL && declaration->body && token == last &&
           gx_token_is_among(last - 1, "; { }");
}

static gboolean is_left_out(const GxDeclaration *declaration, const GxToken *token,
                            GxPurpose purpose)
{
    return absent_header(token) ||
           (gx_token_is(token, "std") && gx_token_is(token + 1, "::") &&
            gx_provisions_are_global(token[2].text)) ||
           (purpose >= GX_FOR_SIGNATURE && declaration->body && token > declaration->body &&
            token < declaration->end - 1 && !gx_declaration_has(declaration, "constexpr"));
}

char *gx_extract_text(const GxOutline *outline, GxPurpose purpose, GxType real)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal),
                          declared = list_declared(outline);
    g_autoptr(GString) code = g_string_new("\n");
    Writer writer = {code, purpose != GX_FOR_KEY};
    FOR_EACH_KEPT (token, declaration, outline) {
        if (is_left_out(declaration, token, purpose)) {
            g_string_append(code, token->is_joined || token->kind != GX_TOKEN_NAME ? "" : " ");
            continue;
        }
        if (purpose == GX_FOR_EMULATOR && is_end_of_kernel(declaration, token))
            g_string_append(code, writer.file ? " GX_RAN_TO_END " : "\nGX_RAN_TO_END ");
        write_token(&writer, token);
        g_hash_table_add(used, (gpointer)token->text);
    }

    g_autofree char *provisions = gx_provisions_for(used, declared, real);
    GString *text = g_string_new(NULL);
    add_toolkit(text, outline, purpose);
    g_string_append_printf(text, "%s%s\n", provisions, code->str);
    return g_string_free(text, FALSE);
}

static gboolean is_quoted_in(const char *log, const char *name)
{
    g_autofree char *by_gcc = g_strdup_printf("‘%s’ was not declared", name),
                    *by_nvrtc = g_strdup_printf("\"%s\" is undefined", name);
    return strstr(log, by_gcc) || strstr(log, by_nvrtc);
}

void gx_extract_explain(const GxOutline *outline, GError **error)
{
    if (!error || !g_error_matches(*error, GX_ERROR, GX_ERROR_COMPILE))
        return;
    GString *log = g_string_new((*error)->message);
    gboolean lacks_name = strstr(log->str, "declared") || strstr(log->str, "is undefined") ||
                          strstr(log->str, "name a type");
    FOR_EACH_DECLARATION (each, outline) {
        const GxToken *name = each->names->len > 0 ? each->names->pdata[0] : each->first;
        const char *header = absent_header(each->first);
        g_autofree char *hint = NULL;
        if (each->kind == GX_DECLARATION_HOST && is_quoted_in((*error)->message, name->text))
            hint = g_strdup_printf(
                _("“%s” is the host’s; a kernel can use it only if it is marked __device__"),
                name->text);
        else if (header && lacks_name && *header == '"')
            hint = g_strdup_printf(_("the header %s was not found, and is left out"), header);
        if (hint)
            g_string_append_printf(log, "\n%s:%u: warning: %s", name->file, name->line, hint);
    }
    g_free((*error)->message);
    (*error)->message = g_string_free(log, FALSE);
}
