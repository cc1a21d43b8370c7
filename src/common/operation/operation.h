/* What an operation is, as plain data. Controls, help, validation and tests derive from it.
 *
 * Members called formulas are expressions (common/expression/expression.h) in the operation's axes,
 * its numeric parameters and `s`, the size in bytes of the run's type. Texts marked N_() are
 * translated where they are shown. Each table ends with a row that has no name. */
#pragma once

#include "common/util/element-type.h"
#include "common/util/shape.h"

#define GX_MAX_PARAMETERS 8
#define GX_MAX_ARRAYS 16
#define GX_MAX_MACROS 3
#define GX_MAX_ARGUMENTS 28

typedef enum {
    GX_PARAMETER_NUMBER,
    GX_PARAMETER_FUNCTION, /* of x; sources see it as a macro named in capitals: F(x) */
    GX_PARAMETER_CHOICE,   /* sources see NAME_CHOICE defined: SCHEME_FORWARD */
    GX_PARAMETER_CODE,     /* statements, which take the place of BODY in the sources */
} GxParameterKind;

typedef struct {
    const char *name;
    const char *label;
    const char *summary;
    GxParameterKind kind;
    const char *default_text; /* the default, as it would be typed */
    const char *formula;      /* or a default that depends on the size and on earlier parameters */
    const char *const *choices;
    double min, max;      /* when `most` is above 0, the value is a whole number in this range */
    gboolean is_compiled; /* sources see the whole number as a macro named in capitals: DIMS */
    gboolean is_advanced; /* its control folds away, and captions leave out its default */
} GxParameter;

/* Every operation but `transfer` ends its parameters with this one. */
#define GX_REPEAT_PARAMETER                                                                        \
    {                                                                                              \
        "repeat", N_("Repeat"), N_("How many times to compute on one upload"),                     \
            .default_text = "1", .min = 1, .max = 1e6, .is_advanced = TRUE                         \
    }

/* A point is refused unless the formula is above zero. */
typedef struct {
    const char *name; /* of the parameter to blame; or "size", or a field such as "arg.a" */
    const char *formula;
    const char *message;
} GxRequirement;

typedef enum {
    GX_ELEMENT_REAL,    /* the run's type; sources call it `real` */
    GX_ELEMENT_COMPLEX, /* two of those; sources call it `real2`, with members x and y */
    GX_ELEMENT_INT,
    GX_ELEMENT_BYTE,
    GX_ELEMENT_OWN, /* the array's `own_type` */
} GxElement;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that tables are written */
typedef struct {
    const char *name;
    gboolean is_output;
    const char *shape[GX_MAX_RANK + 1]; /* formulas, in NumPy's order */
    GxElement element;
    const char *when; /* formula: the array exists only where this is above 0; NULL for always */
    gboolean has_channels; /* its last axis is a picture's channels, and is dropped when it is 1 */
    gboolean is_boolean;   /* `random` gives it zeros and ones */
    /* What it holds when no input is given, in a few words marked N_(); NULL for random values.
     * The operation's host half makes them. */
    const char *generated;
    /* For an input whose file may be longer than is read: the size that a file gives, as a formula
     * in which the operation's one axis stands for the file's length. */
    const char *size_from_length;

    /* The rest is for an operation that `is_own`. */
    GxType own_type;
    const char *source;   /* what it holds when no input is given */
    gboolean is_written;  /* the code may change it */
    gboolean is_unread;   /* only assigned to, or a variable as declared: it needs no upload */
    gboolean is_variable; /* it is copied to and from the source's variable of this name */
} GxArraySpec;

typedef enum {
    GX_ARGUMENT_ARRAY, /* the array of the same name; a null pointer where it does not exist */
    GX_ARGUMENT_INT,
    GX_ARGUMENT_SIZE,
    GX_ARGUMENT_REAL,
    GX_ARGUMENT_DOUBLE,
    GX_ARGUMENT_SCRATCH, /* `real *`: the operation's scratch memory */
} GxArgumentKind;

typedef struct {
    const char *name;
    GxArgumentKind kind;
    const char *formula; /* NULL when the name says it */
} GxArgument;

