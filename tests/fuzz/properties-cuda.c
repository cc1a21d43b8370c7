/* Files of device code and host code, and what is extracted from them for a kernel. */
#include "common/util/format.h"
#include "properties.h"
#include "runner/cu-file/extract-device-code.h"

#define MAX_DECLARATIONS 12

typedef struct {
    GString *text;
    guint line;
    gboolean is_needed[MAX_DECLARATIONS];
} File;

/* Appends white space or a comment, whose braces and names must not be taken for code. */
static void append_gap(File *file, GRand *random)
{
    static const char *const gaps[] = {
        " ", " ", " ", "\n", "\n\n\n\n\n\n\n\n\n", " /* } d0\n */ ", " // { \" d1\n"};
    const char *gap = PICK(random, gaps);
    g_string_append(file->text, gap);
    for (; *gap; gap++)
        file->line += *gap == '\n';
}

/* In `words`, N is the declaration's name, U those that it uses, and L a name that says which line
 * it stands on. */
static void append_declaration(File *file, GRand *random, const char *words, guint index,
                               guint uses)
{
    g_auto(GStrv) tokens = g_strsplit(words, " ", -1);
    for (char **token = tokens; *token; token++) {
        if (g_str_equal(*token, "N") || g_str_equal(*token, "L"))
            g_string_append_printf(file->text, **token == 'N' ? "d%u" : "line%u",
                                   **token == 'N' ? index : file->line);
        else if (!g_str_equal(*token, "U"))
            g_string_append(file->text, *token);
        for (guint i = 0; g_str_equal(*token, "U") && i < index; i++)
            if (uses >> i & 1)
                g_string_append_printf(file->text, "+ d%u ", i);
        append_gap(file, random);
    }
}

/* The last declaration is the kernel. */
static File write_file(GRand *random)
{
    static const char *const device[] = {
        "__device__ int N ( int L ) { return '}' U ; }",
        "template < class T > __host__ __device__ T N ( T L ) { if ( L ) { return 1 U ; } }",
        "namespace ns { constexpr int N = L U ; }",
        "__constant__ float N [ 2 ] = { L , 1 U } ;",
        "struct N { int L [ 1 U ] ; void print ( ) { HOST ; } } ;",
        "typedef float N [ L U ] ;",
    };
    static const char *const host[] = {"int N ( int HOST ) { puts ( \"{\" U ) ; }",
                                       "std :: vector < int > N = { HOST U } ;"};
    File file = {g_string_new(NULL), 1};
    guint uses[MAX_DECLARATIONS], on_host = 0, last = MAX_DECLARATIONS - 1;
    for (guint i = 0; i <= last; i++) {
        gboolean is_host = i < last && property_pick(random, 4) == 0;
        guint some = g_rand_int(random);
        uses[i] = some & g_rand_int(random) & ~on_host & ((1U << i) - 1);
        on_host |= (guint)is_host << i;
        append_declaration(&file, random,
                           i == last ? "__global__ void N ( int * a ) { a [ L ] = 1 U ; }"
                           : is_host ? PICK(random, host)
                                     : PICK(random, device),
                           i, uses[i]);
    }
    for (guint i = MAX_DECLARATIONS, needed = 1U << last; i-- > 0;) {
        file.is_needed[i] = (needed >> i & 1) != 0;
        needed |= file.is_needed[i] ? uses[i] : 0;
    }
    return file;
}

/* With line markers as the tokeniser follows them. */
static GxTokens *extract(const char *text, GxExtractMode purpose)
{
    g_autoptr(GxOutline) outline = gx_outline_new(text, NULL);
    g_assert_nonnull(outline);
    gx_outline_keep(outline, (const char *[]){gx_text("d%d", MAX_DECLARATIONS - 1).text, NULL},
                    FALSE);
    g_autofree char *code = gx_extract_text(outline, purpose, GX_TYPE_F32);
    g_autoptr(GString) marked = g_string_new(code);
    g_string_replace(marked, "#line ", "# ", 0);
    return gx_tokens_new(marked->str);
}

static void just_what_is_needed_is_kept(GRand *random)
{
    File file = write_file(random);
    g_autoptr(GString) text = file.text;
    g_autoptr(GxTokens) kept = extract(text->str, GX_EXTRACT_GPU);
    for (guint i = 0; i < MAX_DECLARATIONS; i++) {
        gboolean is_kept = FALSE;
        for (const GxToken *at = kept->first; at < kept->end; at++)
            is_kept |= gx_token_is(at, gx_text("d%u", i).text);
        if (is_kept != file.is_needed[i])
            g_error("d%u is wrongly %s:\n%s", i, is_kept ? "kept" : "left out", text->str);
    }
    for (const GxToken *at = kept->first; at < kept->end; at++)
        g_assert_cmpstr(at->text, !=, "HOST");
}

static void lines_keep_their_numbers(GRand *random)
{
    g_autoptr(GString) text = write_file(random).text;
    g_autoptr(GxTokens) kept =
        extract(text->str, g_rand_boolean(random) ? GX_EXTRACT_GPU : GX_EXTRACT_EMULATOR);
    guint count = 0;
    for (const GxToken *at = kept->first; at < kept->end; at++) {
        if (!g_str_has_prefix(at->text, "line"))
            continue;
        g_assert_cmpstr(at->text, ==, gx_text("line%u", at->line).text);
        count++;
    }
    g_assert_cmpuint(count, >, 0);
}

static void a_lost_bracket_is_refused(GRand *random)
{
    g_autoptr(GString) text = write_file(random).text;
    g_autoptr(GxTokens) tokens = gx_tokens_new(text->str);
    const GxToken *at = tokens->first + property_pick(random, tokens->end - tokens->first);
    while (!gx_token_is_among(at, "( ) [ ] { }"))
        at++;
    text->str[at->offset] = ' ';
    g_assert_null(gx_outline_new(text->str, NULL));
}

void properties_add_cuda(void)
{
    property_add("/cuda/just-what-is-needed-is-kept", just_what_is_needed_is_kept, 200);
    property_add("/cuda/lines-keep-their-numbers", lines_keep_their_numbers, 200);
    property_add("/cuda/a-lost-bracket-is-refused", a_lost_bracket_is_refused, 200);
}
