#include "runner/cu-file/host-launch.h"

#include "common/expression/expression.h"

#include <math.h>

/* These limit the work for a file, and the recursion. */
#define MAX_OPERANDS 100
#define MAX_LAUNCHES 32
/* Constant shared memory of up to this much per thread is taken to grow with the block. */
#define MAX_BYTES_PER_THREAD 32

typedef struct {
    const GxToken *first, *end;
} Range;

typedef struct {
    const GxOutline *outline;
    guint operands;
    const char *assumed_name; /* a variable that is taken to have `assumed_value`; or NULL */
    double assumed_value;
} Reader;

static double evaluate(Reader *reader, Range range);

/* Returns the expression that starts at `first` and ends at a comma, a semicolon, a bracket or
 * >>>. */
static Range expression_at(const GxToken *first)
{
    const GxToken *at = first;
    while (at->kind != GX_TOKEN_END && !gx_token_is_among(at, ", ; ) }") &&
           !(gx_token_is(at, ">") && gx_token_is(at + 1, ">") && gx_token_is(at + 2, ">")))
        at = (gx_token_is_among(at, "( [ {") ? gx_token_closing(at) : at) + 1;
    return (Range){.first = first, .end = at};
}

/* Whether the name is a whole argument of one of the file's functions that takes a reference. */
static gboolean may_be_reference(const GxOutline *outline, const GxToken *name)
{
    if (!gx_token_is_among(name - 1, "( ,") || !gx_token_is_among(name + 1, ") ,"))
        return FALSE;
    const GxToken *open = name;
    while (open->kind != GX_TOKEN_END && !gx_token_is(open, ";") &&
           !(gx_token_is(open, "(") && gx_token_closing(open) > name))
        open--;
    FOR_EACH_DECLARATION (each, outline) {
        if (gx_declaration_names(each, open[-1].text) &&
            gx_tokens_have(each->first, each->body ? each->body : each->end, "&"))
            return TRUE;
    }
    return FALSE;
}

static gboolean follows_type(const GxToken *name)
{
    return name[-1].kind == GX_TOKEN_NAME && !gx_token_is_among(name - 1, "return else do case");
}

/* Counts the places in the range that declare the variable or may change it, and sets `last`. */
static guint count_writes(const GxOutline *outline, Range range, const char *name,
                          const GxToken **last)
{
    guint count = 0;
    for (const GxToken *at = range.first; at < range.end; at++) {
        if (!gx_token_is(at, name) || gx_token_is_among(at - 1, ". ->"))
            continue;
        gboolean is_input = gx_token_is(at - 1, ">") && gx_token_is(at - 2, ">");
        if (is_input || follows_type(at) || gx_token_is_among(at + 1, "( {") ||
            gx_token_use(at, FALSE) != GX_USE_READS || may_be_reference(outline, at)) {
            count++;
            *last = at;
        }
    }
    return count;
}

static const GxToken *find_global(const GxOutline *outline, const char *name)
{
    const GxToken *found = NULL, *write = NULL;
    guint count = 0, writes = 0;
    gboolean is_constant = FALSE;
    FOR_EACH_DECLARATION (each, outline) {
        Range whole = {.first = each->first, .end = each->end};
        if (each->body) {
            writes += count_writes(outline, whole, name, &write);
        } else if (gx_declaration_names(each, name)) {
            count += count_writes(outline, whole, name, &found);
            is_constant = gx_declaration_has(each, "const constexpr enum");
        }
    }
    return count == 1 && (is_constant || writes == 0) ? found : NULL;
}

/* Returns the name in the variable's declaration, if nothing else gives it a value; or NULL. */
static const GxToken *find_definition(const GxOutline *outline, const GxToken *use)
{
    FOR_EACH_DECLARATION (each, outline) {
        if (use < each->first || use >= each->end || !each->body)
            continue;
        /* A parameter has no value that can be known. */
        if (gx_tokens_have(each->first, each->body, use->text))
            return NULL;
        const GxToken *found = NULL;
        guint count = count_writes(outline, (Range){.first = each->body, .end = each->end},
                                   use->text, &found);
        if (count > 0)
            return count == 1 && found < use && (follows_type(found) || gx_token_is(found - 1, ","))
                       ? found
                       : NULL;
    }
    return find_global(outline, use->text);
}