static inline gboolean gx_argument_is_number(const GxArgument *argument)
{
    return argument->kind != GX_ARGUMENT_ARRAY && argument->kind != GX_ARGUMENT_SCRATCH;
}

typedef enum {
    GX_VARIANT_CPU,
    GX_VARIANT_KERNEL,
    GX_VARIANT_LIBRARY, /* NVIDIA's */
    GX_VARIANT_COPY,    /* only the driver's copies */
} GxVariantKind;

typedef enum {
    GX_BLOCK_ANY,
    GX_BLOCK_SQUARE,       /* sources see the side as TILE */
    GX_BLOCK_FIXED,        /* the kernel is written for one block, and so for one grid */
    GX_BLOCK_POWER_OF_TWO, /* along x; sources see it as BLOCK */
    GX_BLOCK_WARPS,        /* whole warps along x; sources see it as BLOCK */
} GxBlockRule;

typedef enum {
    GX_GRID_COVERS,     /* the grid must reach every element */
    GX_GRID_LOOPS,      /* any grid is right; the automatic one covers the domain */
    GX_GRID_STRIDES,    /* any grid is right; the automatic one just fills the device */
    GX_GRID_PER_LAUNCH, /* several launches depend on it, so a typed grid is not taken */
    GX_GRID_REPEATS, /* as GX_GRID_LOOPS, but at a small size it covers a third, to test the loop */
    GX_GRID_SINGLE,  /* the kernel is written for one block, which is the automatic grid */
} GxGridRule;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that tables are written */
typedef struct {
    const char *name;
    const char *label; /* for sentences, as in "the speed of one core"; not for kernels */
    const char *summary;
    GxVariantKind kind;
    gboolean is_default;
    const char *source; /* under kernels/OPERATION/; NULL for code linked into the runner */
    /* The kernels that the source defines, when those are not just the operation's entry. */
    const char *const *entries;
    GxShape block;                          /* the default, */
    GxShape block_by_rank[GX_MAX_RANK + 1]; /* unless this has one for the domain's rank */
    GxBlockRule block_rule;
    GxGridRule grid_rule;
    const char *domain[GX_MAX_RANK + 1]; /* in place of the operation's */
    const char *per_thread[GX_MAX_RANK]; /* formulas: elements along x, y and z; NULL is 1 */
    guint contiguous; /* how many of those lie side by side, when other threads' come between; else
                         0 */
    /* Whole numbers that its source sees as macros, by formulas. It is compiled for each set. */
    struct {
        const char *name, *formula;
    } macros[GX_MAX_MACROS];
    gboolean uploads, downloads; /* it makes these copies itself, within its time */
    const char *precision;       /* "TF32", when it computes in less than the run's type */

    /* The rest is for a user's code: see common/user-code/user-code.h. */
    gboolean is_user_code;
    const char *like; /* the built-in variant whose launches it has */
    const char *const
        *bindings; /* for each parameter of the signature: an argument, or a formula in them */
    const char *shared_bytes; /* a formula in the arguments and `block`, a block's threads */
    GxShape host_block; /* of the file's own launch: the default where it suits; or of rank 0 */
} GxVariant;

/* A ready-made experiment that makes one point. */
typedef struct {
    const char *name;
    const char *title;
    const char *view;
    const char *fields; /* of a job, as a shell's words: "size=2^24 set.stride=1..32" */
} GxDemo;

/* What the Output view draws. */
typedef enum {
    GX_OUTPUT_NONE,
    GX_OUTPUT_VALUES,       /* a line, a coloured field, or one layer of a cube */
    GX_OUTPUT_FUNCTION,     /* as `curve` describes it */
    GX_OUTPUT_NUMBER,       /* one value */
    GX_OUTPUT_COUNTS,       /* a bar for each bin */
    GX_OUTPUT_SPECTRUM,     /* magnitudes against frequency */
    GX_OUTPUT_PICTURE,      /* the input and the output as images */
    GX_OUTPUT_TEMPERATURE,  /* a line or a field that evolves */
    GX_OUTPUT_DISPLACEMENT, /* the same, swinging about zero */
    GX_OUTPUT_CELLS,        /* zeros and ones, a row for each step */
    GX_OUTPUT_ESCAPE,       /* iteration counts over a region of the complex plane */
} GxOutputKind;

