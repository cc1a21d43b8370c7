/* The recordings in data/recordings must have been made with the current kernels. */
#include "common/operation/source-hash.h"
#include "common/result/report-formats.h"
#include "common/util/resources.h"
#include "support/helpers.h"

/* Returns a variant of the recording whose hash is missing or differs, or NULL. */
static const char *find_stale_variant(JsonObject *document)
{
    g_autoptr(GxReport) recording = gx_report_from_json(document, NULL);
    for (guint i = 0; i < recording->entries->len; i++) {
        const GxPoint *point = &gx_report_entry(recording, i)->point;
        const GxOperation *operation = gx_operation_find(point->operation->name, NULL);
        const GxVariant *variant = gx_operation_variant(operation, point->variant->name);
        const char *name = g_intern_string(gx_text("%s/%s", operation->name, variant->name).text);
        g_autofree char *hash = gx_source_hash(operation, variant);
        g_assert_cmpint(hash != NULL, ==, variant->source != NULL);
        if (g_strcmp0(hash, gx_json_string(gx_json_object(document, "source_hashes"), name, NULL)))
            return name;
    }
    return NULL;
}

static JsonObject *read_recording(const char *file)
{
    g_autofree char *text = gx_resource_text(gx_text("recordings/%s", file).text);
    return gx_json_parse(text, strlen(text), NULL);
}

static void test_none_is_stale(void)
{
    g_auto(GStrv) files = gx_resource_list("recordings");
    g_autoptr(GString) stale = g_string_new(NULL);
    g_assert_cmpuint(g_strv_length(files), >, 30);
    for (char **file = files; *file; file++) {
        g_autoptr(JsonObject) document = read_recording(*file);
        const char *variant = find_stale_variant(document);
        if (variant)
            g_string_append_printf(stale, " %s (%s)", *file, variant);
    }
    if (stale->len > 0)
        g_error("Make these again with build-aux/record, as their kernels have changed:%s",
                stale->str);
}

static void test_a_stale_one_is_named(void)
{
    g_autoptr(JsonObject) document = read_recording("transpose+blocks.json");
    gx_json_set_string(gx_json_object(document, "source_hashes"), "transpose/naive", "0");
    g_assert_cmpstr(find_stale_variant(document), ==, "transpose/naive");
}

static gboolean hash_alike(const char *one, const char *other)
{
    const GxOperation *matmul = gx_operation_find("matmul", NULL);
    g_autofree char *first = gx_source_hash_of_text(matmul, one),
                    *second = gx_source_hash_of_text(matmul, other);
    return g_str_equal(first, second);
}

static void test_what_a_hash_covers(void)
{
    g_autofree char *header = gx_resource_text("kernels/matmul/copy-ahead.h");
    g_assert_true(hash_alike("#include \"copy-ahead.h\"\n", header));
    g_assert_true(hash_alike("int x = 1;", "// One.\nint  x =\n    1; /* Only one. */"));
    g_assert_false(hash_alike("int x = 1;", "int x = 2;"));
    g_assert_false(hash_alike("int x;", "intx;"));
    g_assert_false(hash_alike("#define DEPTH 8\n", "#define DEPTH 16\n"));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/recordings/none-is-stale", test_none_is_stale);
    g_test_add_func("/recordings/a-stale-one-is-named", test_a_stale_one_is_named);
    g_test_add_func("/recordings/what-a-hash-covers", test_what_a_hash_covers);
    return test_run();
}
