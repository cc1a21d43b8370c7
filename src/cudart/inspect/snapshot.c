#include "cudart/inspect/snapshot.h"

#include "common/util/for-each.h"
#include "cudart/base/session.h"
#include "cudart/clock/call-log.h"
#include "cudart/inspect/own-pages.h"
#include "cudart/inspect/snapshot-process.h"
#include "cudart/memory/allocations.h"
#include "cudart/memory/large-blocks.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* How many samples a kernel gets for each reason. */
static const guint most_samples[GX_N_SNAPSHOT_REASONS] = {1, 24, 40, 12, 24};
/* So many launches from each line are samples in any case, as their data may differ. */
#define FIRST_OF_LINE 3
#define MAX_SAMPLES 1024
#define MAX_PROCESSES 160
/* The processor time that snapshots may take from the program: this much, and a share of its run. A
 * kernel's first launch is allowed so many times as much. */
#define BUDGET_MS 700
#define BUDGET_SHARE 0.05
#define NEW_KERNEL_FACTOR 3
#define NEW_DATA_FACTOR 0.5
/* The arrays of all the snapshots that are taken only for their data may have this size. */
#define NEW_DATA_BYTES (256 << 20)
/* While a snapshot lives, the system copies each page that the program writes, at a page fault. */
#define PAGE_FAULT_MS 0.001
#define MEMORY_SHARE 0.2

typedef struct {
    guint counts[GX_N_SNAPSHOT_REASONS];
    guint32 latest;
} KernelSamples;

typedef struct {
    pid_t pid;
    double bytes;
} Process;

static struct {
    GHashTable *kernels; /* GxCudaKernel → KernelSamples */
    GHashTable *samples; /* one of a launch's three hashes → a sample */
    GHashTable *lines;   /* a hash of a kernel and a line → its launches, up to FIRST_OF_LINE */
    GArray *processes;
    guint32 n_samples;
    gint64 started_us;
    double spent_ms, new_data_bytes;
    gboolean keeps; /* the runner keeps snapshots, to be asked about later */
    /* The running launch, if it has a snapshot; and the page faults before it. */
    GxSnapshotLaunch launch;
    guint32 running;
    double running_bytes, faults;
} self;

