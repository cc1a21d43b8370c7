/* cuRAND's host API. */
#include "cudart/base/findings.h"
#include "cudart/include/curand.h"
#include "cudart/libraries/computation.h"
#include "cudart/libraries/curand/sequence.h"
#include "cudart/libraries/handles.h"

#include <glib/gi18n.h>

typedef struct {
    GxRandomAlgorithm algorithm;
    gboolean is_on_host, is_legacy;
    guint64 seed, offset;
    cudaStream_t stream;
    GxRandomSequence *sequence; /* made at the first draw after any of the above has changed */
} Generator;

typedef struct {
    GxComputation computation;
    GxRandomSequence *sequence;
    GxRandomDraw draw;
} Generation;

static GxHandles generators = {.creator = "curandCreateGenerator"};

static curandStatus_t create(const GxCall *call, curandGenerator_t *handle, curandRngType_t type,
                             gboolean is_on_host)
{
    Generator generator = {.is_on_host = is_on_host};
    if (type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_PSEUDO_XORWOW) {
        generator.algorithm = GX_RANDOM_XORWOW;
    } else if (type == CURAND_RNG_PSEUDO_MRG32K3A) {
        generator.algorithm = GX_RANDOM_MRG32K3A;
    } else if (type == CURAND_RNG_PSEUDO_PHILOX4_32_10) {
        generator.algorithm = GX_RANDOM_PHILOX;
    } else {
        gx_report_remark(call->site,
                         _("%s() fails, because the emulator does not support the Mersenne Twister "
                           "and Sobol generators. Use CURAND_RNG_PSEUDO_DEFAULT, or run this "
                           "program on a GPU."),
                         call->name);
        return CURAND_STATUS_TYPE_ERROR;
    }
    if (!handle)
        return CURAND_STATUS_NOT_INITIALIZED;
    *handle =
        GSIZE_TO_POINTER(gx_handles_add(&generators, g_memdup2(&generator, sizeof generator)));
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
    GX_CALL(call);
    return create(&call, generator, type, FALSE);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
    GX_CALL(call);
    return create(&call, generator, type, TRUE);
}

/* Begins a call that has the handle `generator`, and declares what it has `found`. */
#define CALL_WITH_GENERATOR(call)                                                                  \
    GX_CALL(call);                                                                                 \
    Generator *found = gx_handles_find(&generators, &(call), GPOINTER_TO_SIZE(generator));         \
    if (!found)                                                                                    \
    return CURAND_STATUS_NOT_INITIALIZED

/* As in cuRAND, the next sequence starts at the offset that this one has reached. */
static void end_sequence(Generator *generator)
{
    if (generator->sequence)
        generator->offset = gx_random_sequence_position(generator->sequence);
    g_clear_pointer(&generator->sequence, gx_random_sequence_unref);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    /* Programs commonly destroy a generator that is still NULL as they clean up. */
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    CALL_WITH_GENERATOR(call);
    end_sequence(found);
    gx_handles_remove(&generators, GPOINTER_TO_SIZE(generator));
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetVersion(int *version)
{
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
    CALL_WITH_GENERATOR(call);
    found->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed)
{
    CALL_WITH_GENERATOR(call);
    end_sequence(found);
    found->seed = seed;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
    CALL_WITH_GENERATOR(call);
    end_sequence(found);
    found->offset = offset;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order)
{
    CALL_WITH_GENERATOR(call);
    if (order == CURAND_ORDERING_PSEUDO_SEEDED ? found->algorithm != GX_RANDOM_XORWOW
        : order == CURAND_ORDERING_PSEUDO_DYNAMIC
            ? found->is_on_host
            : order < CURAND_ORDERING_PSEUDO_BEST || order > CURAND_ORDERING_PSEUDO_LEGACY)
        return CURAND_STATUS_OUT_OF_RANGE;
    if (order == CURAND_ORDERING_PSEUDO_SEEDED || order == CURAND_ORDERING_PSEUDO_DYNAMIC)
        gx_report_remark(call.site,
                         _("The emulator uses cuRAND’s default ordering in place of this "
                           "one, so its random numbers differ from a GPU’s."));
    end_sequence(found);
    found->is_legacy = order == CURAND_ORDERING_PSEUDO_LEGACY;
    return CURAND_STATUS_SUCCESS;
}

/* No generator here is quasirandom. */
curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned count)
{
    CALL_WITH_GENERATOR(call);
    return CURAND_STATUS_TYPE_ERROR;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    CALL_WITH_GENERATOR(call);
    end_sequence(found);
    return CURAND_STATUS_SUCCESS;
}

