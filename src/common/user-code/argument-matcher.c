#include "common/user-code/argument-matcher.h"

/* These patterns match a name after it has been put in lower case and has lost its underscores and
 * any "num" or "nof" prefix. */
#define ROWS "(n?rows?|height|h)"
#define COLUMNS "(n?cols?|n?columns?|width|w)"
#define OF(matrices, extent) "[" matrices "]" extent "|" extent "[" matrices "]"

static const struct {
    const char *axis, *pattern;
    guint min_rank; /* the `n` of a vector is not the `n` of a matrix product */
} aliases[] = {
    {"rows", ROWS "|ny|sizey|dimy", 2},
    {"height", ROWS "|ny|sizey|dimy", 2},
    {"columns", COLUMNS "|nx|sizex|dimx", 2},
    {"width", COLUMNS "|nx|sizex|dimx", 2},
    {"depth", "d|layers|nz|sizez|dimz", 3},
    {"m", OF("ac", ROWS), 3},
    {"n", OF("bc", COLUMNS), 3},
    {"k", OF("a", COLUMNS) "|" OF("b", ROWS), 3},
};

/* Returns the axis that textbooks and courses mean by this name, such as "columns" for `nx` or "k"
 * for `numACols`; or NULL. */
static const char *find_alias(const GxOperation *operation, const char *parameter)
{
    g_autofree char *lower = g_ascii_strdown(parameter, -1);
    g_autoptr(GString) name = g_string_new(lower);
    g_string_replace(name, "_", "", 0);
    for (gsize i = 0; i < G_N_ELEMENTS(aliases); i++) {
        g_autofree char *pattern = g_strdup_printf("^(num|nof)?(%s)$", aliases[i].pattern);
        for (const char *const *axis = operation->axes; *axis; axis++)
            if (g_str_equal(*axis, aliases[i].axis) &&
                gx_operation_rank(operation) >= aliases[i].min_rank &&
                g_regex_match_simple(pattern, name->str, 0, 0))
                return *axis;
    }
    return NULL;
}

static const char *find_ignoring_case(const char *const *names, const char *name)
{
    while (*names && g_ascii_strcasecmp(*names, name) != 0)
        names++;
    return *names;
}

/* Returns how many parameters are matched with `argument`. For NULL, those are the unmatched. */
static guint count_matches(const GxMatching *self, const char *argument)
{
    guint count = 0;
    for (guint i = 0; i < self->n_params; i++)
        count += g_strcmp0(self->matches[i], argument) == 0;
    return count;
}

/* Gives the unmatched parameters the unmatched `arguments` in order, if they are equally many. */
static void match_the_rest(GxMatching *self, const char *const *arguments)
{
    const char *left[GX_MAX_ARGUMENTS];
    guint n_left = 0;
    for (; *arguments; arguments++)
        if (count_matches(self, *arguments) == 0)
            left[n_left++] = *arguments;
    if (n_left != count_matches(self, NULL))
        return;
    for (guint i = self->n_params; i-- > 0 && n_left > 0;)
        if (!self->matches[i])
            self->matches[i] = left[--n_left];
}

/* Matches by position alone, unless the kernel has another number of parameters. If the kernel
 * stores to exactly one array, that is the output wherever it stands. `output` may be NULL. */
static gboolean match_by_order(GxMatching *self, const char *const *arguments, const char *output)
{
    if (g_strv_length((char **)arguments) != self->n_params)
        return FALSE;
    guint n_assigned = 0;
    for (guint i = 0; i < self->n_params; i++)
        n_assigned += self->params[i]->is_assigned;
    for (guint i = 0; i < self->n_params; i++)
        self->matches[i] = n_assigned == 1 && self->params[i]->is_assigned ? output : NULL;
    match_the_rest(self, arguments);
    return TRUE;
}

/* A lone scalar is the size, and an axis may go by an alias. Returns whether either applies. */
static gboolean match_sizes(GxMatching *self, const GxOperation *operation)
{
    guint rank = gx_operation_rank(operation), n_unmatched = count_matches(self, NULL);
    self->has_one_size = self->n_params == 1 && rank > 1 &&
                         g_strv_length((char **)self->arguments) == rank &&
                         gx_operation_role(operation, GX_ROLE_DIMS) < 0;
    if (self->has_one_size || (self->n_params == 1 && rank == 1 && n_unmatched == 1)) {
        self->matches[0] = self->has_one_size
                               ? operation->axes[1]
                               : find_ignoring_case(self->arguments, operation->axes[0]);
        return TRUE;
    }
    for (guint i = 0; i < self->n_params; i++)
        if (!self->matches[i])
            self->matches[i] = find_alias(operation, self->params[i]->name);
    if (count_matches(self, NULL) == n_unmatched)
        return FALSE;
    match_the_rest(self, self->arguments);
    return TRUE;
}

GxMatching gx_match_arguments(const GxSignature *signature, const GxOperation *operation,
                              GxKernelParamKind kind)
{
    GxMatching self = {0};
    /* A kernel may leave out the scratch memory and the arrays that do not always exist. */
    const char *required[GX_MAX_ARGUMENTS + 1] = {NULL};
    guint n_arguments = 0, n_required = 0;
    for (const GxArgument *argument = operation->arguments; argument->name; argument++) {
        if (gx_argument_is_number(argument) != (kind == GX_PARAM_SCALAR))
            continue;
        int array = gx_operation_array(operation, argument->name);
        self.arguments[n_arguments++] = argument->name;
        if (array >= 0 && !operation->arrays[array].when)
            required[n_required++] = argument->name;
    }
    FOR_EACH_PARAM (param, signature) {
        if (param->kind == kind) {
            self.params[self.n_params] = param;
            self.matches[self.n_params++] = find_ignoring_case(self.arguments, param->name);
        }
    }
    if (kind == GX_PARAM_SCALAR && match_sizes(&self, operation))
        return self;

    /* Names decide if they account for every parameter and for the output. A kernel's (a, b, c)
     * fails the second test where the operation has a third input c, and so goes by order. */
    const char *output =
        kind == GX_PARAM_ARRAY ? operation->arrays[gx_operation_output(operation)].name : NULL;
    gboolean names_decide =
        count_matches(&self, NULL) == 0 && (!output || count_matches(&self, output) > 0);
    if (!names_decide && !match_by_order(&self, self.arguments, output))
        match_by_order(&self, required, output);
    return self;
}
