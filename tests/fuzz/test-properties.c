/* Runs the property tests of the parsers. */
#include "properties.h"
#include "support/helpers.h"

#include <math.h>

typedef struct {
    void (*property)(GRand *random);
    guint rounds;
} Trial;

static void run_trial(gconstpointer data)
{
    const Trial *trial = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(g_test_get_path()));
    for (guint round = 0; round < trial->rounds; round++)
        trial->property(random);
}

void property_add(const char *path, void (*property)(GRand *random), guint rounds)
{
    g_test_add_data_func_full(path, g_memdup2(&(Trial){property, rounds}, sizeof(Trial)), run_trial,
                              g_free);
}

guint property_pick(GRand *random, gsize count)
{
    return g_rand_int_range(random, 0, (int)count);
}

double property_number(GRand *random)
{
    int exponent = g_rand_boolean(random) ? g_rand_int_range(random, -1074, 1024)
                                          : g_rand_int_range(random, -4, 24);
    double number = ldexp(g_rand_double_range(random, -1, 1), exponent);
    return property_pick(random, 4) == 0 ? round(number) : number;
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    properties_add_sizes();
    properties_add_expression();
    properties_add_arrays();
    properties_add_cuda();
    properties_add_rewriter();
    properties_add_lesson();
    properties_add_json();
    return test_run();
}