static void compute(GxComputation *computation, GxComputationRun *run)
{
    const Generation *generation = (Generation *)computation;
    gx_random_sequence_draw(generation->sequence, &generation->draw);
}

/* A graph may run at any later time, so the sequences that it uses last as long as the program. */
static void keep_for_graph(GxRandomSequence *sequence)
{
    static GSList *kept;
    if (!g_slist_find(kept, sequence))
        kept = g_slist_prepend(kept, gx_random_sequence_ref(sequence));
}

static curandStatus_t generate(GxCall *call, Generator *generator, GxRandomDraw draw)
{
    if (draw.count % 2 && gx_random_needs_pairs(generator->algorithm, draw.distribution)) {
        gx_report_remark(call->site, _("%1$s() does nothing, and returns %2$s. %3$s"), call->name,
                         "CURAND_STATUS_LENGTH_NOT_MULTIPLE",
                         _("Normal numbers are made in pairs, so ask for an even number of them."));
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    }
    if (!generator->sequence)
        generator->sequence = gx_random_sequence_new(generator->algorithm, generator->is_legacy,
                                                     generator->seed, generator->offset);
    if (generator->is_on_host) {
        if (!gx_computation_check_host_pointer(
                call, "outputPtr", draw.out,
                _("To fill device memory, create the generator with curandCreateGenerator().")))
            return CURAND_STATUS_LAUNCH_FAILURE;
        gx_random_sequence_draw(generator->sequence, &draw);
        return CURAND_STATUS_SUCCESS;
    }

    if (call->gpu->sticky_error)
        return CURAND_STATUS_PREEXISTING_FAILURE;
    if (gx_stream_is_capturing(generator->stream))
        keep_for_graph(generator->sequence);
    Generation generation = {
        .computation.compute = compute, .sequence = generator->sequence, .draw = draw};
    gx_computation_add(&generation.computation,
                       (GxComputationArray){.name = "outputPtr",
                                            .start = draw.out,
                                            .bytes = draw.count * (draw.is_double ? 8 : 4),
                                            .is_written = TRUE});
    return gx_computation_submit(call, generator->stream, &generation.computation,
                                 sizeof generation)
               ? CURAND_STATUS_SUCCESS
               : CURAND_STATUS_LAUNCH_FAILURE;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type */
#define GENERATE(kind, T, ...)                                                                     \
    CALL_WITH_GENERATOR(call);                                                                     \
    return generate(&call, found,                                                                  \
                    (GxRandomDraw){.distribution = kind,                                           \
                                   .is_double = sizeof(T) == sizeof(double),                       \
                                   .out = outputPtr,                                               \
                                   .count = n,                                                     \
                                   __VA_ARGS__})
#define DEFINE(name, kind, T)                                                                      \
    curandStatus_t name(curandGenerator_t generator, T *outputPtr, size_t n)                       \
    {                                                                                              \
        GENERATE(kind, T);                                                                         \
    }
#define DEFINE_NORMAL(name, kind, T)                                                               \
    curandStatus_t name(curandGenerator_t generator, T *outputPtr, size_t n, T mean, T stddev)     \
    {                                                                                              \
        GENERATE(kind, T, .mean = mean, .deviation = stddev);                                      \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE(curandGenerate, GX_RANDOM_BITS, unsigned)
DEFINE(curandGenerateUniform, GX_RANDOM_UNIFORM, float)
DEFINE(curandGenerateUniformDouble, GX_RANDOM_UNIFORM, double)
DEFINE_NORMAL(curandGenerateNormal, GX_RANDOM_NORMAL, float)
DEFINE_NORMAL(curandGenerateNormalDouble, GX_RANDOM_NORMAL, double)
DEFINE_NORMAL(curandGenerateLogNormal, GX_RANDOM_LOG_NORMAL, float)
DEFINE_NORMAL(curandGenerateLogNormalDouble, GX_RANDOM_LOG_NORMAL, double)
