/* Launches, kernels and variables in many spellings, and what the token rewriter makes of them. */
#include "common/cxx/token.h"
#include "common/util/format.h"
#include "properties.h"
#include "runner/exec/build/rewriter.h"

#define MARKER "# 1 \"a.cu\"\n"

/* Returns the words with random white space between them. The word L becomes a name that says which
 * line it stands on. */
static char *spread(GRand *random, const char *words)
{
    static const char *const gaps[] = {" ", " ", " ", "\t", "\n", "\n\n"};
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    GString *text = g_string_new(MARKER);
    guint line = 1;
    for (char **word = list; *word; word++) {
        const char *gap = PICK(random, gaps);
        g_string_append(text, g_str_equal(*word, "L") ? gx_text("line%u", line).text : *word);
        g_string_append(text, gap);
        for (; *gap; gap++)
            line += *gap == '\n';
    }
    return g_string_free(text, FALSE);
}

/* Returns the tokens with a space after each, and with each name from spread() as L. Asserts that
 * those names are still on their lines. */
static char *normalise(const char *text)
{
    g_autoptr(GxTokens) tokens = gx_tokens_new(text);
    GString *words = g_string_new(NULL);
    for (const GxToken *at = tokens->first; at < tokens->end; at++) {
        gboolean says_line = g_str_has_prefix(at->text, "line");
        if (says_line)
            g_assert_cmpstr(at->text, ==, gx_text("line%u", at->line).text);
        g_string_append_printf(words, "%s ", says_line ? "L" : at->text);
    }
    return g_string_free(words, FALSE);
}

static char *rewrite(GRand *random, const char *words)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = spread(random, words), *rewritten = gx_rewrite_program(text, 0, &error);
    g_assert_no_error(error);
    return normalise(rewritten);
}

static void assert_has(const char *words, const char *part)
{
    g_autofree char *wanted = normalise(part);
    if (!strstr(words, wanted))
        g_error("“%s” is not in “%s”", wanted, words);
}

static void launch_becomes_two_calls(GRand *random)
{
    static const char *const before[] = {"",    "if ( a > b )", "else", "for ( ; ; )", "case 1 :",
                                         "{ }", "x ? f ( ) :",  "do",   "return"};
    static const char *const kernels[] = {"k",
                                          "ns :: k",
                                          ":: k",
                                          "k < float >",
                                          "( * p )",
                                          "table [ i ]",
                                          "s . p -> k",
                                          "A < B < 3 >> :: template k < ( 1 > 2 ) >",
                                          "( k < 2 > )",
                                          "t [ 1 ] [ i ]",
                                          "choose ( 1 , 2 )"};
    static const char *const values[] = {"1",
                                         "L",
                                         "dim3 ( 1 , L )",
                                         "n >> 1",
                                         "( a >> ( b ) )",
                                         "f < g < int >> ( )",
                                         "{ 1 , 2 }",
                                         "sizeof ( \">>>(\" )",
                                         "1 << n"};
    const char *start = PICK(random, before), *kernel = PICK(random, kernels);
    g_autofree char *shape = g_strconcat(PICK(random, values), " , ", PICK(random, values), NULL);
    const char *argument = PICK(random, values);
    g_autofree char *given = g_strdup_printf("void f ( ) { %s %s %s %s %s ( %s ) ; L ; }", start,
                                             kernel, g_rand_boolean(random) ? "<<<" : "<< <", shape,
                                             g_rand_boolean(random) ? ">>>" : ">> >", argument);
    g_autofree char *wanted =
        g_strdup_printf("void f ( ) { %s ( :: gx_configure ( %s ) , %s ( %s ) ) ; L ; }", start,
                        shape, kernel, argument);
    g_autofree char *result = rewrite(random, given);
    assert_has(result, wanted);
}

/* In each form, N is the parameter's name. One with no N gets a name from the rewriter. */
static void kernel_passes_each_parameter(GRand *random)
{
    static const char *const forms[] = {"int N",
                                        "const float * __restrict__ N",
                                        "unsigned long long N = 1 < 2",
                                        "T N",
                                        "const struct T N [ 4 ] [ 2 ]",
                                        "ns :: Pair < int , T * > N",
                                        "float ( * N ) ( int a , int b )",
                                        "typename T :: type const N",
                                        "decltype ( x ) N",
                                        "unsigned",
                                        "const T",
                                        "ns :: T *",
                                        "Pair < int , T >",
                                        "int [ ]"};
    static const char *const heads[] = {"__global__ void", "template < class T > void __global__",
                                        "extern \"C\" __global__ void __launch_bounds__ ( 64 , 2 )",
                                        "static __global__ void"};
    g_autoptr(GString) given = g_string_new(PICK(random, heads)), names = g_string_new(NULL),
                       call = g_string_new("__builtin_return_address(0)");
    g_string_append(given, " k (");
    for (guint i = 0, count = property_pick(random, 5); i < count; i++) {
        g_autoptr(GString) form = g_string_new(PICK(random, forms));
        GxText name = gx_text("p%u", i);
        if (g_string_replace(form, "N", name.text, 0) == 0)
            name = gx_text("gx_unnamed_%zu", names->len);
        g_string_append_printf(given, "%s %s", i > 0 ? " ," : "", form->str);
        g_string_append_printf(names, "%s%s", i > 0 ? "," : "", name.text);
        g_string_append_printf(call, ", ::gx_argument<decltype(%s)>(%s)", name.text, name.text);
    }
    g_string_append(given, " ) { L ; if ( L ) { return ; } } int L ;");
    g_autofree char *result = rewrite(random, given->str);
    assert_has(result, g_string_append(call, "); } int L;")->str);
    assert_has(result, gx_text("\"%s\"", names->str).text);
    g_assert_null(strstr(result, "__global__"));
    g_assert_null(strstr(result, "__launch_bounds__"));
}

