#include "engine/cuda/roofline-ceilings.h"

#include "engine/cuda/driver-api.h"

#include <math.h>

/* Far larger than any L2 cache, unless the card is short of memory. */
#define COPY_BYTES ((gsize)512 << 20)
#define TRIES 5
#define CHAINS 8
#define UNROLLED 32
#define ROUNDS 256
#define THREADS 256

/* Returns a kernel of independent multiply-adds. It is PTX so that the driver alone can load it.
 * Its store never happens, but keeps the sums from being optimised away. */
static GBytes *write_kernel(const char *type)
{
    GString *ptx = g_string_new(".version 6.0\n.target sm_35\n.address_size 64\n"
                                ".visible .entry burn(.param .u32 rounds, .param .u64 sink) {\n"
                                ".reg .u32 left; .reg .u64 address; .reg .pred more;\n"
                                ".reg .TYPE sum<8>, factor;\n"
                                "mov.u32 left, %tid.x; cvt.rn.TYPE.u32 factor, left;\n"
                                "mul.TYPE factor, factor, 0.001;\n"
                                "ld.param.u32 left, [rounds]; ld.param.u64 address, [sink];\n");
    for (int chain = 0; chain < CHAINS; chain++)
        g_string_append_printf(ptx, "add.TYPE sum%d, factor, %d.5;\n", chain, chain);
    g_string_append(ptx, "round:\n");
    for (int i = 0; i < UNROLLED * CHAINS; i++)
        g_string_append_printf(ptx, "fma.rn.TYPE sum%d, sum%d, factor, 0.5;\n", i % CHAINS,
                               i % CHAINS);
    g_string_append(ptx, "sub.u32 left, left, 1; setp.ne.u32 more, left, 0; @more bra round;\n");
    for (int chain = 1; chain < CHAINS; chain++)
        g_string_append_printf(ptx, "add.TYPE sum0, sum0, sum%d;\n", chain);
    g_string_append(ptx, "setp.lt.TYPE more, sum0, 0.0; @more st.global.TYPE [address], sum0;\n"
                         "ret; }\n");
    g_string_replace(ptx, "TYPE", type, 0);
    return g_string_free_to_bytes(g_string_append_c(ptx, '\0'));
}

typedef struct {
    GxBackend *backend;
    GxKernel *kernel; /* NULL for the copy */
    GxLaunch launch;
    char *memory;
    gsize bytes;
} Work;

static gboolean queue(gpointer data, GError **error)
{
    const Work *work = data;
    GxBackend *backend = work->backend;
    return work->kernel ? backend->launch(backend, work->kernel, &work->launch, error)
                        : backend->queue_copy(backend, work->memory + work->bytes, work->memory,
                                              work->bytes, 0, error);
}

static double best_ms(Work *work)
{
    GxBackend *backend = work->backend;
    double best = NAN, ms = 0;
    gboolean works = queue(work, NULL) && backend->finish(backend, NULL);
    for (int i = 0; works && i < TRIES && backend->time(backend, queue, work, FALSE, &ms, NULL);
         i++)
        best = ms > 0 ? fmin(best, ms) : best;
    return best;
}

static double measure_copy(GxBackend *backend)
{
    size_t available = 0, total = 0;
    gx_driver_open(NULL)->cuMemGetInfo_v2(&available, &total);
    Work work = {backend, .bytes = MIN(COPY_BYTES, available / 8 / 4096 * 4096)};
    work.memory = work.bytes > 0 ? backend->allocate(backend, 2 * work.bytes, NULL) : NULL;
    if (!work.memory)
        return NAN;
    double ms = best_ms(&work);
    backend->release(backend, work.memory, 2 * work.bytes);
    return 2 * (double)work.bytes / ms / 1e6;
}

static double measure_arithmetic(GxBackend *backend, int device, GxType type)
{
    g_autoptr(GBytes) ptx = write_kernel(gx_types[type].name);
    GxProgram *program = backend->load(backend, ptx, NULL);
    if (!program)
        return NAN;

    /* A card that is slow in f64 gets fewer rounds, and so about the same time. */
    int ratio =
        gx_driver_attribute(device, GX_CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
    unsigned rounds = MAX(ROUNDS / (type == GX_TYPE_F64 ? MAX(ratio, 1) : 1), 1);
    guint64 blocks =
        (guint64)gx_driver_attribute(device, GX_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) *
        gx_driver_attribute(device, GX_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) /
        THREADS;
    void *sink = NULL;
    GxLaunch launch = {.grid = {3, {blocks, 1, 1}},
                       .block = {3, {THREADS, 1, 1}},
                       .arguments = (void *[]){&rounds, &sink}};
    Work work = {backend, backend->find_kernel(backend, program, "burn", NULL), launch};
    double ms = work.kernel ? best_ms(&work) : NAN;
    backend->unload(backend, program);
    return 2.0 * CHAINS * UNROLLED * rounds * THREADS * (double)blocks / ms / 1e6;
}

GxCeilings gx_ceilings_measure(GxBackend *backend, int device)
{
    return (GxCeilings){measure_copy(backend),
                        {[GX_PEAK_NONE] = NAN,
                         [GX_PEAK_F32] = measure_arithmetic(backend, device, GX_TYPE_F32),
                         [GX_PEAK_F64] = measure_arithmetic(backend, device, GX_TYPE_F64)}};
}