static guint64 mix(guint64 hash, guint64 value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

static guint64 hash_configuration(const GxSnapshotLaunch *launch)
{
    guint64 hash = mix(mix(0, (guintptr)launch->kernel), launch->shared_bytes);
    for (guint i = 0; i < 3; i++)
        hash = mix(mix(hash, gx_shape_at(&launch->grid, i)), gx_shape_at(&launch->block, i));
    return hash;
}

/* Hashes the arguments, and the sizes of their arrays. Adds those sizes to `bytes`. */
static guint64 hash_arguments(guint64 hash, const GxSnapshotLaunch *launch, double *bytes)
{
    for (guint i = 0; i < launch->kernel->n_parameters; i++) {
        const GxCudaParameter *parameter = &launch->kernel->parameters[i];
        const char *value = launch->arguments[i];
        for (gsize at = 0; at + sizeof(void *) <= parameter->size; at += sizeof(void *)) {
            const char *pointer = NULL;
            memcpy((void *)&pointer, value + at, sizeof pointer);
            const GxAllocation *allocation =
                (guintptr)pointer > G_MAXUINT32 ? gx_allocation_at(pointer) : NULL;
            if (allocation) {
                hash = mix(hash, allocation->bytes);
                *bytes += (double)allocation->bytes;
            }
        }
        for (gsize at = 0; at < parameter->size; at += sizeof(guint64)) {
            guint64 word = 0;
            memcpy(&word, value + at, MIN(sizeof word, parameter->size - at));
            hash = mix(hash, word);
        }
    }
    return mix(hash, 1);
}

/* Forgets the snapshots that have ended. Returns the bytes that the others may hold. */
static double count_held_bytes(void)
{
    double bytes = 0;
    for (guint i = self.processes->len; i-- > 0;) {
        const Process *process = &g_array_index(self.processes, Process, i);
        if (waitpid(process->pid, NULL, WNOHANG) == 0)
            bytes += process->bytes;
        else
            g_array_remove_index_fast(self.processes, i);
    }
    return bytes;
}

static double count_faults(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_minflt;
}

static double thread_ms(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return 1e3 * (double)used.tv_sec + (double)used.tv_nsec / 1e6;
}

static gboolean is_affordable(GxSnapshotReason reason, double bytes)
{
    gboolean is_new = reason == GX_SNAPSHOT_NEW_KERNEL;
    double run_ms = (double)(g_get_monotonic_time() - self.started_us) / 1000,
           factor = is_new                           ? NEW_KERNEL_FACTOR
                    : reason == GX_SNAPSHOT_NEW_DATA ? NEW_DATA_FACTOR
                                                     : 1,
           allowed_ms = (BUDGET_MS + BUDGET_SHARE * run_ms) * factor;
    double copying_ms = PAGE_FAULT_MS * bytes / (double)sysconf(_SC_PAGESIZE);
    if (self.spent_ms + (is_new ? 0 : copying_ms) > allowed_ms)
        return FALSE;
    if (reason == GX_SNAPSHOT_NEW_DATA && self.new_data_bytes + bytes > NEW_DATA_BYTES)
        return FALSE;
    /* A loop often changes an argument, and copying large arrays takes longer than a launch. */
    if (reason == GX_SNAPSHOT_NEW_ARGUMENTS && bytes > NEW_DATA_BYTES)
        return FALSE;
    double held = count_held_bytes(),
           memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return self.processes->len < MAX_PROCESSES / (is_new ? 1 : 2) &&
           (held + bytes <= MEMORY_SHARE * memory * (is_new ? 2 : 1) || (is_new && held == 0));
}

/* Forks a snapshot, and passes its socket to the runner. Returns whether that was done. */
static gboolean take_snapshot(const GxSnapshotLaunch *launch, double bytes)
{
    double start_ms = thread_ms();
    gx_large_blocks_begin_fork();
    Process process = {.pid = gx_snapshot_process_start(launch), .bytes = bytes};
    process.bytes += (double)gx_own_pages_restore();
    gx_large_blocks_end_fork();
    self.spent_ms += thread_ms() - start_ms;
    if (process.pid > 0)
        g_array_append_val(self.processes, process);
    return process.pid > 0;
}

static void announce(const GxSnapshotLaunch *launch, GxSnapshotReason reason, guint32 like,
                     gboolean has_snapshot)
{
    const GxCudaKernel *kernel = launch->kernel;
    g_autoptr(GxMessage) message = gx_message_new("sample");
    JsonObject *body = message->body;
    json_object_set_int_member(body, "launch", gx_call_log_next_launch());
    json_object_set_int_member(body, "reason", reason);
    json_object_set_int_member(body, "like", like);
    json_object_set_boolean_member(body, "has_snapshot", has_snapshot);
    gx_json_set_string(body, "kernel", kernel->name);
    gx_json_set_string(body, "pretty_function", kernel->pretty_function);
    gx_json_set_string(body, "parameter_names", kernel->parameter_names);
    json_object_set_int_member(body, "source", kernel->source);
    gx_json_set_string(body, "kernel_file", kernel->file);
    json_object_set_int_member(body, "kernel_line", kernel->line);
    gx_json_set_string(body, "file", launch->site.file);
    json_object_set_int_member(body, "line", launch->site.line);
    gx_json_set_shape(body, "grid", &launch->grid);
    gx_json_set_shape(body, "block", &launch->block);
    json_object_set_int_member(body, "dynamic_bytes", (gint64)launch->shared_bytes);
    json_object_set_int_member(body, "static_bytes", (gint64)launch->static_shared_bytes);
    json_object_set_boolean_member(body, "is_cooperative", launch->is_cooperative);
    gx_session_send(message);
}

static KernelSamples *find_kernel(const GxCudaKernel *kernel)
{
    if (!self.kernels) {
        self.kernels = g_hash_table_new(NULL, NULL);
        self.samples = g_hash_table_new(NULL, NULL);
        self.lines = g_hash_table_new(NULL, NULL);
        self.processes = g_array_new(FALSE, FALSE, sizeof(Process));
        self.started_us = g_get_monotonic_time();
        self.keeps = gx_json_flag(gx_session.start->body, "keep_launches");
    }
    KernelSamples *samples = g_hash_table_lookup(self.kernels, kernel);
    if (!samples)
        g_hash_table_insert(self.kernels, (gpointer)kernel, samples = g_new0(KernelSamples, 1));
    return samples;
}

static guint32 find_sample(guint64 hash)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(self.samples, GSIZE_TO_POINTER(hash)));
}

