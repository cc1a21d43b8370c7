/* cuFFT, over FFTW. */
#include "cudart/base/findings.h"
#include "cudart/include/cufftXt.h"
#include "cudart/libraries/computation.h"
#include "cudart/libraries/handles.h"
#include "engine/cpu-libraries/fftw.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_RANK 3

/* Where the elements of the input or of the output lie. */
typedef struct {
    gssize lengths[MAX_RANK]; /* of the array in which they are embedded */
    gssize stride, distance;
} Layout;

typedef struct {
    cufftType type; /* or 0, until the plan is made */
    int rank, n[MAX_RANK], batch;
    gboolean has_layouts;
    Layout in, out;
    cudaStream_t stream;
} Plan;

typedef struct {
    GxComputation computation; /* its arrays are the input and the output */
    GxFftwTransform transform;
} Execution;

static GxHandles plans = {.creator = "cufftPlan1d"};

static const struct {
    cufftType type;
    const char *name;
    GxType real;
    GxFftwKind kind;
} types[] = {
    {.type = CUFFT_C2C, .name = "C2C", .real = GX_TYPE_F32, .kind = GX_FFTW_FORWARD},
    {.type = CUFFT_R2C, .name = "R2C", .real = GX_TYPE_F32, .kind = GX_FFTW_FROM_REAL},
    {.type = CUFFT_C2R, .name = "C2R", .real = GX_TYPE_F32, .kind = GX_FFTW_TO_REAL},
    {.type = CUFFT_Z2Z, .name = "Z2Z", .real = GX_TYPE_F64, .kind = GX_FFTW_FORWARD},
    {.type = CUFFT_D2Z, .name = "D2Z", .real = GX_TYPE_F64, .kind = GX_FFTW_FROM_REAL},
    {.type = CUFFT_Z2D, .name = "Z2D", .real = GX_TYPE_F64, .kind = GX_FFTW_TO_REAL},
};

/* Returns the type's row, or -1. */
static int find_type(cufftType type)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(types); i++)
        if (types[i].type == type)
            return i;
    return -1;
}

static cufftResult refuse(const GxCall *call, cufftResult result, const char *name, const char *why)
{
    gx_report_remark(call->site, _("%1$s() does nothing, and returns %2$s. %3$s"), call->name, name,
                     why);
    return result;
}
#define REFUSE(call, result, why) refuse(call, result, #result, why)

static gboolean read_layout(Layout *layout, int rank, const int *lengths, int stride, int distance)
{
    gboolean is_valid = stride > 0 && distance >= 0;
    *layout = (Layout){.stride = stride, .distance = distance};
    /* The first length does not affect where an element lies. */
    for (int i = 1; i < rank; i++) {
        layout->lengths[i] = lengths[i];
        is_valid &= lengths[i] > 0;
    }
    return is_valid;
}

/* Fills in all of a plan but its stream. */
static cufftResult make(const GxCall *call, Plan *plan, GX_CUFFT_Many)
{
    if (find_type(type) < 0)
        return REFUSE(call, CUFFT_INVALID_TYPE, _("The type must be one such as CUFFT_C2C."));
    Plan made = {.type = type, .rank = rank, .batch = batch, .stream = plan->stream};
    gboolean is_valid = n && rank >= 1 && rank <= MAX_RANK && batch >= 1;
    for (int i = 0; is_valid && i < rank; i++) {
        made.n[i] = n[i];
        is_valid = n[i] >= 1;
    }
    made.has_layouts = inembed && onembed;
    if (is_valid && made.has_layouts)
        is_valid = read_layout(&made.in, rank, inembed, istride, idist) &&
                   read_layout(&made.out, rank, onembed, ostride, odist);
    if (!is_valid)
        return REFUSE(call, CUFFT_INVALID_SIZE,
                      _("A transform has 1 to 3 dimensions. Its sizes, its strides and its batch "
                        "must all be at least 1."));

    g_autoptr(GError) error = NULL;
    if (!gx_fftw_open(types[find_type(type)].real, &error)) {
        gx_report_remark(call->site,
                         _("%1$s() fails, because the emulator needs FFTW for cuFFT. %2$s"),
                         call->name, error->message);
        return CUFFT_SETUP_FAILED;
    }
    *plan = made;
    return CUFFT_SUCCESS;
}

