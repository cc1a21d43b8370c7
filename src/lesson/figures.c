#include "lesson/figures.h"

#include "core/error.h"
#include "core/expression.h"
#include "core/format.h"
#include "core/names.h"
#include "core/token.h"
#include "lesson/look-up.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_FIGURES 32

static const char *const units[] = {"number", "time",    "bytes", "bandwidth",
                                    "flops",  "percent", NULL};

typedef struct {
    const GxStep *step;
    guint n_known; /* how many of the step's values formulas may use */
    double values[MAX_FIGURES];
    gboolean is_unmeasured[MAX_FIGURES];
    JsonObject *facts;        /* NULL while formulas are only validated */
    GxFigures *figures;       /* NULL without a document */
    gboolean *met_unmeasured; /* set when a formula needs an unmeasured value */
} Scope;

static GxFound look_up(const Scope *scope, const char *words)
{
    GxFound found = {NAN, .unit = units[0]};
    g_autoptr(GError) error = NULL;
    if (!scope->facts || gx_look_up(scope->facts, words, &found, &error))
        return found;
    gboolean was_busy = g_error_matches(error, GX_ERROR, GX_ERROR_UNAVAILABLE);
    *scope->met_unmeasured |= was_busy;
    gx_names_add_once(was_busy ? scope->figures->unmeasured : scope->figures->missing,
                      g_strdup(error->message));
    return (GxFound){NAN, .unit = units[0]};
}

static gboolean names_unmeasured_figure(const Scope *scope, const char *formula)
{
    g_autoptr(GxTokens) tokens = gx_tokens_new(formula);
    for (const GxToken *token = tokens->first; token < tokens->end; token++)
        for (guint i = 0; i < scope->n_known; i++)
            if (scope->is_unmeasured[i] &&
                gx_token_is(token, g_array_index(scope->step->figures, GxNamedFigure, i).name))
                return TRUE;
    return FALSE;
}

/* Each query in the formula becomes a variable of the expression. A formula that is only one query
 * keeps that query's unit, and its value may be a text. */
static gboolean evaluate(const Scope *scope, const char *formula, GxFound *value, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GArray) numbers = g_array_new(TRUE, TRUE, sizeof(double));
    g_array_append_vals(numbers, scope->values, scope->n_known);
    for (guint i = 0; i < scope->n_known; i++)
        g_ptr_array_add(names,
                        g_strdup(g_array_index(scope->step->figures, GxNamedFigure, i).name));

    g_auto(GStrv) parts = g_regex_split_simple("\\[([^][]*)\\]", formula, 0, 0);
    for (guint i = 1; i < g_strv_length(parts); i += 2) {
        *value = look_up(scope, parts[i]);
        g_free(parts[i]);
        parts[i] = g_strdup_printf("lookup%u", i / 2 + 1);
        g_ptr_array_add(names, g_strdup(parts[i]));
        g_array_append_val(numbers, value->number);
    }
    g_autofree char *text = g_strstrip(g_strjoinv("", parts));
    if (g_str_equal(text, "lookup1") && names->len > scope->n_known)
        return TRUE;
    if (scope->facts)
        *scope->met_unmeasured |= names_unmeasured_figure(scope, text);
    g_autoptr(GxExpression) expression =
        gx_expression_parse(text, (const char *const *)names->pdata, error);
    if (expression)
        *value = (GxFound){gx_expression_evaluate(expression, (double *)numbers->data),
                           .unit = units[0]};
    return expression != NULL;
}

gboolean gx_figures_check(const GxStep *step, const GxNamedFigure *figure, GError **error)
{
    GxFound value;
    if (step->figures->len == MAX_FIGURES)
        return gx_refuse(error, _("A step can have at most %d figures."), MAX_FIGURES);
    for (guint i = 0; i < step->figures->len; i++)
        if (g_str_equal(g_array_index(step->figures, GxNamedFigure, i).name, figure->name))
            return gx_refuse(error, _("This step has a figure “%s” already."), figure->name);
    return (!figure->unit ||
            gx_names_choose(units, figure->unit, _("There is no unit “%s”. Choose from: %s."),
                            error) >= 0) &&
           evaluate(&(Scope){step, step->figures->len}, figure->formula, &value, error);
}

/* A claim is false if either side is missing or is not a number. */
static gboolean judge(const Scope *scope, const char *claim, gboolean *holds, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("(<=|>=|<|>|=)(?![^[]*\\])", claim, 0, 0);
    GxFound left = {NAN}, right = {NAN};
    if (g_strv_length(parts) != 3)
        return gx_refuse(error, _("A claim compares two formulas with one of <, <=, =, >= and >."));
    if (!evaluate(scope, parts[0], &left, error) || !evaluate(scope, parts[2], &right, error))
        return FALSE;
    *holds = !isnan(left.number) && !isnan(right.number) &&
             strchr(parts[1], left.number < right.number   ? '<'
                              : left.number > right.number ? '>'
                                                           : '=');
    return TRUE;
}

gboolean gx_figures_check_claim(const GxStep *step, const char *claim, GError **error)
{
    gboolean holds = FALSE;
    return judge(&(Scope){step, step->figures->len}, claim, &holds, error);
}

static GxText format(const GxFound *value, const char *unit)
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

GxFigures *gx_figures_new(const GxStep *step, JsonObject *facts)
{
    GxFigures *self = g_new(GxFigures, 1);
    *self = (GxFigures){.texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                        .missing = g_ptr_array_new_with_free_func(g_free),
                        .unmeasured = g_ptr_array_new_with_free_func(g_free),
                        .false_claims = g_ptr_array_new_with_free_func(g_free)};
    gboolean met_unmeasured = FALSE;
    Scope scope = {step, .facts = facts, .figures = self, .met_unmeasured = &met_unmeasured};
    for (; scope.n_known < step->figures->len; scope.n_known++) {
        const GxNamedFigure *figure = &g_array_index(step->figures, GxNamedFigure, scope.n_known);
        GxFound value = {NAN, .unit = units[0]};
        met_unmeasured = FALSE;
        evaluate(&scope, figure->formula, &value, NULL);
        scope.is_unmeasured[scope.n_known] = met_unmeasured;
        if (met_unmeasured)
            value.number = NAN;
        scope.values[scope.n_known] = value.number;
        g_hash_table_insert(
            self->texts, g_strdup(figure->name),
            g_strdup(format(&value, figure->unit ? figure->unit : value.unit).text));
    }
    for (guint i = 0; i < step->claims->len; i++) {
        gboolean holds = FALSE;
        met_unmeasured = FALSE;
        if (!judge(&scope, step->claims->pdata[i], &holds, NULL) || !(holds || met_unmeasured))
            g_ptr_array_add(self->false_claims, g_strdup(step->claims->pdata[i]));
    }
    return self;
}

void gx_figures_free(GxFigures *self)
{
    g_hash_table_unref(self->texts);
    g_ptr_array_unref(self->missing);
    g_ptr_array_unref(self->unmeasured);
    g_ptr_array_unref(self->false_claims);
    g_free(self);
}

const char *gx_figures_text(const GxFigures *self, const char *name)
{
    return g_hash_table_lookup(self->texts, name);
}
