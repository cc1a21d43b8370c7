/* The command `list`, which prints the operations, with their variants and parameters. */
#include "common/operation/operation.h"
#include "common/operation/source-hash.h"
#include "common/util/format.h"
#include "common/util/language.h"
#include "common/util/strv.h"
#include "program/cli/commands.h"
#include "program/options/option-parser.h"

#include <glib/gi18n.h>

static JsonObject *add_named(JsonArray *array, const char *name, const char *summary)
{
    JsonObject *object = gx_json_append_object(array);
    gx_json_set_string(object, "name", name);
    if (summary)
        gx_json_set_string(object, "summary", _(summary));
    return object;
}

static void write_variants(const GxOperation *operation, const char *signature, JsonArray *variants)
{
    for (const GxVariant *variant = operation->variants; variant->name; variant++) {
        JsonObject *object = add_named(variants, variant->name, variant->summary);
        gboolean is_kernel = variant->kind == GX_VARIANT_KERNEL;
        GxShape block = is_kernel ? gx_shape_pad(&variant->block) : variant->block;
        gx_json_set_string(object, "kind",
                           (const char *[]){"cpu", "kernel", "library", "copy"}[variant->kind]);
        json_object_set_boolean_member(object, "default", !variant->is_opt_in);
        gx_json_set_string(object, "source", variant->source);
        g_autofree char *hash = gx_source_hash(operation, variant);
        gx_json_set_string(object, "source_hash", hash);
        gx_json_set_string(object, "signature", is_kernel ? signature : NULL);
        gx_json_set_shape(object, "block", &block);
        gx_json_set_string(object, "block_rule",
                           is_kernel ? (const char *[]){"any", "square", "fixed", "power-of-two",
                                                        "warps"}[variant->block_rule]
                                     : NULL);
    }
}

static void write_operation(const GxOperation *operation, JsonArray *operations)
{
    g_autofree char *signature = gx_operation_signature(operation);
    g_autofree const char **types = gx_operation_type_names(operation);
    JsonObject *object = add_named(operations, operation->name, operation->summary);
    gx_json_set_string(object, "title", _(operation->title));
    gx_json_set_names(object, "axes", operation->axes);
    gx_json_set_string(object, "default_size", operation->default_size);
    gx_json_set_names(object, "types", types);
    gx_json_set_string(object, "signature", signature);
    gx_json_set_string(object, "bytes", operation->bytes);
    gx_json_set_string(object, "flops", operation->flops);

    JsonArray *arrays = gx_json_add_array(object, "arrays");
    for (const GxArraySpec *spec = operation->arrays; spec->name; spec++) {
        JsonObject *array = add_named(arrays, spec->name, NULL);
        json_object_set_boolean_member(array, "output", spec->is_output);
        gx_json_set_names(array, "shape", spec->shape);
    }
    JsonArray *parameters = gx_json_add_array(object, "parameters");
    for (const GxParameter *parameter = operation->parameters; parameter->name; parameter++) {
        JsonObject *entry = add_named(parameters, parameter->name, parameter->summary);
        gx_json_set_string(
            entry, "kind",
            (const char *[]){"number", "function", "choice", "code"}[parameter->kind]);
        gx_json_set_string(entry, "default", parameter->default_text);
        if (parameter->choices)
            gx_json_set_names(entry, "choices", parameter->choices);
    }
    JsonArray *demos = gx_json_add_array(object, "demos");
    for (const GxDemo *demo = operation->demos; demo && demo->name; demo++) {
        JsonObject *entry = add_named(demos, demo->name, demo->title);
        gx_json_set_string(entry, "view", demo->view);
        gx_json_set_string(entry, "fields", demo->fields);
    }
    write_variants(operation, signature, gx_json_add_array(object, "variants"));
}

static void print_operation(const GxOperation *operation)
{
    g_autofree char *signature = gx_operation_signature(operation);
    gx_cli_print("%s: %s\n  %s\n", operation->name, _(operation->title), _(operation->summary));
    g_autofree const char **names = gx_operation_type_names(operation);
    g_autofree char *types = gx_strv_join(names);
    gx_cli_print(_("  Size: %s by default. %s\n  Types: %s\n"), operation->default_size,
                 _(operation->size_hint), types);
    if (signature)
        gx_cli_print(_("  Kernel: %s\n"), signature);

    g_autoptr(GPtrArray) rows = gx_text_table_new();
    for (const GxParameter *parameter = operation->parameters; parameter->name; parameter++) {
        g_autofree char *choices = parameter->choices ? gx_strv_join(parameter->choices) : NULL;
        g_autofree char *summary = g_strjoin(": ", _(parameter->summary), choices, NULL);
        gx_text_table_add(rows,
                          gx_text("--set %s=%s", parameter->name,
                                  parameter->default_text ? parameter->default_text : "…")
                              .text,
                          summary, NULL);
    }
    for (const GxVariant *variant = operation->variants; variant->name; variant++)
        gx_text_table_add(
            rows, gx_text("--variant %s%s", variant->name, variant->is_opt_in ? "" : " *").text,
            _(variant->summary), NULL);
    for (const GxDemo *demo = operation->demos; demo && demo->name; demo++)
        gx_text_table_add(rows, gx_text("--demo %s", demo->name).text, _(demo->title), NULL);
    gx_cli_print_table(rows, "  ", "ll");
    gx_cli_print("\n");
}

GxExit gx_cli_list(GStrv args)
{
    gboolean json = FALSE;
    const GOptionEntry entries[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &json, _("Print JSON")}, {0}};
    GxCommandSyntax syntax = {.summary =
                                  _("List the operations, with their variants and parameters"),
                              .entries = {entries}};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) arguments = gx_options_parse(&syntax, args, &error);
    if (!arguments)
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    G_GNUC_UNUSED g_autoptr(GxEnglishScope) english = json ? gx_english_begin() : NULL;
    g_autoptr(JsonObject) document = gx_json_new_document();
    JsonArray *operations = gx_json_add_array(document, "operations");
    for (const GxOperation *const *operation = gx_operations; *operation; operation++) {
        if (json)
            write_operation(*operation, operations);
        else
            print_operation(*operation);
    }
    if (json)
        gx_cli_print_json(document);
    else
        gx_cli_print("%s\n", _("* runs by default"));
    return GX_EXIT_DONE;
}
