/* What the tests share. Everything here ends the test on a failure. */
#pragma once

#include "client/execution.h"

#define assert_contains(text, part)                                                                \
    G_STMT_START                                                                                   \
    {                                                                                              \
        g_autoptr(GString) plain = g_string_new(text);                                             \
        g_string_replace(plain, "\u00a0", " ", 0);                                                 \
        if (!strstr(plain->str, part))                                                             \
            g_error("%s: “%s” is not in “%s”", G_STRLOC, part, plain->str);                        \
    }                                                                                              \
    G_STMT_END

/* g_test_init(), and a scratch folder as the working directory. */
void test_init(int *argc, char ***argv);

/* g_test_run(), and the clearing up. */
int test_run(void);

/* Adds /PATH/emulator and /PATH/gpu. The function gets "emulator" or "gpu". */
void test_add_on_both(const char *path, GTestDataFunc function);

/* The test program's own client, made when first needed, and what its runner found. */
GxClient *test_client(void);
GxMachine *test_machine(void);

/* The next test_client() starts a new runner, which sees the environment as it then is. */
void test_drop_client(void);

/* The id for "emulator" or "gpu". With no GPU, it marks the test as skipped and gives NULL. */
const char *test_device(const char *kind);

/* From "matmul --size 8 --set f=x", split as a shell would. */
GxJob *test_job(const char *format, ...) G_GNUC_PRINTF(1, 2);

GxReport *test_plan_report(GxJob *job);

/* Has the test program's client be one for this address, and connects it. */
void test_connect(const GxAddress *address);

/* Runs the job to its end. */
GxReport *test_run_job(GxJob *job);

const GxResult *test_result(const GxReport *report, guint index);

typedef struct {
    int status;
    char *out, *err;
} TestOutput;

void test_output_clear(TestOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestOutput, test_output_clear)

/* Runs gpu-explorer with these arguments, split as a shell would. */
TestOutput test_cli(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* These return the full path of a program that was built, of a file in the source tree, and of a
 * file in tests/data; the last returns such a file's text. The caller frees the result. */
char *test_program(const char *name);
char *test_project_path(const char *path);
char *test_data_path(const char *path);
char *test_read_data(const char *path);

/* Writes the text to a file, and makes its folder if that is missing. */
void test_write_file(const char *path, const char *text);

/* Makes a program of these commands for sh. */
void test_write_script(const char *path, const char *commands);

/* Has the next runner find mocks/ in place of NVIDIA's libraries, or the real ones again for
 * NULL. mocks/scenario.h says what `cards` is. */
void test_use_stand_ins(const char *cards);

/* Has the next runner find none of NVIDIA's libraries, as on most laptops. test_use_stand_ins()
 * undoes it. */
void test_hide_nvidia(void);

/* Has what starts next run under a locale in locales/, or as usual again for NULL. */
void test_use_locale(const char *name);

/* A process's living children, as a GArray of int. */
GArray *test_children_of(int pid);
gboolean test_is_alive(int pid);

/* Its descendants whose names begin so, each before its own. The kernel keeps 15 bytes of a name.
 */
GArray *test_descendants_of(int pid, const char *name);

/* Takes the array, which must not be empty, and waits until none of its processes is alive. */
void test_await_end_of(GArray *pids);

/* The most that the process, or any that descends from it, has in memory. */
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

/* A job whose second point is a kernel that would run for minutes, and then end by itself. */
GxJob *test_endless_job(const char *device);

/* Runs that job until the kernel is under way. */
GxExecution *test_start_endless(const char *device);

/* That the test program's client can run a small job. */
void test_assert_runs(const char *device);
