#include "engine/emulator/host-threads.h"

#include "engine/host/cpu-info.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#define SIGNAL_STACK_BYTES ((gsize)1 << 20)

static struct {
    GMutex lock;
    GCond has_work, is_idle;
    void (*work)(gpointer data);
    gpointer data;
    guint n_helpers, n_wanted, n_working;
    gboolean is_started;
} pool;

static _Thread_local gboolean is_set_up;
static _Thread_local sigset_t usual_mask;

static void free_signal_stack(gpointer stack)
{
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(stack, SIGNAL_STACK_BYTES);
}

/* A fiber's stack is too small for a signal handler, and may be what has overflowed. */
static void set_up_thread(gboolean replaces_stack)
{
    static GPrivate signal_stack = G_PRIVATE_INIT(free_signal_stack);
    is_set_up = TRUE;
    pthread_sigmask(SIG_BLOCK, NULL, &usual_mask);
    stack_t present;
    if (!replaces_stack && sigaltstack(NULL, &present) == 0 && !(present.ss_flags & SS_DISABLE))
        return;
    void *stack =
        mmap(NULL, SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack == MAP_FAILED)
        return;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
    g_private_set(&signal_stack, stack);
}

void gx_host_threads_recover(void)
{
#ifdef __SANITIZE_ADDRESS__
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && !(present.ss_flags & SS_DISABLE))
        ASAN_UNPOISON_MEMORY_REGION(present.ss_sp, present.ss_size);
#endif
    pthread_sigmask(SIG_SETMASK, &usual_mask, NULL);
}

static gpointer help(gpointer unused)
{
    set_up_thread(TRUE);
    g_mutex_lock(&pool.lock);
    for (;;) {
        while (pool.n_wanted == 0)
            g_cond_wait(&pool.has_work, &pool.lock);
        pool.n_wanted--;
        pool.n_working++;
        g_mutex_unlock(&pool.lock);
        pool.work(pool.data);
        g_mutex_lock(&pool.lock);
        /* The work is used up, so no other helper needs to start on it. */
        pool.n_wanted = 0;
        if (--pool.n_working == 0)
            g_cond_signal(&pool.is_idle);
    }
    return NULL;
}

/* A forked process has only the thread that forked. */
static void forget_helpers(void)
{
    memset(&pool, 0, sizeof pool);
}

guint gx_host_threads_count(void)
{
    if (pool.is_started)
        return pool.n_helpers + 1;
    pool.is_started = TRUE;
    pthread_atfork(NULL, NULL, forget_helpers);
    pthread_t thread;
    for (int wanted = gx_cpu_threads();
         (int)pool.n_helpers + 1 < wanted && pthread_create(&thread, NULL, help, NULL) == 0;)
        pool.n_helpers++;
    return pool.n_helpers + 1;
}

void gx_host_threads_set_up(void)
{
    if (!is_set_up)
        set_up_thread(FALSE);
}

void gx_host_threads_run(void (*work)(gpointer data), gpointer data, guint n_helpers)
{
    gx_host_threads_set_up();
    g_mutex_lock(&pool.lock);
    pool.work = work;
    pool.data = data;
    pool.n_wanted = n_helpers;
    g_mutex_unlock(&pool.lock);
    if (n_helpers > 0)
        g_cond_broadcast(&pool.has_work);

    work(data);

    g_mutex_lock(&pool.lock);
    pool.n_wanted = 0;
    while (pool.n_working > 0)
        g_cond_wait(&pool.is_idle, &pool.lock);
    g_mutex_unlock(&pool.lock);
}
