/* Recursive descent over this grammar:
 *
 *   sum     = product { ("+" | "-") product }
 *   product = signed { ("*" | "/" | "%") signed }
 *   signed  = ("+" | "-") signed | atom [ ("^" | "**") signed | "²" | "³" ]
 *   atom    = number | name | name "(" sum [ "," sum ] ")" | "(" sum ")"
 */
#include "common/expression/expression-private.h"
#include "common/util/error.h"
#include "common/util/format.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_LENGTH 1000
/* A level of nesting leaves at most three values waiting on the stack. */
#define MAX_NESTING (GX_EXPRESSION_MAX_STACK / 3 - 1)

typedef struct {
    const char *text;
    const char *at;
    const char *const *variables;
    GArray *steps;
    int nesting;
    GError **error;
} Parser;

static gboolean parse_sum(Parser *parser);

static void emit(Parser *parser, GxInstruction step)
{
    g_array_append_val(parser->steps, step);
}

static void emit_call(Parser *parser, const GxMathFunction *function)
{
    emit(parser, (GxInstruction){function->unary ? GX_OPCODE_CALL1 : GX_OPCODE_CALL2,
                                 .function = function});
}

static void skip_spaces(Parser *parser)
{
    while (g_unichar_isspace(g_utf8_get_char(parser->at)))
        parser->at = g_utf8_next_char(parser->at);
}

static gboolean take(Parser *parser, const char *token)
{
    skip_spaces(parser);
    if (!g_str_has_prefix(parser->at, token))
        return FALSE;
    parser->at += strlen(token);
    return TRUE;
}

static gboolean take_minus(Parser *parser)
{
    return take(parser, "-") || take(parser, "−");
}

static long column(const Parser *parser)
{
    return g_utf8_pointer_to_offset(parser->text, parser->at) + 1;
}

static gboolean refuse_character(Parser *parser)
{
    if (*parser->at == '\0')
        return gx_refuse(parser->error, _("The expression ends where a value should follow."));

    g_autofree char *character = g_utf8_substring(parser->at, 0, 1);
    return gx_refuse(parser->error,
                     _("“%s” at column %ld does not belong in a mathematical expression here."),
                     character, column(parser));
}

/* A whole value has been read, and what follows cannot continue it. */
static gboolean refuse_continuation(Parser *parser)
{
    if (*parser->at == '\0')
        return gx_refuse(parser->error, _("A closing parenthesis is missing at the end."));
    if (g_unichar_isalnum(g_utf8_get_char(parser->at)) || *parser->at == '(')
        return gx_refuse(parser->error,
                         _("An operator is missing at column %ld. Write a product as 2*x."),
                         column(parser));
    if (*parser->at == ',' && g_ascii_isdigit(parser->at[1]))
        return gx_refuse(parser->error,
                         _("The comma at column %ld does not belong here. Write decimals as 2.5."),
                         column(parser));
    return refuse_character(parser);
}

static gboolean parse_number(Parser *parser)
{
    char *end = NULL;
    double number = g_ascii_strtod(parser->at, &end);
    if (end == parser->at)
        return refuse_character(parser);
    if (!isfinite(number))
        return gx_refuse(parser->error, _("The number at column %ld is too large."),
                         column(parser));
    parser->at = end + (end[0] == 'f' && !g_ascii_isalnum(end[1]));
    emit(parser, (GxInstruction){GX_OPCODE_NUMBER, .number = number});
    return TRUE;
}

static gboolean parse_call(Parser *parser, const char *name)
{
    const GxMathFunction *function = gx_math_function_find(name);
    if (!function) {
        g_autofree const char **names = gx_strv_of_rows(gx_math_functions);
        g_autofree char *choices = gx_strv_join(names);
        return gx_refuse(parser->error, _("There is no function “%s”. Choose from: %s."), name,
                         choices);
    }

    int wanted = function->unary ? 1 : 2, given = 0;
    do {
        if (!parse_sum(parser))
            return FALSE;
    } while (++given <= wanted && take(parser, ","));
    if (given != wanted)
        return gx_refuse(
            parser->error,
            wanted == 1 ? _("“%s” takes one argument.") : _("“%s” takes two arguments."), name);
    emit_call(parser, function);
    return take(parser, ")") || refuse_continuation(parser);
}

static gboolean refuse_name(Parser *parser, const char *name)
{
    if (gx_math_function_find(name))
        return gx_refuse(parser->error, _("“%s” needs its argument in parentheses."), name);
    if (!parser->variables[0])
        return gx_refuse(parser->error, _("“%s” is not a number."), name);
    g_autofree char *choices = gx_strv_join(parser->variables);
    return gx_refuse(parser->error, _("“%s” is not known here. Use %s, pi or e."), name, choices);
}

