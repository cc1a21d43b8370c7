#include "runner/cu-file/translation-unit.h"

#include "common/util/error.h"
#include "common/util/strv.h"
#include "engine/compile/gcc.h"
#include "engine/compile/include-filter.h"
#include "engine/emulator/prelude-builder.h"
#include "runner/cu-file/cuda-rules.h"
#include "runner/cu-file/dwarf-signature.h"
#include "runner/cu-file/extract-device-code.h"
#include "runner/cu-file/gpu-only-features.h"
#include "runner/cu-file/grid-stride.h"
#include "runner/cu-file/host-launch.h"
#include "runner/cu-file/inline-includes.h"
#include "runner/cu-file/std-shims.h"

#include <glib/gi18n.h>

/* The job's choice of kernel is appended to the file after this word, so that macros in it are
 * expanded. */
#define CHOICE "__gx_chosen"
#define MAX_PREPROCESSED_BYTES ((gsize)8 << 20)
#define EMULATED_CUDA_VERSION 12000
#define MAX_MEMOIZED 32
/* The size of constant memory, which is the same on every card. */
#define CONSTANT_BYTES (64 << 10)

/* The text holds its headers already. No other file is read, or looked for. */
static const char *const preprocessor_options[] = {"-xc++",
                                                   "-E",
                                                   "-nostdinc",
                                                   "-w",
                                                   GX_NO_INCLUDES_OPTION,
                                                   "-D__has_include(...)=0",
                                                   "-D__has_include_next(...)=0",
                                                   "-D__has_embed(...)=0",
                                                   NULL};

struct GxUnit {
    GxUnitSettings settings;
    char *file;
    char *choice; /* the job's kernel, with macros expanded; or NULL */
    GxOutline *outline;
    gboolean asks_architecture; /* its text has __CUDA_ARCH__ */
};

/* Stores `value` under `key`, unless it is NULL, and returns a copy of what is stored there, or
 * NULL. This saves running g++: each point of a sweep has the same text, and an edit within a
 * function keeps the signature. */
static char *memoize(const char *key, const char *value)
{
    static GHashTable *table;
    static GMutex mutex;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (!table)
        table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (value && g_hash_table_size(table) >= MAX_MEMOIZED)
        g_hash_table_remove_all(table);
    if (value)
        g_hash_table_replace(table, g_strdup(key), g_strdup(value));
    return g_strdup(g_hash_table_lookup(table, key));
}

gboolean gx_unit_add_job_defines(const GxJob *job, GStrvBuilder *defines, GError **error)
{
    g_autofree const char **names = gx_job_keys(job->defines);
    for (const char **name = names; *name; name++) {
        g_autofree char *define =
            g_strconcat(*name, "=", g_hash_table_lookup(job->defines, *name), NULL);
        if (!g_regex_match_simple("^[A-Za-z_]\\w*(\\([\\w, ]*\\))?=.*\\z", define, 0, 0))
            return gx_refuse(error, _("“%s” does not define a macro. Write it as TILE=32."),
                             define);
        g_strv_builder_add(defines, define);
    }
    return TRUE;
}

static GStrv list_defines(const GxJob *job, const GxUnitSettings *settings, GError **error)
{
    g_autoptr(GStrvBuilder) defines = g_strv_builder_new();
    /* A file that asks for the version must get the code that its compiler accepts. */
    int version =
        settings->target->cuda_version ? settings->target->cuda_version : EMULATED_CUDA_VERSION;
    g_strv_builder_add_many(defines, "__CUDACC__=1", "__NVCC__=1",
                            gx_text("CUDART_VERSION=%d", version).text,
                            gx_text("CUDA_VERSION=%d", version).text,
                            gx_text("__CUDACC_VER_MAJOR__=%d", version / 1000).text,
                            gx_text("__CUDACC_VER_MINOR__=%d", version % 1000 / 10).text,
                            gx_text("__CUDA_ARCH__=%d", settings->target->architecture).text, NULL);
    if (settings->target == settings->gcc)
        g_strv_builder_add(defines, "__GPU_EXPLORER_EMULATOR__=1");
    if (settings->defines)
        g_strv_builder_addv(defines, (const char **)settings->defines);
    return gx_unit_add_job_defines(job, defines, error) ? g_strv_builder_end(defines) : NULL;
}

