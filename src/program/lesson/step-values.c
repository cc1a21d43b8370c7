#include "program/lesson/step-values.h"

#include "common/cxx/token.h"
#include "common/expression/expression.h"
#include "common/util/error.h"
#include "common/util/format.h"
#include "common/util/strv.h"
#include "program/lesson/json-query.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_VALUES 32

static const char *const units[] = {"number", "time",    "bytes", "bandwidth",
                                    "flops",  "percent", NULL};

typedef struct {
    const GxStep *step;
    guint n_known; /* how many of the step's values formulas may use */
    double numbers[MAX_VALUES];
    gboolean is_unmeasured[MAX_VALUES], is_estimated[MAX_VALUES];
    JsonObject *document;    /* NULL while formulas are only validated */
    GxStepValues *values;    /* NULL without a document */
    gboolean met_unmeasured; /* set when a formula needs an unmeasured value */
    gboolean met_estimate;   /* likewise, an estimate */
} Scope;

/* Returns NAN if the query finds nothing, and adds the reason to the scope's `values`. */
static GxQueryResult query(Scope *scope, const char *words)
{
    GxQueryResult found = {NAN, .unit = units[0]};
    g_autoptr(GError) error = NULL;
    if (!scope->document || gx_json_query(scope->document, words, &found, &error)) {
        scope->met_estimate |= found.is_estimated;
        return found;
    }
    gboolean was_busy = g_error_matches(error, GX_ERROR, GX_ERROR_UNAVAILABLE);
    scope->met_unmeasured |= was_busy;
    gx_strv_add_once(was_busy ? scope->values->unmeasured : scope->values->missing,
                     g_strdup(error->message));
    return (GxQueryResult){NAN, .unit = units[0]};
}

/* `flags` has one for each of the known values. */
static gboolean uses_flagged_value(const Scope *scope, const char *formula, const gboolean *flags)
{
    g_autoptr(GxTokens) tokens = gx_tokens_new(formula);
    for (const GxToken *token = tokens->first; token < tokens->end; token++)
        for (guint i = 0; i < scope->n_known; i++)
            if (flags[i] &&
                gx_token_is(token, g_array_index(scope->step->values, GxNamedValue, i).name))
                return TRUE;
    return FALSE;
}

/* Each query in the formula becomes a variable of the expression. A formula that is only one query
 * keeps that query's unit, and its value may be a text. */
static gboolean evaluate(Scope *scope, const char *formula, GxQueryResult *value, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GArray) numbers = g_array_new(TRUE, TRUE, sizeof(double));
    g_array_append_vals(numbers, scope->numbers, scope->n_known);
    for (guint i = 0; i < scope->n_known; i++)
        g_ptr_array_add(names, g_strdup(g_array_index(scope->step->values, GxNamedValue, i).name));

    g_auto(GStrv) parts = g_regex_split_simple("\\[([^][]*)\\]", formula, 0, 0);
    for (guint i = 1; i < g_strv_length(parts); i += 2) {
        *value = query(scope, parts[i]);
        g_free(parts[i]);
        parts[i] = g_strdup_printf("lookup%u", i / 2 + 1);
        g_ptr_array_add(names, g_strdup(parts[i]));
        g_array_append_val(numbers, value->number);
    }
    g_autofree char *text = g_strstrip(g_strjoinv("", parts));
    if (g_str_equal(text, "lookup1") && names->len > scope->n_known)
        return TRUE;
    scope->met_unmeasured |= uses_flagged_value(scope, text, scope->is_unmeasured);
    scope->met_estimate |= uses_flagged_value(scope, text, scope->is_estimated);
    g_autoptr(GxExpression) expression =
        gx_expression_parse(text, (const char *const *)names->pdata, error);
    if (expression)
        *value = (GxQueryResult){gx_expression_evaluate(expression, (double *)numbers->data),
                                 .unit = units[0]};
    return expression != NULL;
}

gboolean gx_step_values_validate(const GxStep *step, const GxNamedValue *named, GError **error)
{
    GxQueryResult value;
    if (step->values->len == MAX_VALUES)
        return gx_refuse(error, _("A step can have at most %d figures."), MAX_VALUES);
    if (gx_step_has_value(step, named->name))
        return gx_refuse(error, _("This step has a figure “%s” already."), named->name);
    return (!named->unit ||
            gx_strv_choose(units, named->unit, _("There is no unit “%s”. Choose from: %s."),
                           error) >= 0) &&
           evaluate(&(Scope){step, step->values->len}, named->formula, &value, error);
}

