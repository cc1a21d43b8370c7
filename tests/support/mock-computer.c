#include "support/mock-computer.h"

#include <glib/gstdio.h>
#include <unistd.h>

static char *original_path, *private_cache;

/* For each mock library: its name in use_libraries(), its file in mocks/, and NVIDIA's file
 * name. */
static const char *const parts[][3] = {
    {"driver", "libcuda.so.1", "libcuda.so.1"},
    {"stub", "libstub.so.1", "libcuda.so.1"},
    {"nvml", "libnvidia-ml.so.1", "libnvidia-ml.so.1"},
    {"damaged-nvrtc", "libnvrtc.so.13", "libnvrtc.so.13"},
    {"cublas-12", "libany-cublas.so.1", "libcublas.so.12"},
    {"cublas-13", "libany-cublas.so.1", "libcublas.so.13"},
};

void test_doctor_init(int *argc, char ***argv)
{
    test_init(argc, argv);
    original_path = g_strdup(g_getenv("PATH"));
    private_cache = g_canonicalize_filename("cache", NULL);
    g_autofree char *data = g_canonicalize_filename("data", NULL);
    g_setenv("XDG_DATA_HOME", data, TRUE);
    g_setenv("HOME", "/nowhere", TRUE);
    g_unsetenv("WSL_DISTRO_NAME");
    g_unsetenv("SLURM_JOB_ID");
}

char *library_folder(const char *name)
{
    if (g_str_has_prefix(name, "nvrtc-"))
        return test_project_path(gx_text("_build-nvrtc/%s", name + strlen("nvrtc-")).text);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        GxText link = gx_text("%s/%s", name, parts[i][2]);
        if (g_str_equal(name, parts[i][0]) && g_mkdir(name, 0700) == 0)
            g_assert_no_errno(
                symlink(g_test_get_filename(G_TEST_BUILT, "mocks", parts[i][1], NULL), link.text));
    }
    return g_canonicalize_filename(name, NULL);
}

gboolean use_libraries(const char *scenario, const char *libraries)
{
    g_auto(GStrv) names = g_strsplit(libraries, " ", -1);
    g_autoptr(GString) folders = g_string_new(NULL);
    for (char **name = names; *name; name++) {
        g_autofree char *folder = library_folder(*name);
        if (g_str_has_prefix(*name, "nvrtc-") && !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
            g_test_skip("build-aux/fetch-nvrtc has not been run.");
            return FALSE;
        }
        g_string_append_printf(folders, "%s:", folder);
    }
    test_use_mock_gpus(scenario);
    g_setenv("GPU_EXPLORER_LIBRARY_PATH", folders->str, TRUE);
    g_setenv("PATH", "/nowhere", TRUE);
    g_setenv("XDG_CACHE_HOME", private_cache, TRUE);
    return TRUE;
}

void restore_programs(void)
{
    g_setenv("PATH", original_path, TRUE);
}

static void on_reply(const GxMessage *reply, gpointer checkup)
{
    if (gx_message_is(reply, "checkup"))
        *(GxDoctorReport **)checkup =
            gx_doctor_report_from_json(gx_json_object(reply->body, "checkup"));
}

GxDoctorReport *run_doctor(void)
{
    GxDoctorReport *checkup = NULL;
    guint id = gx_client_request(test_client(), gx_message_new("doctor"), on_reply, &checkup);
    wait_until(checkup);
    gx_client_forget(test_client(), id);
    return checkup;
}

const GxDoctorItem *find_check(const GxDoctorReport *checkup, const char *part, const char *device)
{
    for (guint i = 0; i < checkup->items->len; i++) {
        const GxDoctorItem *check = checkup->items->pdata[i];
        if (g_str_equal(check->part, part) && g_strcmp0(check->device, device) == 0)
            return check;
    }
    return NULL;
}

const GxDoctorItem *assert_check(const GxDoctorReport *checkup, const char *part,
                                 const char *device, GxDoctorState state, const char *words)
{
    const GxDoctorItem *check = find_check(checkup, part, device);
    if (check && check->state == state) {
        const char *texts[] = {check->found, check->version, check->path,
                               check->cost,  check->advice,  check->command};
        for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
            if (texts[i] && strstr(texts[i], words))
                return check;
    }
    g_error("“%s” is not in state %d with “%s”:\n%s", part, state, words,
            gx_doctor_report_to_string(checkup, FALSE));
}

void assert_ready(const GxDoctorReport *checkup, const char *ids)
{
    g_autofree char *joined = g_strjoinv(" ", checkup->ready);
    g_assert_cmpstr(joined, ==, ids);
}

void assert_result(const GxReport *report, guint index, GxStatus status, const char *words)
{
    const GxResult *result = test_result(report, index);
    if (result->status != status)
        g_error("result %u is %s: %s", index, gx_status_name(result->status), result->message);
    if (words)
        assert_contains(result->message, words);
}

GxReport *run(const char *line)
{
    g_autoptr(GxJob) job = test_job("%s --budget 0.1", line);
    return test_run_job(job);
}

void assert_adds(const char *device, GxStatus status, const char *words)
{
    g_autoptr(GxReport) report =
        run(gx_text("vector-add --variant naive --size 100 --device %s", device).text);
    assert_result(report, 0, status, words);
}
