/* Random expression trees, evaluated as they are built and written with as few parentheses as
 * possible. */
#include "common/expression/expression.h"
#include "common/util/format.h"
#include "properties.h"

#include <complex.h>
#include <math.h>

/* So small a step along the imaginary axis gives a derivative that has no cancellation in it. */
#define STEP 1e-100

static const char *const variables[] = {"x", NULL};

typedef enum {
    SUM,
    PRODUCT,
    SIGNED,
    ATOM,
} Level;

typedef struct {
    char *text;
    Level level;
    double value;
    double complex stepped; /* the value at x + STEP i */
    float single;           /* the value when all is done in f32 */
    gboolean is_tame;       /* nothing in it is near a pole, or large */
} Tree;

static void clear_tree(Tree *tree)
{
    g_free(tree->text);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, clear_tree)

static Tree grow(GRand *random, double x, int depth, Level least);

static Tree grow_call(GRand *random, double x, int depth)
{
    static const struct {
        const char *name;
        double (*real)(double);
        double complex (*stepped)(double complex);
        float (*single)(float);
    } functions[] = {{"sin", sin, csin, sinf},     {"cos", cos, ccos, cosf},
                     {"exp", exp, cexp, expf},     {"tanh", tanh, ctanh, tanhf},
                     {"atan", atan, catan, atanf}, {"asinh", asinh, casinh, asinhf}};
    guint i = property_pick(random, G_N_ELEMENTS(functions));
    g_auto(Tree) a = grow(random, x, depth, SUM);
    return (Tree){g_strdup_printf("%s(%s)", functions[i].name, a.text),
                  ATOM,
                  functions[i].real(a.value),
                  functions[i].stepped(a.stepped),
                  functions[i].single(a.single),
                  a.is_tame};
}

static Tree grow_operator(GRand *random, double x, int depth)
{
    char sign = "+-*/^"[property_pick(random, 5)];
    Level level = sign == '^' ? SIGNED : sign == '*' || sign == '/' ? PRODUCT : SUM;
    /* Only a power groups to the right. */
    g_auto(Tree) a = grow(random, x, depth, level + (sign == '^'));
    g_auto(Tree) b = grow(random, x, depth, level + (sign != '^'));
    char *text =
        g_strdup_printf(g_rand_boolean(random) ? "%s%c%s" : "%s %c %s", a.text, sign, b.text);
    gboolean is_tame = a.is_tame && b.is_tame;
#define APPLY(sign) a.value sign b.value, a.stepped sign b.stepped, a.single sign b.single
    switch (sign) {
    case '+':
        return (Tree){text, level, APPLY(+), is_tame};
    case '-':
        return (Tree){text, level, APPLY(-), is_tame};
    case '*':
        return (Tree){text, level, APPLY(*), is_tame};
    case '/':
        return (Tree){text, level, APPLY(/), is_tame && fabs(b.value) > 0.1};
    default:
        return (Tree){text,
                      level,
                      pow(a.value, b.value),
                      cpow(a.stepped, b.stepped),
                      powf(a.single, b.single),
                      is_tame && a.value > 0.1};
    }
}

/* Returns a random tree, in parentheses if it binds less tightly than `least`. */
static Tree grow(GRand *random, double x, int depth, Level least)
{
    guint kind = property_pick(random, depth > 0 ? 10 : 2);
    double number = property_pick(random, 40) / 10.0;
    Tree tree;
    if (kind == 0) {
        tree = (Tree){g_strdup("x"), ATOM, x, x + STEP * I, (float)x, TRUE};
    } else if (kind == 1) {
        tree = (Tree){
            g_strdup(gx_format_exact(number).text), ATOM, number, number, (float)number, TRUE};
    } else if (kind == 2) {
        g_auto(Tree) a = grow(random, x, depth - 1, SIGNED);
        tree = (Tree){
            g_strconcat("-", a.text, NULL), SIGNED, -a.value, -a.stepped, -a.single, a.is_tame};
    } else {
        tree = (kind < 5 ? grow_call : grow_operator)(random, x, depth - 1);
    }
    tree.is_tame &= fabs(tree.value) < 100;
    if (tree.level < least) {
        g_autofree char *bare = tree.text;
        tree.text = g_strconcat("(", bare, ")", NULL);
    }
    return tree;
}

static GxExpression *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    GxExpression *expression = gx_expression_parse(text, variables, &error);
    if (!expression)
        g_error("%s: %s", text, error->message);
    return expression;
}

static void check_value(const char *text, double x, double expected)
{
    g_autoptr(GxExpression) expression = parse(text);
    double value = gx_expression_evaluate(expression, &x);
    if (value != expected && !(isnan(value) && isnan(expected)))
        g_error("%s at %.17g is %.17g, not %.17g", text, x, value, expected);
}

static void values_are_the_trees(GRand *random)
{
    double x = g_rand_double_range(random, -3, 3);
    g_auto(Tree) tree = grow(random, x, 5, SUM);
    check_value(tree.text, x, tree.value);
}

/* Without its casts, the generated C parses as an expression too. */
static void c_means_the_same(GRand *random)
{
    double x = g_rand_double_range(random, -3, 3);
    g_auto(Tree) tree = grow(random, x, 4, SUM);
    g_autoptr(GxExpression) expression = parse(tree.text);
    g_autofree char *code = gx_expression_to_c(expression, variables, GX_TYPE_F64);
    g_autoptr(GString) text = g_string_new(code);
    g_string_replace(text, "(real)", "", 0);
    check_value(text->str, x, tree.value);
}

static void slopes_are_derivatives(GRand *random)
{
    double x = g_rand_double_range(random, -3, 3);
    g_auto(Tree) tree = grow(random, x, 4, SUM);
    g_autoptr(GxExpression) expression = parse(tree.text);
    double slope = gx_expression_derivative(expression, x), expected = cimag(tree.stepped) / STEP;
    if (tree.is_tame && !(fabs(slope - expected) <= 1e-8 * (1 + fabs(expected))))
        g_error("The slope of %s at %.17g is %.17g, not %.17g", tree.text, x, slope, expected);
}

static void bounds_hold_the_rounded_value(GRand *random)
{
    double x = (float)g_rand_double_range(random, -3, 3);
    g_auto(Tree) tree = grow(random, x, 4, SUM);
    g_autoptr(GxExpression) expression = parse(tree.text);
    GxInterval ball = gx_expression_bound(expression, &(GxInterval){x, 0}, GX_TYPE_F32);
    if (tree.is_tame && !(fabs(tree.single - ball.value) <= ball.radius && ball.radius < 1))
        g_error("%s at %.17g is %.9g in f32, and %.17g ± %g", tree.text, x, tree.single, ball.value,
                ball.radius);
}

void properties_add_expression(void)
{
    property_add("/expression/values-are-the-trees", values_are_the_trees, 3000);
    property_add("/expression/c-means-the-same", c_means_the_same, 1000);
    property_add("/expression/slopes-are-derivatives", slopes_are_derivatives, 3000);
    property_add("/expression/balls-hold-the-rounded-value", bounds_hold_the_rounded_value, 3000);
}