/* Returns how many launches of the kernel the line has made before, up to FIRST_OF_LINE. */
static guint count_line(const GxSnapshotLaunch *launch, guint64 *hash)
{
    *hash = mix(mix(mix(0, (guintptr)launch->kernel), (guintptr)launch->site.file),
                (guint64)launch->site.line);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(self.lines, GSIZE_TO_POINTER(*hash)));
    if (count < FIRST_OF_LINE)
        g_hash_table_insert(self.lines, GSIZE_TO_POINTER(*hash), GUINT_TO_POINTER(count + 1));
    return count;
}

guint32 gx_snapshot_before_launch(const GxSnapshotLaunch *launch, double *bytes)
{
    *bytes = 0;
    if (gx_call_log_next_launch() == 0)
        return 0;
    KernelSamples *kernel = find_kernel(launch->kernel);
    guint64 configuration = hash_configuration(launch),
            arguments = hash_arguments(configuration, launch, bytes), line = 0;
    guint visits = count_line(launch, &line);
    /* The first launches of a line each have their own hash; the later ones share the last. */
    guint64 whole = mix(mix(mix(arguments, line), MIN(visits, FIRST_OF_LINE - 1)),
                        (guint64)gx_call_log_uploads());
    guint32 same = find_sample(whole), same_arguments = find_sample(arguments),
            similar = same_arguments ? same_arguments : find_sample(configuration);
    GxSnapshotReason reason = same             ? GX_SNAPSHOT_REPEAT
                              : same_arguments ? GX_SNAPSHOT_NEW_DATA
                              : similar        ? GX_SNAPSHOT_NEW_ARGUMENTS
                              : kernel->latest ? GX_SNAPSHOT_NEW_CONFIGURATION
                                               : GX_SNAPSHOT_NEW_KERNEL;
    guint32 like = same ? same : similar ? similar : kernel->latest;
    if ((kernel->counts[reason] >= most_samples[reason] && visits == FIRST_OF_LINE) ||
        self.n_samples == MAX_SAMPLES || (reason == GX_SNAPSHOT_REPEAT && !self.keeps))
        return like;

    /* The runner hears of every kernel, so that it can say which were left out. */
    GxSnapshotLaunch padded = *launch;
    padded.grid = gx_shape_pad(&launch->grid);
    padded.block = gx_shape_pad(&launch->block);
    gboolean has_snapshot = is_affordable(reason, *bytes) && take_snapshot(&padded, *bytes);
    if (!has_snapshot && reason != GX_SNAPSHOT_NEW_KERNEL)
        return like;
    announce(&padded, reason, like, has_snapshot);
    kernel->counts[reason]++;
    self.new_data_bytes += reason == GX_SNAPSHOT_NEW_DATA ? *bytes : 0;
    guint32 sample = ++self.n_samples;
    self.launch = padded;
    self.running = has_snapshot ? sample : 0;
    self.faults = count_faults();
    self.running_bytes = *bytes;
    if (reason == GX_SNAPSHOT_REPEAT)
        return like;
    g_hash_table_insert(self.samples, GSIZE_TO_POINTER(whole), GUINT_TO_POINTER(sample));
    g_hash_table_insert(self.samples, GSIZE_TO_POINTER(arguments), GUINT_TO_POINTER(sample));
    g_hash_table_insert(self.samples, GSIZE_TO_POINTER(configuration), GUINT_TO_POINTER(sample));
    return kernel->latest = sample;
}

void gx_snapshot_after_launch(void)
{
    /* A launch that is not logged runs within another piece of work. */
    if (!self.running || gx_call_log_next_launch() == 0)
        return;
    g_autoptr(GxMessage) message = gx_message_new("sample-end");
    json_object_set_int_member(message->body, "sample", self.running);
    self.running = 0;
    self.spent_ms += PAGE_FAULT_MS * (count_faults() - self.faults);
    if (self.keeps && take_snapshot(&self.launch, self.running_bytes))
        gx_session_send(message);
}
