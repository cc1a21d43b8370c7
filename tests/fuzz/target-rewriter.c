/* The steps that turn a whole program into C++, without the preprocessor between them. */
#include "common/cxx/token.h"
#include "fuzz.h"
#include "runner/exec/build/architecture-macro.h"
#include "runner/exec/build/execution-spaces.h"
#include "runner/exec/build/rewriter.h"

static guint count_lines(const char *text)
{
    guint lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static gboolean feed(GBytes *input)
{
    g_autofree char *bytes = fuzz_text(input), *valid = g_utf8_make_valid(bytes, -1);
    g_autofree char *raw = g_strconcat("#line 1 \"input.cu\"\n", valid, NULL),
                    *text = g_strconcat("# 1 \"input.cu\"\n", valid, NULL);
    g_autofree char *split = gx_architecture_macro_split(raw);
    if (!strstr(raw, "_CUDA_ARCH"))
        g_assert_cmpstr(split, ==, raw);

    g_autoptr(GError) error = NULL;
    gboolean obeys_rules = fuzz_checked_outcome(gx_execution_spaces_check(text, &error), &error);
    g_autofree char *rewritten = gx_rewrite_program(text, 0, &error);
    if (!fuzz_checked_outcome(rewritten != NULL, &error))
        return FALSE;
    g_assert_cmpuint(count_lines(rewritten), ==, count_lines(text));
    return obeys_rules;
}

static void add_seeds(GPtrArray *seeds)
{
    fuzz_add_files(seeds, "data/examples/*.cu");
    fuzz_add_files(seeds, "tests/data/programs/launch-syntax.cu");
    fuzz_add_files(seeds, "tests/data/programs/architecture-macro.cu");
}

const FuzzTarget fuzz_rewriter = {"rewriter", feed, add_seeds};