/* A claim is false if either side is missing or is not a number. */
static gboolean evaluate_claim(Scope *scope, const char *claim, gboolean *holds, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("(<=|>=|<|>|=)(?![^[]*\\])", claim, 0, 0);
    GxQueryResult left = {NAN}, right = {NAN};
    if (g_strv_length(parts) != 3)
        return gx_refuse(error, _("A claim compares two formulas with one of <, <=, =, >= and >."));
    if (!evaluate(scope, parts[0], &left, error) || !evaluate(scope, parts[2], &right, error))
        return FALSE;
    *holds = (strchr(parts[1], '<') && left.number < right.number) ||
             (strchr(parts[1], '>') && left.number > right.number) ||
             (strchr(parts[1], '=') && left.number == right.number);
    return TRUE;
}

gboolean gx_step_values_validate_claim(const GxStep *step, const char *claim, GError **error)
{
    gboolean holds = FALSE;
    return evaluate_claim(&(Scope){step, step->values->len}, claim, &holds, error);
}

static GxText format(const GxQueryResult *value, const char *unit)
{
    double number = value->number;
    if (value->text)
        return gx_text("%s", value->text);
    if (value->shape.rank > 0)
        return gx_format_launch(&value->shape);
    if (g_str_equal(unit, "time"))
        return gx_format_duration(number);
    if (g_str_equal(unit, "bytes"))
        return gx_format_bytes(number);
    if (g_str_equal(unit, "bandwidth") || g_str_equal(unit, "flops"))
        return gx_format_rate(number, *unit == 'b' ? "B/s" : "FLOP/s");
    if (g_str_equal(unit, "percent") && isfinite(number))
        /* Translators: a percentage */
        return gx_text(_("%s%%"), gx_format_number(100 * number).text);
    return number == round(number) ? gx_format_count(number) : gx_format_number(number);
}

GxStepValues *gx_step_values_new(const GxStep *step, JsonObject *document)
{
    GxStepValues *self = g_new(GxStepValues, 1);
    *self = (GxStepValues){.texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                           .missing = g_ptr_array_new_with_free_func(g_free),
                           .unmeasured = g_ptr_array_new_with_free_func(g_free),
                           .false_claims = g_ptr_array_new_with_free_func(g_free)};
    Scope scope = {step, .document = document, .values = self};
    for (; scope.n_known < step->values->len; scope.n_known++) {
        const GxNamedValue *named = &g_array_index(step->values, GxNamedValue, scope.n_known);
        GxQueryResult value = {NAN, .unit = units[0]};
        scope.met_unmeasured = scope.met_estimate = FALSE;
        evaluate(&scope, named->formula, &value, NULL);
        scope.is_unmeasured[scope.n_known] = scope.met_unmeasured;
        if (scope.met_unmeasured)
            value.number = NAN;
        scope.numbers[scope.n_known] = value.number;
        gboolean is_estimated = scope.met_estimate && isfinite(value.number);
        scope.is_estimated[scope.n_known] = is_estimated;
        self->has_estimates |= is_estimated;
        g_hash_table_insert(self->texts, g_strdup(named->name),
                            g_strconcat(is_estimated ? "≈\u00a0" : "",
                                        format(&value, named->unit ? named->unit : value.unit).text,
                                        NULL));
    }
    for (guint i = 0; i < step->claims->len; i++) {
        gboolean holds = FALSE;
        scope.met_unmeasured = FALSE;
        if (!evaluate_claim(&scope, step->claims->pdata[i], &holds, NULL) ||
            !(holds || scope.met_unmeasured))
            g_ptr_array_add(self->false_claims, g_strdup(step->claims->pdata[i]));
    }
    return self;
}

void gx_step_values_free(GxStepValues *self)
{
    g_hash_table_unref(self->texts);
    g_ptr_array_unref(self->missing);
    g_ptr_array_unref(self->unmeasured);
    g_ptr_array_unref(self->false_claims);
    g_free(self);
}

const char *gx_step_values_text(const GxStepValues *self, const char *name)
{
    return g_hash_table_lookup(self->texts, name);
}
