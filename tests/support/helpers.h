/* Helpers for all the tests. None returns an error: a failure ends the test. The caller frees what
 * a function returns, unless that is const or its comment says otherwise. */
#pragma once

#include "program/client/requests/inspect-request.h"

#define assert_contains(text, part)                                                                \
    G_STMT_START                                                                                   \
    {                                                                                              \
        g_autoptr(GString) plain = g_string_new(text);                                             \
        g_string_replace(plain, "\u00a0", " ", 0);                                                 \
        if (!strstr(plain->str, part))                                                             \
            g_error("%s: “%s” is not in “%s”", G_STRLOC, part, plain->str);                        \
    }                                                                                              \
    G_STMT_END

/* Calls g_test_init(), and makes a new temporary folder the working directory. */
void test_init(int *argc, char ***argv);

/* Calls g_test_run(), then stops the runner and removes the temporary folder. */
int test_run(void);

/* Adds the cases PATH/emulator and PATH/gpu. The function's argument is "emulator" or "gpu". */
void test_add_emulator_and_gpu(const char *path, GTestDataFunc function);

/* These return the client that the whole test program shares, which is made when first needed, and
 * the machine that its runner reports. The caller frees neither. */
GxClient *test_client(void);
GxMachine *test_machine(void);

/* Frees the shared client. The next test_client() starts a new runner, which sees any changes to
 * the environment. */
void test_drop_client(void);

/* Returns the device id for "emulator" or "gpu". If there is no GPU, it marks the case as skipped
 * and returns NULL. */
const char *test_device(const char *kind);

/* Makes a job from a line such as "matmul --size 8 --set f=x", split as a shell would split it. To
 * save time, it has `no_estimate` unless the line has "--estimate" or "--estimate-only". */
GxJob *test_job(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Plans the job, which must not be refused, and returns a report that has no results yet. */
GxReport *test_plan_report(GxJob *job);

/* Replaces the shared client with one that connects to this address. */
void test_connect(const GxAddress *address);

/* These run the main loop until the request is done, however long that takes. */
void test_wait_for_run(GxRunRequest *request);
void test_wait_for_inspection(GxInspectRequest *request);

/* Runs the job, which must finish with a result for every point. */
GxReport *test_run_job(GxJob *job);

const GxResult *test_result(const GxReport *report, guint index);

typedef struct {
    int status;
    char *out, *err;
} TestOutput;

void test_output_clear(TestOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestOutput, test_output_clear)

/* Runs gpu-explorer with these arguments, split as a shell would split them. It must not crash or
 * log a warning. `run` and `inspect` get --no-estimate by the same rule as in test_job(). */
TestOutput test_cli(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* These return the full path of a program that was built, of a file in the source tree, and of a
 * file in tests/data; the last returns such a file's text. The caller frees the result. */
char *test_program(const char *name);
char *test_project_path(const char *path);
char *test_data_path(const char *path);
char *test_read_data(const char *path);

/* Writes the text to a file, and makes its folder if that is missing. */
void test_write_file(const char *path, const char *text);

/* Writes an executable script for sh. */
void test_write_script(const char *path, const char *commands);

/* Makes the next runner load the libraries in tests/mocks in place of NVIDIA's, or the real ones
 * again if `cards` is NULL. mocks/scenario.h describes the form of `cards`. */
void test_use_mock_gpus(const char *cards);

/* Gives the first GPU, which must have no rates yet, those of an H200, in the file that `calibrate`
 * would leave in XDG_DATA_HOME. The next runner reads it. Returns a copy of that GPU. */
GxDevice *test_store_calibration(void);

/* Makes the next runner find none of NVIDIA's libraries, as on most laptops. test_use_mock_gpus()
 * undoes this. */
void test_hide_nvidia(void);

/* Sets the locale of the programs that start from now on, to one of those in tests/locales, or back
 * to C.UTF-8 if `name` is NULL. */
void test_use_locale(const char *name);

/* Returns the ids of a process's living children, as a GArray of int. */
GArray *test_children_of(int pid);
gboolean test_is_alive(int pid);

/* Returns the ids of the descendants whose names start with `name`, parents before children. Linux
 * keeps only 15 bytes of a process's name. */
GArray *test_descendants_of(int pid, const char *name);

/* Waits until all these processes have ended. Takes ownership of the array, which must not be
 * empty. */
void test_wait_for_exit(GArray *pids);

/* Returns the largest resident size among the process and its descendants. */
double test_largest_resident_bytes(int pid);

/* Runs the main loop until the condition holds. The limit only keeps a broken test from hanging. */
#define wait_until(condition)                                                                      \
    G_STMT_START                                                                                   \
    {                                                                                              \
        gint64 give_up = g_get_monotonic_time() + (gint64)30 * G_USEC_PER_SEC;                     \
        while (!(condition)) {                                                                     \
            if (g_get_monotonic_time() > give_up)                                                  \
                g_error("%s: never happened: %s", G_STRLOC, #condition);                           \
            if (!g_main_context_iteration(NULL, FALSE))                                            \
                g_usleep(1000);                                                                    \
        }                                                                                          \
    }                                                                                              \
    G_STMT_END

void test_idle(int ms);

/* Returns a job whose second point is a kernel that runs for minutes. */
GxJob *test_endless_job(const char *device);

/* Starts that job, and returns once the slow kernel is running. */
GxRunRequest *test_start_endless(const char *device);

/* Asserts that the shared client can run a small job. */
void test_assert_runs(const char *device);
