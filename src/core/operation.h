/* What an operation is, as plain data. Controls, help, validation and tests derive from it.
 *
 * Members called formulas are expressions (core/expression.h) in the operation's axes, its numeric
 * parameters and `s`, the size of an element in bytes. Texts marked N_() are translated where they
 * are shown. Each table ends with a row that has no name. */
#pragma once

#include "core/shape.h"

#define GX_MAX_PARAMETERS 8
#define GX_MAX_ARRAYS 4
#define GX_MAX_ARGUMENTS 12

typedef enum {
    GX_PARAMETER_NUMBER,
    GX_PARAMETER_FUNCTION, /* of x; sources see it as a macro named in capitals: F(x) */
    GX_PARAMETER_CHOICE,   /* sources see NAME_CHOICE defined: SCHEME_FORWARD */
} GxParameterKind;

typedef struct {
    const char *name;
    const char *label;
    const char *summary;
    GxParameterKind kind;
    const char *fallback; /* the default, as it would be typed */
    const char *formula;  /* or a default that depends on the size and on earlier parameters */
    const char *const *choices;
} GxParameter;

/* A point is refused unless the formula is above zero. */
typedef struct {
    const char *name; /* of the parameter to blame */
    const char *formula;
    const char *message;
} GxRequirement;

typedef struct {
    const char *name;
    gboolean is_output;
    const char *shape[GX_MAX_RANK + 1]; /* formulas, in NumPy's order */
} GxArraySpec;

typedef enum {
    GX_ARGUMENT_ARRAY, /* the array of the same name */
    GX_ARGUMENT_INT,
    GX_ARGUMENT_SIZE,
    GX_ARGUMENT_REAL,
} GxArgumentKind;

typedef struct {
    const char *name;
    GxArgumentKind kind;
    const char *formula; /* NULL when the name says it */
} GxArgument;

typedef enum {
    GX_VARIANT_CPU,
    GX_VARIANT_KERNEL,
    GX_VARIANT_LIBRARY, /* NVIDIA's */
} GxVariantKind;

typedef enum {
    GX_BLOCK_ANY,
    GX_BLOCK_SQUARE, /* sources see the side as TILE */
    GX_BLOCK_FIXED,  /* the kernel is written for one block, and so for one grid */
} GxBlockRule;

typedef enum {
    GX_GRID_COVERS,  /* the grid must reach every element */
    GX_GRID_LOOPS,   /* any grid is right; the automatic one covers the output */
    GX_GRID_STRIDES, /* any grid is right; the automatic one just fills the device */
} GxGridRule;

typedef struct {
    const char *name;
    const char *label; /* for sentences, as in "the speed of one core"; CPU and libraries only */
    const char *summary;
    GxVariantKind kind;
    gboolean is_default;
    const char *source; /* under kernels/OPERATION/; NULL for code linked into the runner */
    GxShape block;      /* the default */
    GxBlockRule block_rule;
    GxGridRule grid_rule;
    const char *per_thread[GX_MAX_RANK]; /* formulas: elements along x, y and z; NULL is 1 */
    guint run; /* how many of those lie side by side, when other threads' come between; else 0 */
} GxVariant;

typedef struct {
    const char *name;
    const char *title;
    const char *summary;
    const char *axes[GX_MAX_RANK + 1];
    const char *size_label; /* what a chart's size axis counts */
    const char *size_hint;
    const char *default_size;
    const GxParameter *parameters;
    const GxRequirement *requirements;
    const GxArraySpec *arrays; /* the output is last */
    const char *entry;         /* the function that each source defines */
    const GxArgument *arguments;
    const GxVariant *variants;
    const char *bytes; /* formula: the least traffic to and from memory */
    const char *flops; /* formula, or NULL when it cannot be counted */
    struct {
        const char *from, *to; /* formulas; NULL when the output is not drawn as a curve */
        const char *x_label, *y_label;
        const char *title; /* a format that takes the first parameter */
    } curve;
} GxOperation;

/* Every folder that src/ops/meson.build lists, then NULL. */
extern const GxOperation *const gx_operations[];

const GxOperation *gx_operation_find(const char *name, GError **error);

/* These give NULL or -1 when there is no such name. */
const GxVariant *gx_operation_variant(const GxOperation *operation, const char *name);
int gx_operation_parameter(const GxOperation *operation, const char *name);
int gx_operation_array(const GxOperation *operation, const char *name);

/* What a sentence calls the variant: "one core", or else its name. */
const char *gx_variant_title(const GxVariant *variant);

guint gx_operation_rank(const GxOperation *operation);
guint gx_operation_output(const GxOperation *operation);

/* The C type of an argument, as in "const real *". */
const char *gx_operation_argument_type(const GxOperation *operation, const GxArgument *argument);
char *gx_operation_signature(const GxOperation *operation);

/* The text of a file in the operation's folder of kernels, or NULL. */
char *gx_operation_source(const GxOperation *operation, const char *file);

/* The variable of a GX_PARAMETER_FUNCTION, as a list for the expression parser. */
extern const char *const gx_function_variables[];