static char *preprocess(const GxJob *job, const GxUnitSettings *settings, GError **error)
{
    g_auto(GStrv) defines = list_defines(job, settings, error);
    g_autofree char *flat = defines ? gx_inline_includes(job, settings->operation, error) : NULL;
    if (!flat)
        return NULL;
    g_autofree char *text =
        g_strconcat(flat, CHOICE " ", job->kernel ? job->kernel : "", "\n", NULL);
    g_autofree char *options = g_strjoinv("\n", defines),
                    *key = g_strconcat(options, "\n", text, NULL);
    char *known = memoize(key, NULL);
    if (known)
        return known;

    g_autoptr(GxTempFiles) files = gx_temp_files_new(error);
    g_autoptr(GBytes) output =
        files ? gx_gcc_compile(settings->gcc, preprocessor_options, &(GxSource){.defines = defines},
                               text, files, NULL, settings->cancellable, error)
              : NULL;
    if (!output)
        return NULL;
    if (g_bytes_get_size(output) > MAX_PREPROCESSED_BYTES)
        return gx_refuse_null(
            error, _("With its macros replaced, the file is larger than the limit of %s."),
            gx_format_bytes(MAX_PREPROCESSED_BYTES).text);
    g_autofree char *result =
        g_utf8_make_valid(g_bytes_get_data(output, NULL), (gssize)g_bytes_get_size(output));
    return memoize(key, result);
}

GxUnit *gx_unit_new(const GxJob *job, const GxUnitSettings *settings, GError **error)
{
    if (job->kernel &&
        !g_regex_match_simple("^[\\w:]+\\s*(<[^\\n#;{}\"/]*>)?\\z", job->kernel, 0, 0))
        return gx_refuse_null(
            error, _("“%s” is not a kernel’s name. Write it as add, or as add<32>."), job->kernel);
    g_autofree char *text = preprocess(job, settings, error);
    if (!text)
        return NULL;
    char *choice = g_strrstr(text, CHOICE);
    g_autoptr(GxTokens) words = gx_tokens_new(choice ? choice + strlen(CHOICE) : "");
    if (choice)
        *choice = '\0';

    GxUnit unit = {.settings = *settings, .outline = gx_outline_new(text, error)};
    if (!unit.outline)
        return NULL;
    unit.outline->is_of_program = settings->is_of_program;
    g_autoptr(GList) texts = g_hash_table_get_values(job->code);
    for (GList *each = texts; each; each = each->next)
        unit.asks_architecture |= strstr(each->data, "__CUDA_ARCH__") != NULL;
    unit.file = gx_line_name(job->file);
    unit.choice = words->end > words->first ? gx_tokens_to_string(words->first, words->end) : NULL;
    return g_memdup2(&unit, sizeof unit);
}

void gx_unit_free(GxUnit *unit)
{
    gx_outline_free(unit->outline);
    g_free(unit->file);
    g_free(unit->choice);
    g_free(unit);
}

static const char *name_of(const GxDeclaration *declaration)
{
    return ((const GxToken *)declaration->names->pdata[0])->text;
}

/* Whether the names among a template's arguments mean something outside the function that has them.
 */
static gboolean are_global(const GxOutline *outline, const GxToken *first, const GxToken *end)
{
    for (const GxToken *at = first; at < end; at++) {
        gboolean is_known = at->kind != GX_TOKEN_NAME || gx_token_is(at + 1, "::") ||
                            gx_token_is(at - 1, "::") || gx_shims_is_built_in(at->text);
        FOR_EACH_DECLARATION (each, outline)
            is_known |= each->kind != GX_DECLARATION_HOST && gx_declaration_names(each, at->text);
        if (!is_known)
            return FALSE;
    }
    return TRUE;
}

/* name<32><<<…>>> in host code, and name<32>(…) where it is instantiated or specialised. */
static void add_instances(const GxOutline *outline, const GxDeclaration *kernel, GPtrArray *names)
{
    for (const GxToken *at = outline->tokens->first; at < outline->tokens->end; at++) {
        if (!gx_token_is(at, name_of(kernel)) || !gx_token_is(at + 1, "<") ||
            gx_token_is(at + 2, "<"))
            continue;
        const GxToken *close = gx_token_closing(at + 1);
        g_autofree char *name =
            gx_token_is_among(close + 1, "< (") && are_global(outline, at + 2, close)
                ? gx_tokens_to_string(at, close + 1)
                : NULL;
        if (name)
            gx_strv_add_once(names, g_strconcat(kernel->scope, name, NULL));
    }
}