/* Returns the extents in the brackets that start at `open`. The rank is 0 if any is unknown. */
static GxShape read_extents(Reader *reader, const GxToken *open)
{
    GxShape shape = {0};
    for (const GxToken *at = open, *close = gx_token_closing(open); at < close;) {
        Range range = expression_at(at + 1);
        double extent = evaluate(reader, range);
        if (shape.rank == GX_MAX_RANK || !(extent >= 1))
            return (GxShape){0};
        shape.n[shape.rank++] = (guint64)extent;
        at = range.end;
    }
    return shape;
}

static GxShape read_shape(Reader *reader, Range range);

/* Returns the value of a dim3, or of a positive integer as a shape of one axis. */
static GxShape read_variable(Reader *reader, const GxToken *use)
{
    const GxToken *name =
        reader->operands++ < MAX_OPERANDS ? find_definition(reader->outline, use) : NULL;
    if (name && gx_token_is_among(name + 1, "( {"))
        return read_extents(reader, name + 1);
    return name && gx_token_is(name + 1, "=") ? read_shape(reader, expression_at(name + 2))
                                              : (GxShape){0};
}

static GxShape read_shape(Reader *reader, Range range)
{
    const GxToken *open = range.first + gx_token_is(range.first, "dim3");
    if (gx_token_is_among(open, open > range.first ? "( {" : "{") &&
        gx_token_closing(open) + 1 == range.end)
        return read_extents(reader, open);
    if (range.first->kind == GX_TOKEN_NAME && range.first + 1 == range.end && !reader->assumed_name)
        return read_variable(reader, range.first);
    double value = evaluate(reader, range);
    return value >= 1 ? (GxShape){.rank = 1, .n = {(guint64)value}} : (GxShape){0};
}

static double size_of(const GxToken *open)
{
    static const struct {
        const char *types;
        double bytes;
    } sizes[] = {
        {.types = "char bool int8_t uint8_t", .bytes = 1},
        {.types = "short int16_t uint16_t", .bytes = 2},
        {.types = "int unsigned uint float int32_t uint32_t", .bytes = 4},
        {.types = "long double size_t int64_t uint64_t float2 int2", .bytes = 8},
        {.types = "float4 int4 double2", .bytes = 16},
    };
    const GxToken *last = gx_token_closing(open) - 1;
    last -= gx_token_is(last, "int") && gx_token_is_among(last - 1, "short long");
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++)
        if (gx_token_is_among(last, sizes[i].types))
            return sizes[i].bytes;
    return NAN;
}

/* Returns the value of the operand at `*next`, or NaN, and moves `*next` past it. */
static double read_operand(Reader *reader, const GxToken **next)
{
    const GxToken *at = (*next)++;
    if (reader->operands++ >= MAX_OPERANDS)
        return NAN;
    if (gx_token_is(at, "(")) {
        *next = gx_token_closing(at) + 1;
        return evaluate(reader, (Range){.first = at + 1, .end = *next - 1});
    }
    if (gx_token_is(at, "sizeof") && gx_token_is(at + 1, "(")) {
        *next = gx_token_closing(at + 1) + 1;
        return size_of(at + 1);
    }
    if (at->kind == GX_TOKEN_LITERAL) {
        char *suffix = NULL;
        double value = (double)g_ascii_strtoull(at->text, &suffix, 0);
        return suffix[strspn(suffix, "uUlL")] == '\0' ? value : NAN;
    }
    if (at->kind != GX_TOKEN_NAME)
        return NAN;
    if (g_strcmp0(at->text, reader->assumed_name) == 0)
        return reader->assumed_value;
    guint axis = 0;
    if (gx_token_is(at + 1, ".") && gx_token_is_among(at + 2, "x y z")) {
        axis = (guint)(*at[2].text - 'x');
        *next = at + 3;
    }
    GxShape shape = read_variable(reader, at);
    return shape.rank > 0 ? (double)gx_shape_at(&shape, axis) : NAN;
}

/* Returns the value of an integer expression, from 0 to G_MAXINT; or NaN. */
static double evaluate(Reader *reader, Range range)
{
    g_autoptr(GString) text = g_string_new(NULL);
    gssize term = 0;
    const GxToken *at = range.first;
    for (char sign = '+';; sign = *at++->text) {
        at += sign == '<';
        double operand = read_operand(reader, &at);
        if (isnan(operand) || (sign == '<' && at != range.end))
            return NAN;
        if (sign == '<') {
            g_string_append_printf(g_string_prepend_c(text, '('), ")*2^%.0f", operand);
        } else if (sign == '/') {
            g_string_append_printf(g_string_insert(text, term, "floor("), "/%.0f)", operand);
        } else {
            term = sign == '+' || sign == '-' ? (gssize)text->len + 1 : term;
            g_string_append_printf(text, "%c%.0f", sign, operand);
        }
        if (at >= range.end || !(gx_token_is_among(at, "+ - * / %") ||
                                 (gx_token_is(at, "<") && gx_token_is(at + 1, "<"))))
            break;
    }
    double value = NAN;
    return at == range.end && gx_expression_constant(text->str, &value, NULL) && value >= 0 &&
                   value <= G_MAXINT
               ? value
               : NAN;
}

