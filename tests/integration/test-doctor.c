/* `doctor`'s checks of the compiler and the cache, and the command itself, here and on other
 * machines. */
#include "engine/host/package-install-hints.h"
#include "support/mock-computer.h"

#include <glib/gstdio.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <unistd.h>

static void test_no_compiler(void)
{
    use_libraries("", "");
    g_autoptr(GxDoctorReport) checkup = run_doctor();
    g_autofree char *command = gx_package_command(GX_PACKAGE_COMPILER);
    const GxDoctorItem *check =
        assert_check(checkup, "compiler", "emulator", GX_DOCTOR_MISSING, "g++ is not installed.");
    g_assert_cmpstr(check->command, ==, command);
    assert_ready(checkup, "");
    assert_check(checkup, "loader", "emulator", GX_DOCTOR_OK, "Runs whole programs");
    assert_contains(gx_machine_default_device(test_machine())->problem, "g++");

    g_autoptr(GxReport) report = run("vector-add --variant cpu,naive --size 8");
    assert_result(report, 0, GX_STATUS_OK, NULL);
    assert_result(report, 1, GX_STATUS_SKIPPED, command ? command : "g++");
}

static void test_commands_by_distribution(void)
{
    static const char *const cases[][2] = {
        {"debian", "sudo apt install g++"},
        {"linuxmint ubuntu debian", "sudo apt install g++"},
        {"rocky rhel centos fedora", "sudo dnf install gcc-c++"},
        {"manjaro arch", "sudo pacman -S gcc"},
        {"nixos", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *command = gx_package_command_on(cases[i][0], FALSE, GX_PACKAGE_COMPILER);
        g_assert_cmpstr(command, ==, cases[i][1]);
    }
    g_autofree char *driver = gx_package_command_on("ubuntu debian", TRUE, GX_PACKAGE_DRIVER);
    g_assert_cmpstr(driver, ==, "ubuntu-drivers install");
}

static void use_cache(const char *folder)
{
    g_autofree char *path = g_canonicalize_filename(folder, NULL);
    g_setenv("XDG_CACHE_HOME", path, TRUE);
}

static void test_corrupt_cache(void)
{
    if (!use_libraries("13000 86:28", "driver nvrtc-13"))
        return;
    use_cache("corrupt");
    assert_adds("cuda:0", GX_STATUS_OK, NULL);
    g_autoptr(GDir) entries = g_dir_open("corrupt/gpu-explorer/kernels", 0, NULL);
    GxText entry = gx_text("corrupt/gpu-explorer/kernels/%s", g_dir_read_name(entries));
    g_autofree char *intact = NULL, *repaired = NULL;
    gsize length = 0, repaired_length = 0;
    g_assert_true(g_file_get_contents(entry.text, &intact, &length, NULL));
    intact[length / 2] ^= 1;
    g_assert_true(g_file_set_contents(entry.text, intact, (gssize)length, NULL));
    intact[length / 2] ^= 1;

    g_autoptr(GxDoctorReport) checkup = run_doctor();
    assert_check(checkup, "cache", NULL, GX_DOCTOR_NOTE, "Some are damaged");
    assert_ready(checkup, "cuda:0");
    g_assert_true(g_file_get_contents(entry.text, &repaired, &repaired_length, NULL));
    g_assert_cmpmem(repaired, repaired_length, intact, length);
}

/* Stops root from ignoring file permissions. For other users the call does nothing. */
static void drop_permission_override(gpointer data)
{
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
}

static JsonObject *ask_runner_alone(int *status)
{
    g_autofree char *runner = test_program("gpu-explorer-runner"), *out = NULL;
    g_assert_true(g_spawn_sync(NULL, (char *[]){runner, "--doctor", "--json", NULL}, NULL, 0,
                               drop_permission_override, NULL, &out, NULL, status, NULL));
    JsonObject *document = gx_json_parse(out, strlen(out), NULL);
    g_assert_cmpint(gx_json_int(document, "format", 0), ==, 1);
    return document;
}

static void test_read_only_cache(void)
{
    if (!use_libraries("13000 86:28", "driver nvrtc-13"))
        return;
    use_cache("/dev/null/cache");
    g_autoptr(GxDoctorReport) nowhere = run_doctor();
    assert_check(nowhere, "cache", NULL, GX_DOCTOR_BROKEN, "Set XDG_CACHE_HOME");
    assert_ready(nowhere, "cuda:0");

    use_cache("read only");
    g_assert_no_errno(g_mkdir_with_parents("read only/gpu-explorer/kernels", 0700));
    g_assert_no_errno(g_chmod("read only/gpu-explorer/kernels", 0500));
    int status = 0;
    g_autoptr(JsonObject) document = ask_runner_alone(&status);
    g_autoptr(GxDoctorReport) locked = gx_doctor_report_from_json(document);
    g_assert_cmpint(status, ==, 0);
    assert_ready(locked, "cuda:0");
    const GxDoctorItem *check =
        assert_check(locked, "cache", NULL, GX_DOCTOR_BROKEN, "Permission denied");

    restore_programs();
    g_assert_true(g_spawn_command_line_sync(check->command, NULL, NULL, &status, NULL));
    GStatBuf folder;
    g_assert_no_errno(g_stat("read only/gpu-explorer/kernels", &folder));
    g_assert_cmpint(folder.st_mode & 0777, ==, 0700);
}

static void test_page(void)
{
    use_libraries("13000 61:10 30:2", "driver nvml damaged-nvrtc");
    g_auto(TestOutput) output = test_cli("doctor");
    g_assert_cmpint(output.status, ==, 1);
    g_assert_true(g_regex_match_simple("\n✓ Driver +NVIDIA 555.1", output.out, 0, 0));
    g_assert_true(g_regex_match_simple("\n✗ cuda:0 +Stand-in 61.*\n  ✗ NVRTC +Version 13.0",
                                       output.out, 0, 0));
    assert_contains(output.out, "needs compute capability 3.5");
    assert_contains(output.out, "No kernel can run. Fix the items that are marked ✗.");

    g_autofree char *runner = test_program("gpu-explorer-runner"), *alone = NULL;
    g_assert_true(g_spawn_sync(NULL, (char *[]){runner, "--doctor", NULL}, NULL, 0, NULL, NULL,
                               &alone, NULL, &output.status, NULL));
    g_assert_cmpint(WEXITSTATUS(output.status), ==, 1);
    g_assert_cmpstr(strstr(alone, "✓ Driver"), ==, strstr(output.out, "✓ Driver"));
}

static GxDoctorReport *ask_program(const char *options, int status)
{
    g_auto(TestOutput) output = test_cli("doctor --json %s", options);
    g_assert_cmpint(output.status, ==, status);
    g_autoptr(JsonObject) document = gx_json_parse(output.out, strlen(output.out), NULL);
    g_assert_cmpint(gx_json_int(document, "format", 0), ==, 1);
    g_assert_cmpint(gx_json_flag(document, "can_run"), ==, status == 0);
    return gx_doctor_report_from_json(document);
}

/* These mocks of ssh and srun start the runner on this computer. Only a runner that they start sees
 * a driver. */
static void test_other_machines(void)
{
    if (!use_libraries("stub", "driver nvrtc-13"))
        return;
    g_autofree char *bin = g_canonicalize_filename("bin", NULL),
                    *runner = test_program("gpu-explorer-runner"),
                    *option = g_strdup_printf("--host lab --runner '%s'", runner),
                    *in_job = g_strdup_printf("--slurm= --runner '%s'", runner);
    g_assert_no_errno(g_mkdir(bin, 0700));
    test_write_script("bin/ssh",
                      "for last; do :; done\nGX_MOCK_GPUS='13000 86:28' exec /bin/sh -c \"$last\"");
    test_write_script("bin/srun", "while [ \"${1#-}\" != \"$1\" ]; do shift; done\n"
                                  "GX_MOCK_GPUS=13000 SLURM_JOB_ID=7 exec \"$@\"");
    g_assert_no_errno(symlink("/bin/sh", "bin/sh"));
    g_assert_no_errno(symlink("/usr/bin/env", "bin/env"));
    g_setenv("PATH", bin, TRUE);
    g_autoptr(GxDoctorReport) there = ask_program(option, 0), job = ask_program(in_job, 1);
    assert_ready(there, "cuda:0");
    assert_contains(find_check(job, "driver", NULL)->advice, "--gres=gpu:1");

    g_autoptr(GxDoctorReport) missing = ask_program("--host lab --runner /nowhere/runner", 1);
    assert_check(missing, "runner", NULL, GX_DOCTOR_BROKEN, "/nowhere/runner");
    g_auto(TestOutput) two = test_cli("doctor --host lab --host hall");
    g_assert_cmpint(two.status, ==, 2);
}

/* The script renames the request, so the runner refuses it and sends no report. */
static void test_runner_without_report(void)
{
    use_libraries("", "");
    restore_programs();
    test_write_script("deaf", "sed -u s/doctor/physician/ | \"$GPU_EXPLORER_RUNNER\"");
    g_autoptr(GxDoctorReport) report = ask_program("--runner ./deaf", 1);
    assert_check(report, "runner", NULL, GX_DOCTOR_BROKEN, "physician");
}

int main(int argc, char **argv)
{
    test_doctor_init(&argc, &argv);
    g_test_add_func("/doctor/no-compiler", test_no_compiler);
    g_test_add_func("/doctor/commands-by-distribution", test_commands_by_distribution);
    g_test_add_func("/doctor/corrupt-cache", test_corrupt_cache);
    g_test_add_func("/doctor/read-only-cache", test_read_only_cache);
    g_test_add_func("/doctor/page", test_page);
    g_test_add_func("/doctor/other-machines", test_other_machines);
    g_test_add_func("/doctor/runner-without-report", test_runner_without_report);
    return test_run();
}