GStrv gx_unit_kernels(const GxUnit *unit)
{
    GPtrArray *names = g_ptr_array_new();
    FOR_EACH_DECLARATION (each, unit->outline) {
        if (each->kind != GX_DECLARATION_KERNEL || !each->body || gx_token_is(each->first + 2, ">"))
            continue;
        guint before = names->len;
        if (each->is_template)
            add_instances(unit->outline, each, names);
        if (names->len == before)
            gx_strv_add_once(names, g_strconcat(each->scope, name_of(each), NULL));
    }
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

/* Returns the kernel that a C++ name means, or NULL. The name's namespace may be left out. */
static const GxDeclaration *find_kernel(const GxUnit *unit, const char *kernel)
{
    g_autofree char *wanted = g_strstrip(g_strndup(kernel, strcspn(kernel, "<")));
    const GxDeclaration *found = NULL;
    FOR_EACH_DECLARATION (each, unit->outline) {
        g_autofree char *whole = each->kind == GX_DECLARATION_KERNEL && each->body
                                     ? g_strconcat(each->scope, name_of(each), NULL)
                                     : NULL;
        if (whole && g_str_equal(whole, wanted))
            return each;
        if (whole && !found && g_str_equal(name_of(each), wanted))
            found = each;
    }
    return found;
}

char *gx_unit_choose(const GxUnit *unit, const char *preferred, GError **error)
{
    g_auto(GStrv) kernels = gx_unit_kernels(unit);
    g_autofree char *list = gx_strv_join((const char *const *)kernels);
    const char *name = unit->choice;
    if (!name && preferred && find_kernel(unit, preferred))
        name = preferred;
    if (!name && g_strv_length(kernels) == 1)
        name = kernels[0];
    if (!kernels[0])
        return gx_refuse_null(error, _("%s has no kernel: no function in it is marked __global__."),
                              unit->file);
    if (!name)
        return gx_refuse_null(error, _("%s has several kernels. Choose from: %s."), unit->file,
                              list);
    const GxDeclaration *kernel = find_kernel(unit, name);
    if (!kernel)
        return gx_refuse_null(error, _("There is no kernel “%s”. Choose from: %s."), name, list);

    g_autofree char *whole =
        g_strconcat(kernel->scope, name_of(kernel), name + strcspn(name, "<"), NULL);
    if (!kernel->is_template || strchr(name, '<'))
        return g_steal_pointer(&whole);
    /* Defaults may serve for all of a template's parameters, if they do for the first. */
    const GxToken *at = kernel->first;
    while (!gx_token_is_among(at, "= , >") && at < kernel->end)
        at++;
    if (gx_token_is(at, "="))
        return g_strconcat(whole, "<>", NULL);
    g_autofree char *parameters =
        gx_tokens_to_string(kernel->first + 1, gx_token_closing(kernel->first + 1) + 1);
    return gx_refuse_null(
        error, _("“%s” is a template. Name the kernel with values for %s, as in %s<%s>."), whole,
        parameters, whole, gx_token_is_among(kernel->first + 2, "typename class") ? "float" : "32");
}

/* Returns the names of the kept variables that are declared with one of `words`. */
static GStrv list_variables(const GxOutline *outline, const char *words)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    FOR_EACH_DECLARATION (each, outline) {
        if (!each->is_kept || each->kind != GX_DECLARATION_VARIABLE || each->is_template ||
            !gx_declaration_has(each, words) ||
            gx_declaration_has(each, "__shared__ extern struct"))
            continue;
        GX_FOR_PTRS (const GxToken, name, each->names)
            g_strv_builder_take(names, g_strconcat(each->scope, name->text, NULL));
    }
    return g_strv_builder_end(names);
}

const GxOutline *gx_unit_outline(const GxUnit *unit)
{
    return unit->outline;
}

GStrv gx_unit_variables(const GxUnit *unit)
{
    return list_variables(unit->outline, "__device__ __constant__ __managed__");
}

/* Returns the kept code, followed by pointers to the kernel and to the variables. These make g++
 * describe their types in its debugging information. */
static char *write_probe(const GxUnit *unit, const char *kernel, GStrv variables,
                         GxExtractMode mode)
{
    g_autofree char *text = gx_extract_text(unit->outline, mode, unit->settings.real);
    const GxToken *place = find_kernel(unit, kernel)->names->pdata[0];
    GString *probe = g_string_new(text);
    if (mode != GX_EXTRACT_KEY)
        g_string_append_printf(probe, "#line %u \"%s\"\n", place->line, place->file);
    g_string_append_printf(probe, "auto *gx_kernel = &%s;", kernel);
    for (guint i = 0; variables[i]; i++)
        g_string_append_printf(probe, "decltype(%s) *gx_variable_%u;", variables[i], i);
    return g_string_free(probe, FALSE);
}

