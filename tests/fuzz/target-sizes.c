/* Sizes, sweeps and all else that is typed into a job, through the planner. The input has a line
 * FIELD=TEXT for each field. */
#include "common/expression/sweep-parser.h"
#include "fuzz.h"

#include <math.h>

#define FIELDS                                                                                     \
    "^(operation|device|variant|size|block|grid|type|memory|seed|baseline|budget|timeout|file|"    \
    "like|shared|show|(?:set|input|arg|shape)\\.[^=]*)=(.*)"

static void parse_sweeps(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) shapes = gx_parse_shapes(text, &error);
    if (fuzz_checked_outcome(shapes != NULL, &error))
        g_assert_cmpuint(shapes->len, >, 0);
    for (guint i = 0; shapes && i < shapes->len; i++) {
        const GxShape *shape = &g_array_index(shapes, GxShape, i);
        g_assert_true(shape->rank >= 1 && shape->rank <= GX_MAX_RANK);
        for (guint axis = 0; axis < shape->rank; axis++)
            g_assert_true(shape->n[axis] >= 1 && shape->n[axis] <= G_MAXINT64);
    }

    g_autoptr(GArray) numbers = gx_parse_numbers(text, &error);
    if (fuzz_checked_outcome(numbers != NULL, &error))
        g_assert_cmpuint(numbers->len, >, 0);
    for (guint i = 0; numbers && i < numbers->len; i++)
        g_assert_true(isfinite(g_array_index(numbers, double, i)));
}

/* Returns a kernel's signature, as the runner would have read it from a file. */
static GxSignature *new_signature(void)
{
    static const GxKernelParam params[] = {
        {"a", "const float *", GX_PARAM_ARRAY, GX_TYPE_F32, 1, .is_const = TRUE},
        {"out", "float4 *", GX_PARAM_ARRAY, GX_TYPE_F32, 4, .is_assigned = TRUE, .offset = 8},
        {"n", "int", GX_PARAM_SCALAR, GX_TYPE_I32, 1, .offset = 16},
        {"k", "float", GX_PARAM_SCALAR, GX_TYPE_F32, 1, .offset = 20},
        {"mask", "float[3]", GX_PARAM_CONSTANT, GX_TYPE_F32, 1, .shape = {1, {3}}},
    };
    GxSignature *signature = gx_signature_new("scale");
    for (gsize i = 0; i < G_N_ELEMENTS(params); i++) {
        GxKernelParam param = params[i];
        param.name = g_strdup(param.name);
        param.declared = g_strdup(param.declared);
        g_array_append_val(signature->params, param);
    }
    return signature;
}

static gboolean feed(GBytes *input)
{
    static GRegex *fields;
    if (!fields)
        fields = g_regex_new(FIELDS, G_REGEX_RAW, 0, NULL);
    g_autofree char *text = fuzz_text(input);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GxJob) job = gx_job_new();
    gx_job_set(job, "operation", "vector-add");
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_regex_split(fields, *line, 0);
        if (g_strv_length(parts) > 2)
            gx_job_set(job, parts[1], parts[2]);
    }
    if (job->file)
        gx_job_set_signature(job, new_signature());
    if (job->size)
        parse_sweeps(job->size);
    return fuzz_plan(job, fuzz_machine());
}

static void add_seeds(GPtrArray *seeds)
{
    fuzz_add_texts(
        seeds,
        (const char *[]){
            "size=1e3,4k..16k,2^20\nblock=32..128\ngrid=4\nvariant=naive\nmemory=mapped",
            "operation=matmul\nsize=8x4x2..32x4x8\nblock=4..8x2..4\nvariant=tiled\ntype=f32,f64",
            "operation=derivative\nsize=100\nset.f=sin(x)\nset.from=-pi\nbudget=0.5\nseed=7",
            "operation=heat\nsize=64x64\nset.dims=2\ndevice=emulator\ninput.a=i/n\ntimeout=2",
            "operation=formula\nsize=1.5M\nset.body=c[i] = a[i] * b[i + 1];\nshow=a",
            "operation=kernel\nfile=a.cu\nsize=8x8\nblock=4x4\nshared=4*block\narg.a=random[n+1,2]"
            "\n"
            "arg.out=zeros\narg.n=rows*columns\narg.k=0.5..2\narg.mask={1,2,1}",
            "operation=kernel\nfile=a.cu\ngrid=2\narg.a=a.npy\nshape.a=8\narg.out=zeros[4x4]\n"
            "arg.n=16\narg.k=n/2",
            "operation=copy\nfile=a.cu\nlike=naive\nsize=64\narg.n=n\narg.k=2*n\nshared=block",
            NULL,
        });
    for (const GxOperation *const *operation = gx_operations; *operation; operation++) {
        GString *seed = g_string_new(NULL);
        g_string_printf(seed, "operation=%s\nsize=64\nvariant=all\n", (*operation)->name);
        for (const GxParameter *each = (*operation)->parameters; each->name; each++)
            if (each->default_text)
                g_string_append_printf(seed, "set.%s=%s\n", each->name, each->default_text);
        g_ptr_array_add(seeds, g_string_free_to_bytes(seed));
    }
}

const FuzzTarget fuzz_sizes = {"sizes", feed, add_seeds};
