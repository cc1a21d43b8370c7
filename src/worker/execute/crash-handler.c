/* The handler calls many functions that are not async-signal-safe. The process is lost in any case,
 * and if the handler fails as well, the runner still sees which signal ended it. */
#include "worker/execute/crash-handler.h"

#include "engine/emulator/emulator.h"
#include "engine/host/dwarf-debug-info.h"
#include "engine/host/guarded-pages.h"
#include "engine/host/signal-context.h"
#include "worker/clock/timeout.h"

#include <dlfcn.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>

#define STACK_BYTES ((gsize)1 << 20)
#define MAX_FRAMES 64
#define HANDLER_TIMEOUT_S 3
#define OTHER_THREADS_US 300000
/* The signal with which one thread passes the timeout on to the others. SIGALRM itself must stay
 * free to end a handler that hangs. */
#define PASSED_ALARM SIGUSR1

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGALRM, PASSED_ALARM};

static GxChannel *runner;
static gboolean watched;
static const GxArrays *watched_arrays;
static GxCrashFunc callback;
static gpointer callback_data;

typedef struct {
    GxSourceLine place;
    const void *instruction; /* in the user's module */
    guint frames;
} Backtrace;

static gboolean find_line(Backtrace *trace, const void *instruction)
{
    trace->instruction = instruction;
    g_autoptr(GxDebugInfo) info = gx_debug_info_of(instruction);
    return info && gx_debug_info_find(info, instruction, &trace->place);
}

/* Stops the unwinding at the innermost frame that has a line in the user's source. */
static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data)
{
    Backtrace *trace = data;
    int is_exact = 0;
    guintptr address = _Unwind_GetIPInfo(context, &is_exact);
    return find_line(trace, (const void *)(address - !is_exact)) || ++trace->frames == MAX_FRAMES
               ? _URC_END_OF_STACK
               : _URC_NO_REASON;
}

static const char *failed_assertion(const Backtrace *trace)
{
    Dl_info loaded;
    void *module = trace->place.file && dladdr(trace->instruction, &loaded)
                       ? dlopen(loaded.dli_fname, RTLD_NOW | RTLD_NOLOAD)
                       : NULL;
    const char **text = module ? dlsym(module, "gx_failed_assertion") : NULL;
    return text ? *text : NULL;
}

static char *explain_access(const siginfo_t *info, const ucontext_t *context)
{
    guintptr address = (guintptr)info->si_addr;
    gboolean is_write = gx_signal_is_write(context);
    guintptr stack = gx_signal_stack_pointer(context);
    gint64 index = 0, count = 0;
    const char *array =
        watched_arrays ? gx_arrays_locate(watched_arrays, info->si_addr, &index, &count) : NULL;
    if (info->si_code == SI_KERNEL || info->si_signo == SIGBUS)
        return g_strdup(_("The code used a misaligned address, or one far outside its arrays."));
    if (address < GX_NULL_BYTES)
        return g_strdup(is_write ? _("The code wrote through a null pointer.")
                                 : _("The code used a null pointer."));
    if (info->si_code == SEGV_ACCERR && dladdr(info->si_addr, &(Dl_info){0}))
        return g_strdup(_("The code wrote to a __constant__ variable, or to other memory that a "
                          "kernel can only read."));
    if (address + GX_FRAME_BYTES > stack && address < stack + GX_FRAME_BYTES)
        return g_strdup(
            _("The thread’s stack overflowed: its arrays are too large, or its calls too deep."));
    if (array && index < 0)
        return g_strdup_printf(is_write ? _("The code wrote element %s of “%s”, which starts at 0.")
                                        : _("The code used element %s of “%s”, which starts at 0."),
                               gx_format_count((double)index).text, array);
    if (array)
        return g_strdup_printf(is_write ? _("The code wrote element %s of “%s”, which has only %s.")
                                        : _("The code used element %s of “%s”, which has only %s."),
                               gx_format_count((double)index).text, array,
                               gx_format_count((double)count).text);
    return g_strdup(_("The code accessed memory outside its arrays."));
}