/* Replaces g++'s error about the probe with a plain one, if the kernel's name means more than one
 * function. */
static void explain_overloads(const GxUnit *unit, const char *name, GError **error)
{
    if (!error || !strstr((*error)->message, "unable to deduce ‘auto*’"))
        return;
    const GxDeclaration *kernel = find_kernel(unit, name);
    g_autoptr(GString) lines = g_string_new(NULL);
    guint count = 0;
    FOR_EACH_DECLARATION (each, unit->outline) {
        if (each->kind == GX_DECLARATION_KERNEL && each->body &&
            g_str_equal(each->scope, kernel->scope) && g_str_equal(name_of(each), name_of(kernel)))
            g_string_append_printf(lines, "%s%u", count++ > 0 ? ", " : "",
                                   ((const GxToken *)each->names->pdata[0])->line);
    }
    if (count < 2 && kernel->is_template)
        return;
    g_clear_error(error);
    g_set_error(error, GX_ERROR, GX_ERROR_INVALID,
                count < 2 ? _("The name “%s” is ambiguous: the kernel on line %s shares it with "
                              "another function. Rename the kernel.")
                          : _("The name “%s” is ambiguous: the kernels on lines %s all have it. "
                              "Rename the one that you want to run."),
                name, lines->str);
}

/* Compiles the probe, and returns the signature as JSON. */
static char *compile_signature(const GxUnit *unit, const char *kernel, GStrv variables,
                               GError **error)
{
    g_autofree char *probe = write_probe(unit, kernel, variables, GX_EXTRACT_SIGNATURE),
                    *prelude = gx_emulator_prelude(TRUE, probe),
                    *text = g_strconcat(prelude, probe, "\n", NULL);
    g_autoptr(GxTempFiles) files = gx_temp_files_new(error);
    g_autoptr(GBytes) object =
        files ? gx_gcc_compile(
                    unit->settings.gcc,
                    (const char *[]){"-xc++", "-O0", "-g", "-w", "-femit-class-debug-always", NULL},
                    &(GxSource){0}, text, files, NULL, unit->settings.cancellable, error)
              : NULL;
    g_autoptr(GxSignature) signature = gx_signature_new(kernel);
    if (!object ||
        !gx_dwarf_signature_read(signature, files->object.text, name_of(find_kernel(unit, kernel)),
                                 (const char *const *)variables, error)) {
        explain_overloads(unit, kernel, error);
        gx_unit_add_hints(unit, error);
        return NULL;
    }
    g_autoptr(JsonObject) json = gx_signature_to_json(signature);
    return gx_json_print(json, FALSE);
}

/* Returns whether the code stores to it. A parameter is looked for in its kernel alone, and a
 * variable in every function. */
static gboolean is_assigned(const GxOutline *outline, const GxDeclaration *kernel,
                            const GxKernelParam *param)
{
    const char *last = g_strrstr(param->name, "::");
    g_autoptr(GxTokens) path = gx_tokens_new(last ? last + strlen("::") : param->name);
    FOR_EACH_DECLARATION (each, outline) {
        if (!each->is_kept || !each->body || (each != kernel && !gx_param_is_variable(param)))
            continue;
        for (const GxToken *at = each->body; at < each->end; at++) {
            const GxToken *word = path->first;
            while (word < path->end && gx_token_is(at + (word - path->first), word->text))
                word++;
            if (word == path->end && !gx_token_is_among(at - 1, ". ->") &&
                gx_token_use(at, !gx_param_is_variable(param)) != GX_USE_READS)
                return TRUE;
        }
    }
    return FALSE;
}

/* Returns whether the file has a main(), or host code that launches a kernel. */
static gboolean has_main(const GxOutline *outline)
{
    FOR_EACH_DECLARATION (each, outline) {
        if (each->kind != GX_DECLARATION_HOST || !each->body)
            continue;
        if (!*each->scope && each->names->len == 1 && g_str_equal(name_of(each), "main"))
            return TRUE;
        for (const GxToken *at = each->body; at < each->end; at++)
            if (gx_token_is_launch(at))
                return TRUE;
    }
    return FALSE;
}

static gboolean has_dynamic_shared(const GxOutline *outline)
{
    FOR_EACH_KEPT (token, declaration, outline) {
        if (gx_token_is(token, "__shared__") && gx_token_is_dynamic_shared(token))
            return TRUE;
    }
    return FALSE;
}

