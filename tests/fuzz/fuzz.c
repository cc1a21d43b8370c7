#include "fuzz.h"

#include "common/job/launch-config.h"
#include "program/files/array-file.h"
#include "program/recordings/recording-lookup.h"

#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

GPtrArray *fuzz_seeds(const FuzzTarget *target)
{
    GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    target->add_seeds(seeds);
    return seeds;
}

void fuzz_add_files(GPtrArray *seeds, const char *pattern)
{
    const char *tests = g_getenv("G_TEST_SRCDIR");
    g_assert_nonnull(tests);
    g_autofree char *whole = g_build_filename(tests, "..", pattern, NULL);
    glob_t found;
    if (glob(whole, 0, NULL, &found) != 0)
        g_error("No file matches %s", whole);
    for (gsize i = 0; i < found.gl_pathc; i++) {
        char *contents = NULL;
        gsize length = 0;
        g_assert_true(g_file_get_contents(found.gl_pathv[i], &contents, &length, NULL));
        g_ptr_array_add(seeds, g_bytes_new_take(contents, length));
    }
    globfree(&found);
}

void fuzz_add_texts(GPtrArray *seeds, const char *const *texts)
{
    for (; *texts; texts++)
        g_ptr_array_add(seeds, g_bytes_new(*texts, strlen(*texts)));
}

char *fuzz_text(GBytes *input)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(input, &length);
    return g_strndup(length ? data : "", length);
}

void fuzz_write(const char *name, GBytes *input)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(input, &length);
    /* In place, as file systems may wait for the disk when a file is emptied or replaced. */
    int file = open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    g_assert_cmpint(write(file, length ? data : "", length), ==, length);
    g_assert_no_errno(ftruncate(file, (off_t)length));
    close(file);
}

static void check_sentence(const char *text)
{
    if (!*text || !g_utf8_validate(text, -1, NULL))
        g_error("A message is empty, or is not UTF-8: %s", g_strescape(text, NULL));
}

void fuzz_check_outcome(gboolean succeeded, GError **error)
{
    if (succeeded) {
        g_assert_no_error(*error);
    } else {
        g_assert_nonnull(*error);
        check_sentence((*error)->message);
    }
    g_clear_error(error);
}

GxMachine *fuzz_machine(void)
{
    return (GxMachine *)gx_recording_machine();
}

gboolean fuzz_plan(const GxJob *job, const GxMachine *machine)
{
    g_autoptr(GxPlan) plan = gx_plan_new(job, machine);
    guint count = plan->points->len;
    g_assert_cmpint(count == 0, ==, gx_plan_refusal(plan) != NULL);
    g_assert_cmpuint(count, <=, GX_MAX_POINTS);
    for (guint i = 0; i < plan->notes->len; i++)
        check_sentence(((GxPlanNote *)plan->notes->pdata[i])->text);
    for (guint i = 0; i < count; i += MAX(count - 1, 1)) {
        const GxPoint *point = gx_plan_point(plan, i);
        if (point->block.rank > 0)
            gx_launch_coverage(point);
    }
    return count > 0;
}

void fuzz_plan_with_file(const char *source, gsize choice)
{
    static const char *const operations[] = {"vector-add", "matmul",       "histogram", "fft",
                                             "copy",       "image-filter", "heat"};
    g_autoptr(GxJob) job = gx_job_new();
    gx_job_set(job, "operation", operations[choice % G_N_ELEMENTS(operations)]);
    const GxOperation *operation = gx_operation_find(job->operation, NULL);
    gx_job_set(job, gx_text("input.%s", operation->arrays[0].name).text, source);
    g_autoptr(GError) error = NULL;
    GxArray *array = gx_array_file_load(source, operation, &operation->arrays[0], &error);
    if (!fuzz_checked_outcome(array != NULL, &error))
        return;
    gx_job_set_array(job, operation->arrays[0].name, array);
    fuzz_plan(job, fuzz_machine());
}