static cufftResult add_plan(cufftHandle *handle, const Plan *plan)
{
    if (!handle)
        return CUFFT_INVALID_VALUE;
    *handle = (cufftHandle)gx_handles_add(&plans, g_memdup2(plan, sizeof *plan));
    return CUFFT_SUCCESS;
}

/* FFTW has memory of its own, so a plan needs no work area. */
static cufftResult give_work_size(cufftResult result, size_t *size)
{
    if (size)
        *size = 0;
    return result;
}

/* Begins a call that has the handle `plan`, and declares what it has `found`. */
#define CALL_WITH_PLAN(call)                                                                       \
    GX_CALL(call);                                                                                 \
    Plan *found = gx_handles_find(&plans, &(call), plan);                                          \
    if (!found)                                                                                    \
    return CUFFT_INVALID_PLAN

#define BASIC NULL, 1, 0, NULL, 1, 0, type
#define ARGUMENTS_1d 1, &nx, BASIC, batch
#define ARGUMENTS_2d 2, (int[]){nx, ny}, BASIC, 1
#define ARGUMENTS_3d 3, (int[]){nx, ny, nz}, BASIC, 1
#define ARGUMENTS_Many rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch

#define DEFINE(shape)                                                                              \
    cufftResult cufftPlan##shape(cufftHandle *plan, GX_CUFFT_##shape)                              \
    {                                                                                              \
        GX_CALL(call);                                                                             \
        Plan made = {0};                                                                           \
        cufftResult result = make(&call, &made, ARGUMENTS_##shape);                                \
        return result ? result : add_plan(plan, &made);                                            \
    }                                                                                              \
    cufftResult cufftMakePlan##shape(cufftHandle plan, GX_CUFFT_##shape, size_t *workSize)         \
    {                                                                                              \
        CALL_WITH_PLAN(call);                                                                      \
        return give_work_size(make(&call, found, ARGUMENTS_##shape), workSize);                    \
    }                                                                                              \
    cufftResult cufftGetSize##shape(cufftHandle plan, GX_CUFFT_##shape, size_t *workSize)          \
    {                                                                                              \
        CALL_WITH_PLAN(call);                                                                      \
        return give_work_size(make(&call, &(Plan){0}, ARGUMENTS_##shape), workSize);               \
    }                                                                                              \
    cufftResult cufftEstimate##shape(GX_CUFFT_##shape, size_t *workSize)                           \
    {                                                                                              \
        GX_CALL(call);                                                                             \
        return give_work_size(make(&call, &(Plan){0}, ARGUMENTS_##shape), workSize);               \
    }

DEFINE(1d)
DEFINE(2d)
DEFINE(3d)
DEFINE(Many)

/* Returns 0 for types between which there is no transform. */
static cufftType type_between(cudaDataType in, cudaDataType out)
{
    if (in == CUDA_C_32F)
        return out == in ? CUFFT_C2C : out == CUDA_R_32F ? CUFFT_C2R : 0;
    if (in == CUDA_C_64F)
        return out == in ? CUFFT_Z2Z : out == CUDA_R_64F ? CUFFT_Z2D : 0;
    if (in == CUDA_R_32F && out == CUDA_C_32F)
        return CUFFT_R2C;
    return in == CUDA_R_64F && out == CUDA_C_64F ? CUFFT_D2Z : 0;
}

/* A size that is too large for an int becomes one that make() refuses. */
static int narrow(long long size)
{
    return size >= 0 && size <= G_MAXINT ? (int)size : -1;
}

static int *narrow_all(const long long *sizes, int rank, int narrowed[MAX_RANK])
{
    for (int i = 0; sizes && i < MIN(rank, MAX_RANK); i++)
        narrowed[i] = narrow(sizes[i]);
    return sizes ? narrowed : NULL;
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType inputtype,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType outputtype, long long batch, size_t *workSize,
                                cudaDataType executiontype)
{
    CALL_WITH_PLAN(call);
    cufftType type = type_between(inputtype, outputtype);
    if (!type)
        return REFUSE(&call, CUFFT_NOT_SUPPORTED,
                      _("The emulator has transforms only in single and in double precision."));
    int sizes[3][MAX_RANK] = {0};
    return give_work_size(make(&call, found, rank, narrow_all(n, rank, sizes[0]),
                               narrow_all(inembed, rank, sizes[1]), narrow(istride), narrow(idist),
                               narrow_all(onembed, rank, sizes[2]), narrow(ostride), narrow(odist),
                               type, narrow(batch)),
                          workSize);
}

cufftResult cufftCreate(cufftHandle *plan)
{
    GX_CALL(call);
    return add_plan(plan, &(Plan){0});
}

cufftResult cufftDestroy(cufftHandle plan)
{
    /* Programs commonly destroy a plan that they have not needed as they clean up. */
    if (plan == 0 || plan == CUFFT_PLAN_NULL)
        return CUFFT_INVALID_PLAN;
    CALL_WITH_PLAN(call);
    gx_handles_remove(&plans, plan);
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream)
{
    CALL_WITH_PLAN(call);
    found->stream = stream;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetSize(cufftHandle plan, size_t *workSize)
{
    CALL_WITH_PLAN(call);
    return give_work_size(CUFFT_SUCCESS, workSize);
}

cufftResult cufftSetWorkArea(cufftHandle plan, void *workArea)
{
    CALL_WITH_PLAN(call);
    return CUFFT_SUCCESS;
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate)
{
    CALL_WITH_PLAN(call);
    return CUFFT_SUCCESS;
}

cufftResult cufftGetVersion(int *version)
{
    if (!version)
        return CUFFT_INVALID_VALUE;
    *version = CUFFT_VERSION;
    return CUFFT_SUCCESS;
}

/* The input or the output of one execution. */
typedef struct {
    gssize strides[MAX_RANK], distance; /* in elements */
    gsize bytes;
} Side;

/* The complex side of a real transform has only half of the last axis. In place, the real side's
 * rows are padded to the same size. */
static Side lay_out(const Plan *plan, gboolean is_input, gboolean is_in_place)
{
    int last = plan->rank - 1, row = find_type(plan->type);
    GxFftwKind kind = types[row].kind;
    gboolean is_real = kind == (is_input ? GX_FFTW_FROM_REAL : GX_FFTW_TO_REAL);
    gboolean is_half = kind != GX_FFTW_FORWARD && !is_real;
    const Layout *given = is_input ? &plan->in : &plan->out;

    Side side = {0};
    gssize stride = plan->has_layouts ? given->stride : 1, end = 1;
    for (int i = last; i >= 0; i--) {
        gssize half = plan->n[i] / 2 + 1, used = i == last && is_half ? half : plan->n[i];
        side.strides[i] = stride;
        end += (used - 1) * stride;
        stride *= plan->has_layouts                     ? given->lengths[i]
                  : i == last && is_real && is_in_place ? 2 * half
                                                        : used;
    }
    side.distance = plan->has_layouts ? given->distance : stride;
    end += (plan->batch - 1) * side.distance;
    side.bytes = end * (is_real ? 1 : 2) *
                 (gx_type_is_double(types[row].real) ? sizeof(double) : sizeof(float));
    return side;
}

static void compute(GxComputation *computation, GxComputationRun *run)
{
    const GxFftwTransform *transform = &((Execution *)computation)->transform;
    const GxComputationArray *in = &computation->arrays[0], *out = &computation->arrays[1];
    gboolean needs_copy = in->start == out->start || transform->kind == GX_FFTW_TO_REAL;
    g_autofree void *copy = needs_copy ? g_memdup2(in->start, in->bytes) : NULL;
    gx_fftw_transform(transform, copy ? copy : (void *)in->start, (void *)out->start);
}

static Execution prepare(const Plan *plan, void *idata, void *odata)
{
    int row = find_type(plan->type);
    Side in = lay_out(plan, TRUE, idata == odata), out = lay_out(plan, FALSE, idata == odata);
    Execution execution = {
        .computation = {.compute = compute,
                        .flags = gx_type_is_double(types[row].real) ? GX_WORK_IS_DOUBLE : 0},
        .transform = {.type = types[row].real,
                      .kind = types[row].kind,
                      .rank = plan->rank,
                      .batch = {.n = plan->batch,
                                .in_stride = in.distance,
                                .out_stride = out.distance}},
    };
    double points = 1;
    for (int i = 0; i < plan->rank; i++) {
        execution.transform.axes[i] =
            (GxFftwAxis){.n = plan->n[i], .in_stride = in.strides[i], .out_stride = out.strides[i]};
        points *= plan->n[i];
    }
    GxComputation *computation = &execution.computation;
    gx_computation_add(computation,
                       (GxComputationArray){.name = "idata", .start = idata, .bytes = in.bytes});
    gx_computation_add(
        computation, (GxComputationArray){
                         .name = "odata", .start = odata, .bytes = out.bytes, .is_written = TRUE});
    computation->flops =
        (types[row].kind == GX_FFTW_FORWARD ? 5 : 2.5) * plan->batch * points * log2(points);
    /* A GPU makes a pass over the data for each axis, and for each 4,096-fold of a long one. */
    computation->bytes *= MAX(plan->rank, ceil(log2(points) / 12));
    return execution;
}

static cufftResult execute(GxCall *call, const Plan *plan, cufftType type, void *idata, void *odata,
                           int direction)
{
    if (!plan->type)
        return REFUSE(call, CUFFT_INVALID_PLAN,
                      _("The plan has no size yet. Give it one with a function such as "
                        "cufftMakePlan1d()."));
    if (plan->type != type) {
        g_autofree char *why =
            g_strdup_printf(_("The plan is for CUFFT_%1$s, so it needs cufftExec%1$s()."),
                            types[find_type(plan->type)].name);
        return REFUSE(call, CUFFT_INVALID_TYPE, why);
    }
    if (!idata || !odata || (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE))
        return REFUSE(call, CUFFT_INVALID_VALUE,
                      _("Neither array may be NULL, and the direction must be CUFFT_FORWARD or "
                        "CUFFT_INVERSE."));
    Execution execution = prepare(plan, idata, odata);
    if (direction == CUFFT_INVERSE)
        execution.transform.kind = GX_FFTW_BACKWARD;
    return gx_computation_submit(call, plan->stream, &execution.computation, sizeof execution)
               ? CUFFT_SUCCESS
               : CUFFT_EXEC_FAILED;
}

cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction)
{
    CALL_WITH_PLAN(call);
    gboolean has_direction = found->type == CUFFT_C2C || found->type == CUFFT_Z2Z;
    return execute(&call, found, found->type, input, output,
                   has_direction ? direction : CUFFT_FORWARD);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_COMPLEX(type, Complex)                                                              \
    cufftResult cufftExec##type(cufftHandle plan, Complex *idata, Complex *odata, int direction)   \
    {                                                                                              \
        CALL_WITH_PLAN(call);                                                                      \
        return execute(&call, found, CUFFT_##type, idata, odata, direction);                       \
    }
#define DEFINE_REAL(type, In, Out)                                                                 \
    cufftResult cufftExec##type(cufftHandle plan, In *idata, Out *odata)                           \
    {                                                                                              \
        CALL_WITH_PLAN(call);                                                                      \
        return execute(&call, found, CUFFT_##type, idata, odata, CUFFT_FORWARD);                   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_COMPLEX(C2C, cufftComplex)
DEFINE_COMPLEX(Z2Z, cufftDoubleComplex)
DEFINE_REAL(R2C, cufftReal, cufftComplex)
DEFINE_REAL(C2R, cufftComplex, cufftReal)
DEFINE_REAL(D2Z, cufftDoubleReal, cufftDoubleComplex)
DEFINE_REAL(Z2D, cufftDoubleComplex, cufftDoubleReal)