static void each_variable_is_registered(GRand *random)
{
    static const char *const types[] = {"__device__ int", "static __constant__ const float",
                                        "Pair < int , T > __device__ __managed__",
                                        "__device__ struct S { int a , b ; }"};
    static const char *const forms[] = {"N",
                                        "* N",
                                        "N [ 2 ] [ L ]",
                                        "N = f ( 1 , 2 )",
                                        "N [ ] = { 1 , 2 }",
                                        "( * N ) ( int a , int b ) = g"};
    static const char *const others[] = {"", "__device__ int f ( int a ) ;",
                                         "extern __device__ int e ;",
                                         "struct A { __device__ A ( ) : m { 1 } { } int m ; } ;",
                                         "__host__ __device__ V operator < ( V a , V b ) { }"};
    g_autoptr(GString) given = g_string_new("namespace n { ");
    g_string_append_printf(given, "%s %s", PICK(random, others), PICK(random, types));
    guint count = 1 + property_pick(random, 3);
    for (guint i = 0; i < count; i++) {
        g_autoptr(GString) form = g_string_new(PICK(random, forms));
        g_string_replace(form, "N", gx_text("v%u", i).text, 0);
        g_string_append_printf(given, "%s %s", i > 0 ? " ," : "", form->str);
    }
    g_string_append_printf(given, " ; %s } int L ;", PICK(random, others));
    g_autofree char *result = rewrite(random, given->str);
    g_auto(GStrv) parts = g_strsplit(result, "gx_variable_registration", -1);
    g_assert_cmpuint(g_strv_length(parts), ==, count + 1);
    for (guint i = 0; i < count; i++)
        assert_has(parts[i + 1], gx_text("(\"v%u\", __builtin_addressof(v%u)", i, i).text);
}

/* In each case, the first is a statement and the second a part of what it must become. */
static void only_volatile_stores_take_turns(GRand *random)
{
    static const char *const cases[][2] = {
        {"v [ L ] += v [ L ] ;", "v [ L ] + = :: gx_after_turn ("},
        {"v [ L ] = x = x + L ;", "x = :: gx_after_turn ("},
        {"* ( volatile int * ) p = 0 ;", ") , * ( volatile int * ) p = 0 , :: gx_take_turn ("},
        {"while ( v [ L ] == 0 ) ;", "while ( :: gx_take_turn ("},
        {"for ( ; ; ) x = * v ;", ") , true ; ) x = * v ;"},
        {"p [ L ] = v [ L ] ;", "p [ L ] = v [ L ] ;"},
        {"x = v [ L ] <= L ;", "x = v [ L ] < = L ;"},
        {"{ volatile int * w = v + L , y = 1 ; }", "{ volatile int * w = v + L , y = 1 ; }"}};
    static const char *const before[] = {
        "", "if ( x )", "if ( x ) ; else", "case 1 :", "{ }", "again :", "do ; while ( 0 ) ;"};
    const char *const *chosen = PICK(random, cases);
    g_autofree char *given =
        g_strdup_printf("__device__ void f ( volatile int * v , int * p ) { %s %s L ; }",
                        PICK(random, before), chosen[0]);
    g_autofree char *result = rewrite(random, given);
    assert_has(result, chosen[1]);
}

static void plain_code_is_unchanged(GRand *random)
{
    static const char *const pieces[] = {"a << b ;",
                                         "A < B < C < int >>> ( x ) ;",
                                         "friend S & operator<<< T > ( S & , T ) ;",
                                         "puts ( \"k<<<1,1>>>()__global__\" ) ;",
                                         "R\"(__shared__)\"",
                                         "{",
                                         "}",
                                         "L",
                                         "__attribute__ ( ( __noinline__ ) )",
                                         "if ( texture < 3 ) ;",
                                         "asm ( \"nop\" ) ;"};
    g_autoptr(GString) words = g_string_new(NULL);
    for (guint i = property_pick(random, 12); i > 0; i--)
        g_string_append_printf(words, "%s ", PICK(random, pieces));
    g_autofree char *text = spread(random, words->str);
    g_autofree char *rewritten = gx_rewrite_program(text, 0, NULL);
    g_assert_cmpstr(rewritten, ==, text);
}

static void broken_launch_names_its_line(GRand *random)
{
    static const char *const launches[] = {"k <<< 1 >>> ( ) ;", "k <<< 1 , 2 >> ( ) ;",
                                           "k <<< 1 , 2 >>> ;", "k <<< 1 , 2 >>> ( ;"};
    g_autofree char *text = spread(random, PICK(random, launches));
    guint line = 0;
    for (const char *at = text; !g_str_has_prefix(at, "<<<"); at++)
        line += *at == '\n';
    g_autoptr(GError) error = NULL;
    g_assert_null(gx_rewrite_program(text, 0, &error));
    g_assert_nonnull(strstr(error->message, gx_text("a.cu:%u:", line).text));
}

void properties_add_rewriter(void)
{
    property_add("/rewriter/launches", launch_becomes_two_calls, 1000);
    property_add("/rewriter/parameters", kernel_passes_each_parameter, 500);
    property_add("/rewriter/variables", each_variable_is_registered, 500);
    property_add("/rewriter/volatile", only_volatile_stores_take_turns, 300);
    property_add("/rewriter/plain-code", plain_code_is_unchanged, 300);
    property_add("/rewriter/broken-launches", broken_launch_names_its_line, 100);
}