/* For a block that is a variable of unknown value, returns the factor by which `shared` is a
 * multiple of that variable, or 0. */
static gint64 read_bytes_per_thread(Reader *reader, Range block, Range shared)
{
    if (block.first + 1 != block.end)
        return 0;
    reader->assumed_name = block.first->text;
    reader->assumed_value = 1;
    double for_one = evaluate(reader, shared);
    reader->assumed_value = 1024;
    double for_many = evaluate(reader, shared);
    reader->assumed_name = NULL;
    return for_many == 1024 * for_one ? (gint64)for_one : 0;
}

/* `first` follows the <<<. */
static GxHostLaunch read_launch(Reader *reader, const GxToken *first)
{
    GxHostLaunch launch = {0};
    Range grid = expression_at(first);
    if (!gx_token_is(grid.end, ","))
        return launch;
    GxShape blocks = read_shape(reader, grid);
    launch.has_one_block = blocks.rank > 0 && gx_shape_volume(&blocks) == 1;
    Range block = expression_at(grid.end + 1);
    launch.block = read_shape(reader, block);
    if (launch.block.rank > 0)
        launch.block = gx_shape_trim(&launch.block);
    if (!gx_token_is(block.end, ","))
        return launch;

    Range shared = expression_at(block.end + 1);
    double bytes = evaluate(reader, shared), threads = gx_shape_volume(&launch.block);
    launch.shared_bytes = isnan(bytes) ? 0 : (gint64)bytes;
    if (launch.block.rank == 0)
        launch.shared_bytes_per_thread = read_bytes_per_thread(reader, block, shared);
    else if (fmod(bytes, threads) == 0 && bytes <= MAX_BYTES_PER_THREAD * threads)
        launch.shared_bytes_per_thread = (gint64)(bytes / threads);
    return launch;
}

/* Returns the <<< if the kernel's name at `name` starts a launch of this instance; or NULL. */
static const GxToken *find_launch(const GxToken *name, const GxTokens *template_arguments)
{
    if (gx_token_is_launch(name + 1))
        return name + 1;
    const GxToken *at = name + 1;
    for (const GxToken *wanted = template_arguments->first; wanted < template_arguments->end;
         wanted++, at++)
        if (!gx_token_is(at, wanted->text))
            return NULL;
    return gx_token_is_launch(at) ? at : NULL;
}

GxHostLaunch gx_host_launch_read(const GxOutline *outline, const GxDeclaration *kernel,
                                 const char *instance)
{
    const GxToken *name = kernel->names->pdata[0];
    g_autoptr(GxTokens) template_arguments = gx_tokens_new(instance + strcspn(instance, "<"));
    GxHostLaunch common = {0};
    guint count = 0;
    for (const GxToken *at = outline->tokens->first; at < outline->tokens->end; at++) {
        const GxToken *open =
            gx_token_is(at, name->text) ? find_launch(at, template_arguments) : NULL;
        if (!open)
            continue;
        if (count == MAX_LAUNCHES)
            return (GxHostLaunch){0};
        Reader reader = {.outline = outline};
        GxHostLaunch launch = read_launch(&reader, open + strlen("<<<"));
        if (count++ == 0)
            common = launch;
        common.has_one_block &= launch.has_one_block;
        if (!gx_shape_equal(&launch.block, &common.block))
            common.block = (GxShape){0};
        if (launch.shared_bytes != common.shared_bytes)
            common.shared_bytes = 0;
        if (launch.shared_bytes_per_thread != common.shared_bytes_per_thread)
            common.shared_bytes_per_thread = 0;
    }
    /* <<<1, 1>>> is mostly a placeholder, and one thread per block would hide a missing bounds
     * check or barrier in a kernel that is written for more. */
    if (gx_shape_volume(&common.block) == 1 && gx_outline_find(outline, "threadIdx"))
        common.block = (GxShape){0};
    return common;
}
