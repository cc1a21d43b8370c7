/* GIMPLE is the typed three-address code that g++ prints after its optimisations. Only what the
 * counter needs is kept: which values each statement uses and defines, and how blocks follow one
 * another. All indices are into the arrays of one GxGimple, and -1 stands for none. */
#pragma once

#include <glib.h>

typedef enum {
    GX_SCALAR_UNKNOWN,
    GX_SCALAR_INT32, /* or a narrower integer */
    GX_SCALAR_INT64,
    GX_SCALAR_POINTER,
    GX_SCALAR_F32,
    GX_SCALAR_F64,
} GxScalarType;

/* An SSA name, a variable or a literal. */
typedef struct {
    GxScalarType type;
    gboolean is_literal;
    gint64 number;      /* of an integer literal */
    gint64 local_words; /* of a variable on the stack; else 0 */
    gboolean is_vector; /* it is, or points to, a type such as float4 */
    gboolean is_index;  /* it is threadIdx */
    int definition;     /* a statement */
    int uses, last_use; /* how many statements use it, and the last of them; without hooks */
} GxGimpleValue;

/* Returns the registers that the value needs. */
static inline int gx_gimple_words(const GxGimpleValue *value)
{
    return value->type == GX_SCALAR_INT64 || value->type == GX_SCALAR_POINTER ||
                   value->type == GX_SCALAR_F64
               ? 2
               : 1;
}

typedef enum {
    GX_GIMPLE_PHI,
    GX_GIMPLE_COPY,
    GX_GIMPLE_CAST,
    GX_GIMPLE_OPERATOR,
    GX_GIMPLE_CALL,
    GX_GIMPLE_HOOK, /* a call that the instrumentation has added */
    GX_GIMPLE_IF,
    /* The operands of these three are a pointer, unless `variable` is set, and then the indices. */
    GX_GIMPLE_ADDRESS,
    GX_GIMPLE_LOAD,
    GX_GIMPLE_STORE,
} GxGimpleCode;

typedef struct {
    int value;
    int from; /* in a PHI: the block that the value comes from */
} GxGimpleOperand;

typedef struct {
    GxGimpleCode code;
    const char *name; /* of the operator or the function */
    int result, first_operand, n_operands;
    int variable;
    int stored; /* the value that a store writes */
    gboolean is_member;
    int hook; /* a hook's number in the listing; for a load or a store, its hook's statement */
    int block;
    const char *file; /* NULL in the prelude, and where g++ does not say */
    int line;
} GxGimpleStatement;

typedef struct {
    int first_statement, n_statements;
    int successors[2]; /* after an `if`, the first is taken when it holds */
} GxGimpleBlock;

typedef struct {
    const char *name, *symbol;
    int first_block, n_blocks;
    gboolean is_from_source; /* and not from the prelude alone */
} GxGimpleFunction;

typedef struct {
    GArray *functions, *blocks, *statements, *operands, *values;
    int n_hooks;
    char *text; /* which the names point into */
    GStringChunk *files;
} GxGimple;

#define GX_BLOCK_AT(gimple, i) (&g_array_index((gimple)->blocks, GxGimpleBlock, i))
#define GX_STATEMENT_AT(gimple, i) (&g_array_index((gimple)->statements, GxGimpleStatement, i))
#define GX_VALUE_AT(gimple, i) (&g_array_index((gimple)->values, GxGimpleValue, i))

#define GX_FOR_EACH_STATEMENT(each, gimple, block)                                                 \
    for (GxGimpleStatement * (each) =                                                              \
             GX_STATEMENT_AT(gimple, GX_BLOCK_AT(gimple, block)->first_statement),                 \
                             *each##_end = (each) + GX_BLOCK_AT(gimple, block)->n_statements;      \
         (each) < each##_end; (each)++)

static inline const GxGimpleOperand *gx_gimple_operands(const GxGimple *gimple,
                                                        const GxGimpleStatement *statement)
{
    return &g_array_index(gimple->operands, GxGimpleOperand, statement->first_operand);
}

/* Returns the value that is operand number `index`, or -1 if there are fewer. */
static inline int gx_gimple_operand(const GxGimple *gimple, const GxGimpleStatement *statement,
                                    int index)
{
    return index < statement->n_operands ? gx_gimple_operands(gimple, statement)[index].value : -1;
}

/* Returns whether `word`, which may be NULL, is one of `words`, which have spaces between them. */
gboolean gx_gimple_has_word(const char *words, const char *word);

static inline gboolean gx_gimple_is_among(const GxGimpleStatement *statement, const char *names)
{
    return gx_gimple_has_word(names, statement->name);
}

/* Returns the `if` that ends the block, or NULL. */
const GxGimpleStatement *gx_gimple_test(const GxGimple *gimple, int block);

void gx_gimple_free(GxGimple *gimple);
