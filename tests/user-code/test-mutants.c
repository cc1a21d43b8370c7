/* Mutation testing of the checks on a user's kernel. Puts one mistake at a time into the built-in
 * kernels and the tutorials, and runs each of these mutants as a user's file. A mutant that passes
 * must be listed in data/mutants-equivalent.tsv, with the reason why it is still right. `-m
 * thorough` tries them all; the default is a sample. */
#include "support/helpers.h"

#include <unistd.h>

#define SAMPLE_STEP 23
#define SIZE_NAME "(?:[nmkNwh]|n[xyz]|size|rows|columns|cols|width|height|count|length)"

typedef struct {
    const char *name;
    const char *pattern;     /* matched in code without comments; its group 1 is replaced */
    const char *replacement; /* NULL to put the kernel's other size in its place */
    gboolean ends_only;      /* only the first and the last match are mutated */
} Mutation;

/* (*SKIP)(*FAIL) passes over the heads of loops, and over declarations. */
static const Mutation mutations[] = {
    {.name = "barrier",
     .pattern = "((?:__syncthreads|\\w+\\.sync|cg::sync)\\(\\w*\\));",
     .replacement = "(void)0"},
    {.name = "bounds",
     .pattern = "for \\([^{]*?;[^;]*;(*SKIP)(*FAIL)| (?:<|>=) (" SIZE_NAME ")\\b(?! [-+*/])",
     .replacement = "(1LL << 40)"},
    {.name = "atomic", .pattern = "\\b(atomic)(?:Add|Max|Min|Or|CAS)\\(", .replacement = "plain"},
    {.name = "index",
     .pattern = "(?:__shared__|__constant__|__device__ \\w+ \\w+\\[).*(*SKIP)(*FAIL)|"
                "\\b\\w+ \\w+\\[[^]]*\\](?:\\[[^]]*\\])*(?:;| = \\{)(*SKIP)(*FAIL)|"
                "\\w\\[[^][?<>&|^]*[a-z][^][?<>&|^]*(\\])",
     .replacement = " + 1]",
     .ends_only = TRUE},
    {.name = "sizes",
     .pattern = "\\* (?:\\(size_t\\))?([nmkwh]|nx|ny|rows|columns|cols|width|height)\\b"},
};

/* What the "atomic" mutation calls. */
static const char plain_functions[] =
    "template <class T, class U> __device__ T plainAdd(T *p, U v) { T o = *p; *p = o + v; return "
    "o; }"
    "template <class T, class U> __device__ T plainMax(T *p, U v) { T o = *p; *p = o > v ? o : v; "
    "return o; }"
    "template <class T, class U> __device__ T plainMin(T *p, U v) { T o = *p; *p = o < v ? o : v; "
    "return o; }"
    "template <class T, class U> __device__ T plainOr(T *p, U v) { T o = *p; *p = o | v; return o; "
    "}"
    "template <class T, class U> __device__ T plainCAS(T *p, U c, U v) { T o = *p; if (o == c) *p "
    "= "
    "v; return o; }\n";

typedef struct {
    char *name; /* matmul/4-tiled.cu, or tutorials/saxpy.cu */
    char *text;
    char *options;
} Subject;

typedef enum {
    CAUGHT_BY_VERDICT,
    CAUGHT_BY_OUTPUT, /* a tutorial has no reference, so it is compared with the original's arrays
                       */
    EQUIVALENT,
    N_OUTCOMES,
} Outcome;

static guint counts[G_N_ELEMENTS(mutations)][N_OUTCOMES], n_originals;

static void free_subject(gpointer data)
{
    Subject *subject = data;
    g_free(subject->name);
    g_free(subject->text);
    g_free(subject->options);
    g_free(subject);
}

/* Returns the text with spaces in place of its comments and of its host functions. */
static char *device_code_of(const char *text)
{
    char *code = g_strdup(text);
    for (char *comment = code; (comment = strstr(comment, "//"));)
        memset(comment, ' ', strcspn(comment, "\n"));
    for (char *start = code, *end; (end = strstr(start, "\n}")); start = end + 2)
        if (!g_strstr_len(start, end - start, "__global__") &&
            !g_strstr_len(start, end - start, "__device__"))
            memset(start, ' ', end - start);
    return code;
}

