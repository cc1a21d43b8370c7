/* Runs each fuzz target on its seeds, on mutated seeds, and on the inputs that once made it
 * fail. */
#include "common/util/file.h"
#include "fuzz.h"
#include "mutate.h"
#include "support/helpers.h"

typedef struct {
    const FuzzTarget *target;
    guint mutants;
} Plan;

static void test_seeds(gconstpointer data)
{
    const FuzzTarget *target = ((const Plan *)data)->target;
    g_autoptr(GPtrArray) seeds = fuzz_seeds(target);
    for (guint i = 0; i < seeds->len; i++)
        if (!target->feed(seeds->pdata[i]))
            g_error("Seed %u is refused: %s", i, fuzz_text(seeds->pdata[i]));
}

static void test_mutants(gconstpointer data)
{
    const Plan *plan = data;
    g_autoptr(GPtrArray) seeds = fuzz_seeds(plan->target);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint accepted = 0;
    for (guint i = 0; i < plan->mutants; i++) {
        gsize length = 0;
        const char *seed = g_bytes_get_data(seeds->pdata[i % seeds->len], &length);
        GString *text = g_string_new_len(seed, (gssize)length);
        for (int changes = g_rand_int_range(random, 1, 4); changes > 0; changes--)
            fuzz_mutate(text, random);
        g_autoptr(GBytes) mutant = g_string_free_to_bytes(text);
        /* If the target aborts, this file stays in the temporary folder. */
        fuzz_write("mutant", mutant);
        accepted += plan->target->feed(mutant);
    }
    g_assert_cmpuint(accepted, >, 0);
    g_assert_cmpuint(accepted, <, plan->mutants);
}

static const Plan plans[] = {
    {&fuzz_sizes, 200},   {&fuzz_expression, 1000},
    {&fuzz_npy, 300},     {&fuzz_csv, 200},
    {&fuzz_cuda, 80},     {&fuzz_rewriter, 80},
    {&fuzz_lesson, 100},  {&fuzz_experiment, 40},
    {&fuzz_protocol, 80}, {0},
};

/* A finding's file name starts with its target's name, and ends in .accepted or .refused. */
static void test_findings(void)
{
    g_autofree char *folder = test_project_path("tests/fuzz/findings");
    g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);
    guint count = 0;
    for (const char *name; (name = g_dir_read_name(names)); count++) {
        g_test_message("%s", name);
        const Plan *plan = plans;
        while (plan->target && !g_str_has_prefix(name, plan->target->name))
            plan++;
        g_assert_nonnull(plan->target);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GBytes) input = gx_file_read(path, G_MAXINT, NULL);
        g_assert_cmpstr(plan->target->feed(input) ? ".accepted" : ".refused", ==,
                        strrchr(name, '.'));
    }
    g_assert_cmpuint(count, >, 0);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    for (const Plan *plan = plans; plan->target; plan++) {
        const char *name = plan->target->name;
        g_test_add_data_func(gx_text("/%s/seeds", name).text, plan, test_seeds);
        g_test_add_data_func(gx_text("/%s/mutants", name).text, plan, test_mutants);
    }
    g_test_add_func("/findings", test_findings);
    return test_run();
}
