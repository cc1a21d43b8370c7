/* Sizes and sweeps, and the points that the planner makes of them. */
#include "common/expression/sweep-parser.h"
#include "common/job/launch-config.h"
#include "fuzz.h"
#include "properties.h"

/* Appends a random count in a random notation, and returns its value. */
static guint64 append_count(GString *text, GRand *random)
{
    guint64 small = 1 + property_pick(random, 999), tenths = property_pick(random, 10),
            power = property_pick(random, 62),
            large = ((guint64)g_rand_int(random) << 29 | g_rand_int(random)) >> power | 1;
    switch (property_pick(random, 5)) {
    case 0:
        g_string_append_printf(text, "%dk", (int)small);
        return small * 1000;
    case 1:
        g_string_append_printf(text, "%d.%dM", (int)small, (int)tenths);
        return small * 1000000 + tenths * 100000;
    case 2:
        g_string_append_printf(text, "%de4", (int)small);
        return small * 10000;
    case 3:
        g_string_append_printf(text, "2^%d", (int)power);
        return (guint64)1 << power;
    default:
        large %= (guint64)1 << 53;
        g_string_append_printf(text, "%" G_GUINT64_FORMAT, large);
        return large;
    }
}

static void lists_are_read_back(GRand *random)
{
    static const char *const crosses[] = {"x", "X", " x ", "×"}, *const commas[] = {",", " , "};
    GxShape shapes[4];
    guint count = 1 + property_pick(random, G_N_ELEMENTS(shapes));
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        shapes[i].rank = 1 + property_pick(random, GX_MAX_RANK);
        for (guint axis = 0; axis < shapes[i].rank; axis++) {
            g_string_append(text, axis > 0 ? PICK(random, crosses)
                                  : i > 0  ? PICK(random, commas)
                                           : "");
            shapes[i].n[axis] = append_count(text, random);
        }
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) read = gx_parse_shapes(text->str, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(read->len, ==, count);
    for (guint i = 0; i < count; i++)
        if (!gx_shape_equal(&g_array_index(read, GxShape, i), &shapes[i]))
            g_error("Item %u of %s is misread", i, text->str);
}

static void ranges_double_to_their_end(GRand *random)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint64 low = append_count(text, random),
            high = append_count(g_string_append(text, ".."), random);
    g_autoptr(GArray) read = gx_parse_shapes(text->str, NULL);
    g_assert_cmpint(read != NULL, ==, low <= high);
    for (guint i = 0; read && i < read->len; i++) {
        gboolean is_last = i + 1 == read->len;
        g_assert_cmpint(low << i >= high, ==, is_last);
        g_assert_cmpuint(g_array_index(read, GxShape, i).n[0], ==, is_last ? high : low << i);
    }
}

static void numbers_are_read_back(GRand *random)
{
    double numbers[] = {property_number(random), property_number(random)};
    g_autoptr(GArray) read = gx_parse_numbers(
        gx_text("%s, %s", gx_format_exact(numbers[0]).text, gx_format_exact(numbers[1]).text).text,
        NULL);
    g_assert_nonnull(read);
    g_assert_cmpmem(read->data, read->len * sizeof(double), numbers, sizeof numbers);
}

/* Every size is planned with every block, in the smallest grid that has a thread for each
 * element. */
static void plans_cover_their_sizes(GRand *random)
{
    guint sizes[] = {1 + property_pick(random, 5000), 5001 + property_pick(random, 1 << 28)};
    guint blocks[] = {1 + property_pick(random, 512), 513 + property_pick(random, 512)};
    g_autoptr(GxJob) job = gx_job_new();
    gx_job_set(job, "operation", "vector-add");
    gx_job_set(job, "variant", "naive");
    gx_job_set(job, "size", gx_text("%u,%u", sizes[0], sizes[1]).text);
    gx_job_set(job, "block", gx_text("%u,%u", blocks[0], blocks[1]).text);
    g_autoptr(GxPlan) plan = gx_plan_new(job, fuzz_machine());
    g_assert_cmpuint(plan->points->len, ==, 4);
    for (guint i = 0; i < 4; i++) {
        const GxPoint *point = gx_plan_point(plan, i);
        guint size = sizes[i / 2], block = blocks[i % 2], grid = (size + block - 1) / block;
        g_assert_cmpuint(point->size.n[0], ==, size);
        g_assert_cmpuint(point->block.n[0], ==, block);
        g_assert_cmpuint(point->grid.n[0], ==, grid);
        g_assert_cmpfloat(gx_launch_coverage(point).idle_threads, ==, grid * block - size);
    }
}

void properties_add_sizes(void)
{
    property_add("/sizes/lists-are-read-back", lists_are_read_back, 500);
    property_add("/sizes/ranges-double-to-their-end", ranges_double_to_their_end, 500);
    property_add("/sizes/numbers-are-read-back", numbers_are_read_back, 1000);
    property_add("/sizes/plans-cover-their-sizes", plans_cover_their_sizes, 200);
}