static gboolean parse_name(Parser *parser)
{
    const char *start = parser->at;
    while (g_ascii_isalnum(*parser->at) || *parser->at == '_')
        parser->at++;
    g_autofree char *name = g_strndup(start, parser->at - start);

    int variable = gx_strv_find(parser->variables, name);
    if (variable >= 0)
        emit(parser, (GxInstruction){GX_OPCODE_VARIABLE, .variable = variable});
    else if (g_ascii_strcasecmp(name, "pi") == 0 || g_str_equal(name, "M_PI"))
        emit(parser, (GxInstruction){GX_OPCODE_NUMBER, .number = G_PI});
    else if (g_str_equal(name, "e"))
        emit(parser, (GxInstruction){GX_OPCODE_NUMBER, .number = G_E});
    else
        return take(parser, "(") ? parse_call(parser, name) : refuse_name(parser, name);
    return TRUE;
}

static gboolean parse_atom(Parser *parser)
{
    if (take(parser, "("))
        return parse_sum(parser) && (take(parser, ")") || refuse_continuation(parser));
    if (take(parser, "π")) {
        emit(parser, (GxInstruction){GX_OPCODE_NUMBER, .number = G_PI});
        return TRUE;
    }
    if (g_ascii_isdigit(*parser->at) || *parser->at == '.')
        return parse_number(parser);
    if (g_ascii_isalpha(*parser->at) || *parser->at == '_')
        return parse_name(parser);
    return refuse_character(parser);
}

static gboolean parse_signed(Parser *parser);

static gboolean parse_power(Parser *parser)
{
    if (!parse_atom(parser))
        return FALSE;
    if (take(parser, "²"))
        emit(parser, (GxInstruction){GX_OPCODE_NUMBER, .number = 2});
    else if (take(parser, "³"))
        emit(parser, (GxInstruction){GX_OPCODE_NUMBER, .number = 3});
    else if (!take(parser, "^") && !take(parser, "**"))
        return TRUE;
    else if (!parse_signed(parser))
        return FALSE;
    emit_call(parser, gx_math_function_find("pow"));
    return TRUE;
}

static gboolean parse_signed(Parser *parser)
{
    if (++parser->nesting > MAX_NESTING)
        return gx_refuse(parser->error, _("The expression nests more than %d levels deep."),
                         MAX_NESTING);
    gboolean parsed;
    if (take_minus(parser)) {
        parsed = parse_signed(parser);
        emit(parser, (GxInstruction){GX_OPCODE_NEGATE});
    } else {
        parsed = take(parser, "+") ? parse_signed(parser) : parse_power(parser);
    }
    parser->nesting--;
    return parsed;
}

static gboolean parse_product(Parser *parser)
{
    for (gboolean parsed = parse_signed(parser); parsed;) {
        GxInstruction step = {GX_OPCODE_MULTIPLY};
        if (take(parser, "/"))
            step.kind = GX_OPCODE_DIVIDE;
        else if (take(parser, "%"))
            step = (GxInstruction){GX_OPCODE_CALL2, .function = gx_math_function_find("fmod")};
        else if (!take(parser, "*") && !take(parser, "×") && !take(parser, "·"))
            return TRUE;
        parsed = parse_signed(parser);
        emit(parser, step);
    }
    return FALSE;
}

static gboolean parse_sum(Parser *parser)
{
    for (gboolean parsed = parse_product(parser); parsed;) {
        GxInstruction step = {GX_OPCODE_ADD};
        if (take_minus(parser))
            step.kind = GX_OPCODE_SUBTRACT;
        else if (!take(parser, "+"))
            return TRUE;
        parsed = parse_product(parser);
        emit(parser, step);
    }
    return FALSE;
}

GxExpression *gx_expression_parse(const char *text, const char *const *variables, GError **error)
{
    if (!g_utf8_validate(text, -1, NULL))
        return gx_refuse_null(error, _("The expression is not valid UTF-8."));
    if (g_utf8_strlen(text, -1) > MAX_LENGTH)
        return gx_refuse_null(error, _("An expression may have at most %s characters."),
                              gx_format_count(MAX_LENGTH).text);

    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(GxInstruction));
    Parser parser = {text, text, variables, steps, 0, error};
    skip_spaces(&parser);
    if (*parser.at == '\0')
        return gx_refuse_null(error, _("The value is empty."));
    if (!parse_sum(&parser) || (*parser.at != '\0' && !refuse_continuation(&parser)))
        return NULL;

    GxExpression *expression = g_malloc(sizeof *expression + steps->len * sizeof(GxInstruction));
    expression->n_steps = steps->len;
    memcpy(expression->steps, steps->data, steps->len * sizeof(GxInstruction));
    return expression;
}

void gx_expression_free(GxExpression *expression)
{
    g_free(expression);
}