GxSignature *gx_unit_signature(GxUnit *unit, const char *const *kernels, GError **error)
{
    const char *kernel = kernels[0];
    g_return_val_if_fail(kernel, NULL);
    for (const char *const *each = kernels; *each; each++)
        if (!find_kernel(unit, *each))
            return gx_refuse_null(error, _("%s has no kernel “%s”."), unit->file, *each);
    gx_outline_keep(unit->outline, kernels, FALSE);
    g_auto(GStrv) variables = gx_unit_variables(unit),
                  constants = list_variables(unit->outline, "__constant__");
    g_autofree char *key = write_probe(unit, kernel, variables, GX_EXTRACT_KEY),
                    *known = memoize(key, NULL);
    g_autofree char *compiled = known ? NULL : compile_signature(unit, kernel, variables, error);
    if (compiled)
        known = memoize(key, compiled);
    g_autoptr(JsonObject) json = known ? gx_json_parse(known, strlen(known), error) : NULL;
    GxSignature *signature = json ? gx_signature_from_json(json, error) : NULL;
    if (!signature)
        return NULL;

    const GxDeclaration *declaration = find_kernel(unit, kernel);
    signature->is_generic = gx_extract_is_generic(unit->outline);
    signature->has_main = has_main(unit->outline);
    signature->has_dynamic_shared = has_dynamic_shared(unit->outline);
    signature->has_grid_stride = gx_grid_stride_is_used(unit->outline, declaration);
    signature->ignores_block_index =
        !gx_outline_find(unit->outline, "blockIdx this_grid group_index asm");
    signature->launch = gx_host_launch_read(unit->outline, declaration, kernel);
    double constant_bytes = 0;
    FOR_EACH_PARAM (param, signature) {
        if (param->kind == GX_PARAM_GLOBAL &&
            g_strv_contains((const char *const *)constants, param->name))
            param->kind = GX_PARAM_CONSTANT;
        param->is_assigned = param->kind != GX_PARAM_SCALAR && !param->is_const &&
                             is_assigned(unit->outline, declaration, param);
        if (param->kind == GX_PARAM_CONSTANT)
            constant_bytes += gx_shape_volume(&param->shape) * (double)gx_types[param->type].size;
    }
    if (constant_bytes <= CONSTANT_BYTES)
        return signature;
    gx_signature_unref(signature);
    gx_outline_refuse(gx_outline_find(unit->outline, "__constant__"), error,
                      _("the __constant__ variables take %s bytes; a GPU has %s for them"),
                      gx_format_count(constant_bytes).text, gx_format_bytes(CONSTANT_BYTES).text);
    return NULL;
}

GxSource *gx_unit_source(GxUnit *unit, const char *const *entries, const GxSignature *signature,
                         GxCompileMode mode, GError **error)
{
    gboolean is_emulated = unit->settings.target == unit->settings.gcc;
    gx_outline_keep(unit->outline, entries, mode == GX_COMPILE_MESSAGES);
    if (!gx_toolkit_check(unit->outline, is_emulated, NULL)) {
        gx_outline_keep(unit->outline, entries, FALSE);
        if (!gx_toolkit_check(unit->outline, is_emulated, error))
            return NULL;
    }
    if (!gx_cuda_rules_check(unit->outline, error))
        return NULL;

    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    if (signature)
        FOR_EACH_PARAM (param, signature)
            if (gx_param_is_variable(param))
                g_strv_builder_add(variables, param->name);
    GxExtractMode extract = is_emulated ? GX_EXTRACT_EMULATOR : GX_EXTRACT_GPU;
    GxSource source = {.name = g_strdup(unit->file),
                       .text = gx_extract_text(unit->outline, extract, unit->settings.real),
                       .entries = g_strdupv((char **)entries),
                       .is_user_code = TRUE,
                       .variables = g_strv_builder_end(variables),
                       .mode = mode};
    return g_memdup2(&source, sizeof source);
}

gboolean gx_unit_check_device(const GxUnit *unit, const GxDevice *device, gsize shared_bytes,
                              GError **error)
{
    /* A file that tests __CUDA_ARCH__ may have other code for a card older than the one that it was
     * preprocessed for. */
    int assumed = unit->asks_architecture ? unit->settings.target->architecture / 10 : 0;
    return gx_cuda_rules_check_card(unit->outline, device, assumed, error) &&
           gx_cuda_rules_check_shared(unit->outline, shared_bytes, error);
}

void gx_unit_add_hints(const GxUnit *unit, GError **error)
{
    gx_extract_add_hints(unit->outline, error);
}
