#include "runner/build/point-source.h"

#include "common/expression/expression.h"
#include "common/user-code/user-code.h"
#include "runner/cu-file/std-shims.h"

/* Puts the operation's headers in place of their #include lines, so that the text stands alone
 * for every compiler and for the cache. Line numbers are kept. */
static GString *inline_headers(const GxOperation *operation, const char *name, const char *text)
{
    static const char directive[] = "#include \"";
    GString *whole = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (guint i = 0; lines[i]; i++) {
        const char *rest =
            g_str_has_prefix(lines[i], directive) ? lines[i] + strlen(directive) : "";
        g_autofree char *file = g_strndup(rest, strcspn(rest, "\""));
        g_autofree char *header = *file ? gx_operation_source(operation, file) : NULL;
        if (header)
            g_string_append_printf(whole, "#line 1 \"%s\"\n%s#line %u \"%s\"\n", file, header,
                                   i + 2, name);
        else
            g_string_append_printf(whole, "%s\n", lines[i]);
    }
    return whole;
}

/* A worker calls every compiled CPU variant through one signature. */
static void append_cpu_entry(GString *text, const GxOperation *operation)
{
    g_string_append_printf(text, "%svoid gx_entry(void **arguments)\n{\n    %s(",
                           operation->origin == GX_ORIGIN_FORMULA ? "GX_EXPORT " : "",
                           operation->entry);
    for (guint i = 0; operation->arguments[i].name; i++)
        g_string_append_printf(text, "%s*(%s*)arguments[%u]", i > 0 ? ", " : "",
                               gx_operation_argument_type(operation, &operation->arguments[i]).text,
                               i);
    g_string_append(text, ");\n}\n");
}

static char *define_parameter(const GxParameter *parameter, const GxValue *value, GxType type)
{
    g_autofree char *name = g_ascii_strup(parameter->name, -1);
    if (parameter->is_compiled)
        return g_strdup_printf("%s=%d", name, (int)value->number);
    if (parameter->kind == GX_PARAMETER_CHOICE) {
        g_autofree char *choice = g_ascii_strup(value->text, -1);
        return g_strdup_printf("%s_%s=1", name, choice);
    }
    g_autoptr(GxExpression) function =
        gx_expression_parse(value->text, gx_function_variables, NULL);
    g_autofree char *body = gx_expression_to_c(function, gx_function_variables, type);
    return g_strdup_printf("%s(%s)=(%s)", name, gx_function_variables[0], body);
}

GStrv gx_point_source_defines(const GxPoint *point)
{
    g_autoptr(GStrvBuilder) defines = g_strv_builder_new();
    GxBlockRule rule = point->variant->block_rule;
    if (rule == GX_BLOCK_POWER_OF_TWO || rule == GX_BLOCK_WARPS)
        g_strv_builder_add(defines, gx_text("BLOCK=%u", (guint)point->block.n[0]).text);
    if (rule == GX_BLOCK_SQUARE)
        g_strv_builder_add(defines, gx_text("TILE=%u", (guint)point->block.n[0]).text);
    for (guint i = 0; i < GX_MAX_MACROS && point->variant->macros[i].name; i++)
        g_strv_builder_add(defines,
                           gx_text("%s=%d", point->variant->macros[i].name,
                                   (int)gx_point_evaluate(point, point->variant->macros[i].formula))
                               .text);
    const GxParameter *parameters = point->operation->parameters;
    for (guint i = 0; parameters[i].name; i++)
        if (point->values[i].text || parameters[i].is_compiled)
            g_strv_builder_take(defines,
                                define_parameter(&parameters[i], &point->values[i], point->type));
    return g_strv_builder_end(defines);
}

static GStrv list_defines(const GxPoint *point)
{
    g_autoptr(GStrvBuilder) defines = g_strv_builder_new();
    g_auto(GStrv) of_variant = gx_point_source_defines(point);
    g_strv_builder_add(defines, gx_text("real=%s", gx_types[point->type].c_name).text);
    g_strv_builder_add(defines, gx_text("real2=%s2", gx_types[point->type].c_name).text);
    g_strv_builder_addv(defines, (const char **)of_variant);
    return g_strv_builder_end(defines);
}

static GxSource *source_of_formula(const GxPoint *point)
{
    const GxOperation *operation = point->operation;
    const char *body = gx_point_value(point, operation->main_parameter)->text;
    g_autofree char *loop = gx_formula_source(operation, point->variant, body, TRUE);
    g_autofree char *shims = gx_shims_for_formula(loop, point->type);
    GString *text = g_string_new(shims);
    gboolean is_kernel = point->variant->kind == GX_VARIANT_KERNEL;
    g_string_append_printf(text, "#line 1 \"<loop>\"\n%s", loop);
    if (!is_kernel)
        append_cpu_entry(text, operation);
    GxSource source = {.name = g_strdup(GX_FORMULA_FILE),
                       .text = g_string_free(text, FALSE),
                       .entries =
                           g_strdupv((char *[]){is_kernel ? (char *)operation->entry : NULL, NULL}),
                       .is_user_code = TRUE};
    return g_memdup2(&source, sizeof source);
}

GxSource *gx_point_source_new(const GxPoint *point, const GxJob *job)
{
    const GxOperation *operation = point->operation;
    const GxVariant *variant = point->variant;
    if (!variant->source || operation->origin == GX_ORIGIN_FORMULA)
        return variant->source ? source_of_formula(point) : NULL;

    g_autofree char *built_in = gx_operation_source(operation, variant->source);
    const char *replacement = job ? g_hash_table_lookup(job->sources, variant->name) : NULL;
    GString *text =
        inline_headers(operation, variant->source, replacement ? replacement : built_in);
    if (variant->kind == GX_VARIANT_CPU)
        append_cpu_entry(text, operation);

    const char *const only[] = {operation->entry, NULL};
    GxSource source = {.name = g_strdup(variant->source),
                       .text = g_string_free(text, FALSE),
                       .entries = g_strdupv((char **)(variant->entries ? variant->entries : only)),
                       .defines = list_defines(point)};
    return g_memdup2(&source, sizeof source);
}