static char *explain(const siginfo_t *info, const ucontext_t *context, const Backtrace *trace)
{
    if (info->si_signo == SIGSEGV || info->si_signo == SIGBUS)
        return explain_access(info, context);
    /* The prelude raises SIGFPE itself for a zero divisor. One from the processor has two possible
     * causes. */
    if (info->si_signo == SIGFPE)
        return g_strdup(
            info->si_code == SI_TKILL
                ? _("The code divided an integer by zero.")
                : _("The code divided the most negative integer by −1, or an integer by zero."));
    if (info->si_signo == SIGALRM || info->si_signo == PASSED_ALARM)
        return g_strdup(_("The code was still running here after the timeout, and was ended."));
    if (gx_emulator_failure)
        return gx_emulator_failure->message;
    return failed_assertion(trace)
               ? g_strdup_printf(_("The assertion “%s” failed."), failed_assertion(trace))
               : g_strdup(_("The code stopped itself with a trap instruction, such as __trap()."));
}

static gboolean find_thread(GxGridPlace *thread)
{
    if (gx_emulator_failure)
        *thread = gx_emulator_failure->place;
    else if (gx_watched_block)
        *thread = gx_grid_place_of(gx_watched_block, gx_watched_block->thread);
    else
        gx_grid_locate(thread);
    return thread->is_thread_known;
}

static void report_crash(const char *cause, const GxSourceLine *place)
{
    GxGridPlace at = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    if (place->file)
        g_string_printf(text, _("%s, line %d: "), place->file, place->line);
    g_string_append(text, cause);
    if (find_thread(&at)) {
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("It was thread (%u, %u, %u) of block (%u, %u, %u)."),
                               at.thread[0], at.thread[1], at.thread[2], at.block[0], at.block[1],
                               at.block[2]);
    }
    if (callback) {
        callback(text->str, place, callback_data);
        return;
    }
    g_autoptr(GxMessage) message = gx_message_new("crash");
    gx_json_set_string(message->body, "message", text->str);
    gx_json_set_string(message->body, "file", place->file);
    json_object_set_int_member(message->body, "line", place->line);
    gx_channel_send(runner, message, NULL, NULL);
}

/* SIGALRM may be delivered to any thread, even one that is only waiting for the others. So every
 * thread is asked to look whether it is in user code. */
static void pass_alarm_on(void)
{
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    for (const char *name; threads && (name = g_dir_read_name(threads));)
        tgkill(getpid(), (pid_t)g_ascii_strtoll(name, NULL, 10), PASSED_ALARM);
    g_usleep(OTHER_THREADS_US);
}

/* The first thread to get here with something to say reports the crash, and ends the process. Any
 * other thread sleeps until then. */
static void on_signal(int number, siginfo_t *info, void *context)
{
    static int is_reporting;
    if (number == SIGALRM && !g_atomic_int_get(&is_reporting) && gx_timeout_postpone())
        return;
    Backtrace trace = {0};
    gboolean is_passed_on = number == PASSED_ALARM;
    if (watched && gx_emulator_failure)
        find_line(&trace, gx_emulator_failure->code);
    else if (watched && !g_atomic_int_get(&is_reporting))
        _Unwind_Backtrace(visit_frame, &trace);
    if (watched && number == SIGALRM && !trace.place.file)
        pass_alarm_on();
    while ((is_passed_on && !trace.place.file) ||
           !g_atomic_int_compare_and_exchange(&is_reporting, FALSE, TRUE))
        g_usleep(G_USEC_PER_SEC);

    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = HANDLER_TIMEOUT_S}, NULL);
    (void)signal(SIGALRM, SIG_DFL);
    if (watched && (trace.place.file || number != SIGALRM || callback))
        report_crash(explain(info, context, &trace), &trace.place);
    /* If the default action were restored any sooner, the same fault in another thread would end
     * the process unexplained. */
    int fatal = is_passed_on ? SIGALRM : number;
    (void)signal(fatal, SIG_DFL);
    (void)raise(fatal);
}

void gx_crash_handler_install(GxChannel *channel)
{
    runner = channel;
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, PASSED_ALARM);
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &action, NULL);
}

static void watch(const GxArrays *arrays, GxCrashFunc func, gpointer data)
{
    static _Thread_local void *stack;
    watched = arrays || func;
    watched_arrays = arrays;
    callback = func;
    callback_data = data;
    if (!watched || !runner)
        return;
        /* The handler gets a stack of its own. A fiber's is too small, and may be what has
         * overflowed. */
#pragma omp parallel
    if (!stack) {
        stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_BYTES}, NULL);
    }
}

void gx_crash_handler_watch(const GxArrays *arrays)
{
    watch(arrays, NULL, NULL);
}

void gx_crash_handler_watch_with(GxCrashFunc func, gpointer data)
{
    watch(NULL, func, data);
}