/* Returns the size that a student could confuse with this one, if the kernel has it; else NULL. */
static const char *other_size(const char *code, const char *size)
{
    static const char *const pairs[][2] = {
        {"n", "k"},       {"m", "n"},          {"w", "h"},         {"nx", "ny"},
        {"rows", "cols"}, {"rows", "columns"}, {"width", "height"}};
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(pairs); i++) {
        const char *one = pairs[i / 2][i % 2], *other = pairs[i / 2][1 - i % 2];
        GxText declared = gx_text("__global__[^{]*\\bint %s[,)]", other);
        if (g_str_equal(one, size) && g_regex_match_simple(declared.text, code, 0, 0))
            return other;
    }
    return NULL;
}

/* Returns the texts of the subject's mutants of one kind. */
static GPtrArray *mutate(const Subject *subject, const Mutation *mutation)
{
    GPtrArray *mutants = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *code = device_code_of(subject->text);
    g_autoptr(GRegex) regex = g_regex_new(mutation->pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 1, &start, &end);
        g_autofree char *old = g_match_info_fetch(match, 1);
        const char *new = mutation->replacement ? mutation->replacement : other_size(code, old);
        /* The other size is a parameter of the kernel, so the functions before it lack it. */
        if (new && (mutation->replacement || g_strstr_len(code, start, "__global__")))
            g_ptr_array_add(mutants,
                            g_strdup_printf("%s%.*s%s%s",
                                            g_str_equal(new, "plain") ? plain_functions : "", start,
                                            subject->text, new, subject->text + end));
    }
    if (mutation->ends_only && mutants->len > 2)
        g_ptr_array_remove_range(mutants, 1, mutants->len - 2);
    return mutants;
}

static TestOutput mark(const Subject *subject, const char *text)
{
    g_assert_true(g_file_set_contents("mutant.cu", text, -1, NULL));
    return test_cli("run mutant.cu --device emulator --force --timeout 20 %s", subject->options);
}

static gboolean is_listed_as_equivalent(const char *mutant)
{
    g_autofree char *list = test_read_data("mutants-equivalent.tsv"),
                    *start = g_strdup_printf("\n%s\t", mutant);
    return strstr(list, start) != NULL;
}

static Outcome judge(const Subject *subject, const char *text, const char *name,
                     const TestOutput *original)
{
    g_auto(TestOutput) output = mark(subject, text);
    /* A mutant that is refused, or that does not compile, would show nothing. */
    if (output.status > 1 || strstr(output.err, ": error: "))
        g_test_fail_printf("%s is not a valid kernel: %s", name, output.err);
    gboolean differs =
        g_str_has_prefix(subject->name, "tutorials/") && !g_str_equal(output.out, original->out);
    Outcome outcome = output.status != 0 ? CAUGHT_BY_VERDICT
                      : differs          ? CAUGHT_BY_OUTPUT
                                         : EQUIVALENT;
    g_test_message("%s: %s", name,
                   outcome == CAUGHT_BY_VERDICT ? output.err
                   : differs                    ? "differs"
                                                : "passes");
    if (outcome == EQUIVALENT && !is_listed_as_equivalent(name))
        g_test_fail_printf("%s was not caught:\n%s", name, text);
    if (outcome != EQUIVALENT && is_listed_as_equivalent(name))
        g_test_fail_printf("%s is listed as right, but was caught: %s", name, output.err);
    return outcome;
}

static GxText name_of(const Subject *subject, gsize kind, guint index)
{
    return gx_text("%s %s %u", subject->name, mutations[kind].name, index + 1);
}

static gboolean is_sampled(GxText name)
{
    return g_test_thorough() || g_str_hash(name.text) % SAMPLE_STEP == 0;
}

static void test_subject(gconstpointer data)
{
    const Subject *subject = data;
    g_auto(TestOutput) original = mark(subject, subject->text);
    n_originals++;
    if (original.status != 0)
        g_test_fail_printf("%s fails unchanged: %s", subject->name, original.err);
    for (gsize kind = 0; kind < G_N_ELEMENTS(mutations); kind++) {
        g_autoptr(GPtrArray) mutants = mutate(subject, &mutations[kind]);
        for (guint i = 0; i < mutants->len; i++) {
            GxText name = name_of(subject, kind, i);
            if (!is_sampled(name))
                continue;
            counts[kind][judge(subject, mutants->pdata[i], name.text, &original)]++;
        }
    }
}