typedef struct {
    const char *name;
    const char *title;
    const char *summary;

    /* An operation with a parameter `dims` has only its last `dims` axes. The others are 1 in
     * formulas, and are dropped from the front of every shape and domain. */
    const char *axes[GX_MAX_RANK + 1];
    const char *size_label; /* what a chart's size axis counts */
    const char *size_hint;
    const char *default_size;
    const char *default_size_by_dims[GX_MAX_RANK + 1]; /* where that would not suit */
    gboolean needs_powers_of_two;                      /* most of its kernels take no other sizes */
    guint types;                                       /* 1 << GxType for each; 0 is f32 and f64 */

    const GxParameter *parameters;
    const GxRequirement *requirements;
    const GxArraySpec *arrays; /* the output is last */
    const char *scratch;       /* formula: bytes of working memory, enough for any variant */

    /* Formulas, in NumPy's order: what the threads are laid over, when that is not the output. */
    const char *domain[GX_MAX_RANK + 1];
    const char *entry; /* the function that each source defines */
    const GxArgument *arguments;
    const GxVariant *variants;

    const char *bytes; /* formula: the least traffic to and from memory, for one repeat; or NULL */
    const char *flops; /* formula, or NULL when it cannot be counted */
    gboolean rate_is_in_flops; /* its rate is given in FLOP/s, not in bytes */

    GxOutputKind output_kind;
    struct {
        const char *from, *to; /* formulas; NULL unless the look is GX_OUTPUT_FUNCTION */
        const char *x_label, *y_label;
        const char *title; /* a format that takes the first parameter */
        /* The parameter that is the step, if the curve approximates the first one's slope. */
        const char *step;
    } curve;
    /* An operation that steps through time has a parameter `steps`, and this. */
    struct {
        const char *parameter; /* the scheme is stable while this is at most the limit */
        const char *limit;     /* formula */
    } stability;

    const GxDemo *demos; /* or NULL */

    /* Its code is a user's. Every array then has contents beforehand, and the output is merely the
     * one that is drawn. */
    gboolean is_user_code;
    gboolean thread_mapping_unknown; /* nothing is known of which thread takes which element */
    const char *warning;             /* translated: why its variants may disagree */
} GxOperation;

#define GX_TYPES_WITH_INTEGERS (1U << GX_TYPE_F32 | 1U << GX_TYPE_F64 | 1U << GX_TYPE_I32)

/* Every folder that src/meson.build lists, then NULL. */
extern const GxOperation *const gx_operations[];

const GxOperation *gx_operation_find(const char *name, GError **error);

/* These give NULL or -1 when there is no such name. */
const GxVariant *gx_operation_variant(const GxOperation *operation, const char *name);
int gx_operation_parameter(const GxOperation *operation, const char *name);
int gx_operation_array(const GxOperation *operation, const char *name);

/* What a sentence calls the variant: "one core", or else its name. */
const char *gx_variant_title(const GxVariant *variant);

/* How many axes it has at most. */
guint gx_operation_rank(const GxOperation *operation);
guint gx_operation_output(const GxOperation *operation);

gboolean gx_operation_has_type(const GxOperation *operation, GxType type);

/* The names of its types, the default first. Free the list with g_free(). */
const char **gx_operation_type_names(const GxOperation *operation);

/* `dims` is 0 for the default, and for an operation that has no such parameter. */
const char *gx_operation_default_size(const GxOperation *operation, guint dims);

/* Whether a number is one that the parameter can take. */
gboolean gx_parameter_allows(const GxParameter *parameter, double number);

/* The type of an array's elements in a run of `type`. */
GxType gx_array_spec_type(const GxArraySpec *spec, GxType type);

/* The C type of an argument, as in "const real *". */
const char *gx_operation_argument_type(const GxOperation *operation, const GxArgument *argument);
char *gx_operation_signature(const GxOperation *operation); /* NULL when it has no kernels */

/* The text of a file, named from the operation's folder of kernels; or NULL. */
char *gx_operation_source(const GxOperation *operation, const char *file);

/* The variable of a GX_PARAMETER_FUNCTION, as a list for the expression parser. */
extern const char *const gx_function_variables[];