static gboolean has_sampled_mutant(const Subject *subject)
{
    for (gsize kind = 0; kind < G_N_ELEMENTS(mutations); kind++) {
        g_autoptr(GPtrArray) mutants = mutate(subject, &mutations[kind]);
        for (guint i = 0; i < mutants->len; i++)
            if (is_sampled(name_of(subject, kind, i)))
                return TRUE;
    }
    return FALSE;
}

/* Takes ownership of the strings. */
static void add_subject(char *name, char *text, char *options)
{
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){.name = name, .text = text, .options = options};
    if (g_test_thorough() || has_sampled_mutant(subject))
        g_test_add_data_func_full(gx_text("/mutants/%s", name).text, subject, test_subject,
                                  free_subject);
    else
        free_subject(subject);
}

/* Small sizes that no block divides; with several blocks along each axis for the largest tiles. */
static const char *options_for(const GxOperation *operation)
{
    static const char *const by_rank[] = {"--size 1543,20011", "--size 37x53,150x131",
                                          "--size 37x53x45,150x131x20"};
    if (operation->needs_powers_of_two)
        return "--size 4,8192";
    if (operation->stability.parameter)
        return "--size 37x53,150x131 --set steps=9";
    /* Sharpening uses all that a blur does, and the pixel in the centre too. */
    if (g_str_equal(operation->name, "image-filter"))
        return "--size 37x53,101x75 --set filter=sharpen --set radius=3";
    if (g_str_equal(operation->name, "automaton"))
        return "--size 1543 --set steps=70";
    return by_rank[MIN(gx_operation_rank(operation),
                       g_str_equal(operation->name, "hadamard") ? 2 : 3) -
                   1];
}

static void add_built_ins(void)
{
    for (const GxOperation *const *each = gx_operations; *each; each++) {
        const GxOperation *operation = *each;
        for (const GxVariant *variant = operation->variants; variant->name; variant++)
            if (variant->kind == GX_VARIANT_KERNEL && operation->entry &&
                operation->origin == GX_ORIGIN_BUILT_IN)
                add_subject(g_strdup_printf("%s/%s", operation->name, variant->source),
                            gx_operation_source(operation, variant->source),
                            g_strdup_printf("--as %s --like %s --variant '' %s", operation->name,
                                            variant->name, options_for(operation)));
    }
}

/* A tutorial is run as its first line says, and prints the whole of each array that it expects. */
static void add_tutorial(const char *file)
{
    char *name = g_strconcat("tutorials/", file, NULL), *text = test_read_data(name);
    g_autoptr(GRegex) regex =
        g_regex_new("^// (?:run: (.*)|expect: ([^[ ]+))", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *options = g_string_new(NULL);
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_string_append_printf(options, parts[2] ? " --print %s" : " %s",
                               parts[2] ? parts[2] : parts[1]);
    }
    add_subject(name, text, g_string_free(options, FALSE));
}

static void add_tutorials(void)
{
    g_autofree char *path = test_data_path("tutorials"),
                    *headers = test_data_path("tutorials/common");
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *file; (file = g_dir_read_name(folder));)
        if (g_str_has_suffix(file, ".cu"))
            add_tutorial(file);
    g_assert_cmpint(symlink(headers, "common"), ==, 0);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_set_nonfatal_assertions();
    add_built_ins();
    add_tutorials();
    int status = test_run();
    g_print("# %u kernels were marked unchanged.\n", n_originals);
    for (gsize kind = 0; kind < G_N_ELEMENTS(mutations); kind++)
        g_print("# %s: %u caught by the verdict, %u by a tutorial's output, %u equivalent\n",
                mutations[kind].name, counts[kind][CAUGHT_BY_VERDICT],
                counts[kind][CAUGHT_BY_OUTPUT], counts[kind][EQUIVALENT]);
    return status;
}
