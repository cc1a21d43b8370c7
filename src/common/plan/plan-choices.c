#include "common/plan/plan-choices.h"
#include "common/expression/expression.h"
#include "common/expression/sweep-parser.h"
#include "common/job/input-source.h"
#include "common/job/launch-config.h"
#include "common/plan/plan-inputs.h"
#include "common/user-code/user-code.h"
#include "common/util/error.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>

#define DEFAULT_SEED 1
#define DEFAULT_BUDGET_S 1.0
/* Pressing Run on a laptop should give a chart in a couple of seconds. */
#define QUICK_BUDGET_S 0.1
#define MAX_SECONDS 1e6

#define OPERATION(choices, index) (&g_array_index((choices)->operations, GxOperationChoices, index))

static void add_once(GPtrArray *array, gconstpointer item)
{
    if (!g_ptr_array_find(array, item, NULL))
        g_ptr_array_add(array, (gpointer)item);
}

static gboolean read_operations(GxChoices *choices, const GxJob *job, GxText *field, GError **error)
{
    g_auto(GStrv) names = gx_strv_split(job->operation ? job->operation : "");
    for (char **name = names; *name; name++) {
        GxOperationChoices entry = {.operation = gx_user_code_operation(job, *name, field, error)};
        if (entry.operation && job->file && name > names)
            return gx_refuse(error, _("A file can be a variant of only one operation."));
        if (entry.operation && job->file)
            entry.own = gx_user_code_variant(job, entry.operation, field, error);
        if (!entry.operation || (job->file && !entry.own))
            return FALSE;
        entry.variants = g_ptr_array_new();
        g_array_append_val(choices->operations, entry);
    }
    return TRUE;
}

static gboolean read_devices(GxChoices *choices, const GxJob *job, const GxMachine *machine,
                             GError **error)
{
    if (!job->device) {
        add_once(choices->devices, gx_machine_default_device(machine));
        return TRUE;
    }
    g_auto(GStrv) ids = gx_strv_split(job->device);
    for (char **id = ids; *id; id++) {
        if (!g_str_equal(*id, "all")) {
            const GxDevice *device = gx_machine_device(machine, *id, error);
            if (!device)
                return FALSE;
            add_once(choices->devices, device);
            continue;
        }
        if (machine->no_gpu_reason)
            return gx_refuse(error, _("“all” means every GPU, and none can be used. %s"),
                             machine->no_gpu_reason);
        for (guint i = 0; i < machine->devices->len; i++)
            if (((GxDevice *)machine->devices->pdata[i])->kind == GX_DEVICE_CUDA)
                add_once(choices->devices, machine->devices->pdata[i]);
    }
    return TRUE;
}

/* Whether any operation of the job has `name` in the table that `names_of` lists. */
static gboolean check_name(const GxChoices *choices, const char **(*names_of)(const GxOperation *),
                           const char *name, const char *message, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < choices->operations->len; i++) {
        g_autofree const char **names = names_of(OPERATION(choices, i)->operation);
        for (const char **each = names; *each; each++)
            add_once(known, g_intern_string(*each));
    }
    if (known->len == 0)
        return gx_refuse(error, _("“%s” cannot be given: this operation takes none of its kind."),
                         name);
    g_ptr_array_add(known, NULL);
    return gx_strv_choose((const char *const *)known->pdata, name, message, error) >= 0;
}

static const char **variant_names(const GxOperation *operation)
{
    return gx_strv_of_rows(operation->variants);
}

static const char **parameter_names(const GxOperation *operation)
{
    return gx_strv_of_rows(operation->parameters);
}

static const char **input_names(const GxOperation *operation)
{
    const char **names = gx_strv_of_rows(operation->arrays);
    /* The arrays of a file by itself are its arguments. */
    if (g_str_equal(operation->name, GX_STANDALONE_KERNEL))
        names[0] = NULL;
    else if (!operation->is_user_code)
        names[gx_operation_output(operation)] = NULL;
    return names;
}

static gboolean read_variants(GxChoices *choices, const GxJob *job, GError **error)
{
    const GxVariant *own = OPERATION(choices, 0)->own;
    if (job->variant && *job->variant == '\0' && !own)
        return gx_refuse(error, _("Choose at least one variant."));
    g_auto(GStrv) names = gx_strv_split(job->variant ? job->variant : "all");
    for (char **name = names; *name; name++)
        if (!g_str_equal(*name, "all") &&
            !(own && (**name == '\0' || g_str_equal(*name, own->name))) &&
            !check_name(choices, variant_names, *name,
                        _("There is no variant “%s”. Choose from: %s."), error))
            return FALSE;

    for (guint i = 0; i < choices->operations->len; i++) {
        GxOperationChoices *entry = OPERATION(choices, i);
        for (char **name = names; *name; name++)
            for (const GxVariant *variant = entry->operation->variants; variant->name; variant++)
                if (job->variant ? g_str_equal(*name, "all") || g_str_equal(*name, variant->name)
                                 : variant->is_default)
                    add_once(entry->variants, variant);
        if (own)
            add_once(entry->variants, own);
    }
    return TRUE;
}

static gboolean check_baseline(const GxChoices *choices, const GxJob *job, GError **error)
{
    for (guint i = 0; job->baseline && i < choices->operations->len; i++) {
        const GxOperationChoices *entry = OPERATION(choices, i);
        if (g_strcmp0(job->baseline, job->file) != 0 &&
            !g_ptr_array_find(entry->variants,
                              gx_operation_variant(entry->operation, job->baseline), NULL))
            return gx_refuse(error, _("The baseline “%s” is not among the variants that run."),
                             job->baseline);
    }
    return TRUE;
}

static GArray *read_types(const GxOperationChoices *entry, const GxJob *job, GError **error)
{
    const GxOperation *operation = entry->operation;
    g_autofree const char **known = gx_operation_type_names(operation);
    const char *implied = entry->own ? gx_user_variant_type(job, operation, entry->own) : NULL;
    implied = implied ? implied : gx_plan_inputs_type(operation, job);
    g_auto(GStrv) names = gx_strv_split(job->type ? job->type : implied ? implied : known[0]);
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(guint));
    for (char **name = names; *name; name++) {
        GxType type;
        if (gx_strv_find(known, *name) < 0) {
            g_autofree char *choices = gx_strv_join(known);
            return gx_refuse_null(error, _("There is no type “%s” for %s. Choose from: %s."), *name,
                                  operation->name, choices);
        }
        if (!gx_type_parse(*name, &type, error) ||
            !gx_plan_inputs_check_type(operation, job, type, error))
            return NULL;
        g_array_append_val(types, type);
    }
    return g_steal_pointer(&types);
}

static gboolean read_memories(GxChoices *choices, const GxJob *job, GError **error)
{
    g_auto(GStrv) names = gx_strv_split(job->memory ? job->memory : gx_memory_names[0]);
    for (char **name = names; *name; name++) {
        GxMemory memory;
        if (!gx_memory_parse(*name, &memory, error))
            return FALSE;
        g_array_append_val(choices->memories, memory);
    }
    return TRUE;
}

typedef gboolean (*CheckLaunch)(const GxShape *shape, const GxDevice *device, GError **error);

static GArray *read_launches(const GxChoices *choices, const char *text, CheckLaunch check,
                             GError **error)
{
    if (!text)
        return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(GxShape)), 1);

    g_autoptr(GArray) shapes = gx_parse_shapes(text, error);
    for (guint i = 0; shapes && i < shapes->len; i++) {
        const GxShape *shape = &g_array_index(shapes, GxShape, i);
        for (guint j = 0; j < choices->devices->len; j++)
            if (!check(shape, choices->devices->pdata[j], error))
                return NULL;
    }
    return g_steal_pointer(&shapes);
}

/* The most dimensions that the job asks for by name, or 0. */
static guint typed_dims(const GxJob *job)
{
    const char *text = g_hash_table_lookup(job->parameters, "dims");
    g_autoptr(GArray) numbers = text ? gx_parse_numbers(text, NULL) : NULL;
    double max = 0;
    for (guint i = 0; numbers && i < numbers->len; i++)
        max = MAX(max, g_array_index(numbers, double, i));
    return (guint)MIN(max, GX_MAX_RANK);
}

/* A bare size stands for a side, so sides are what can be compared. */
static int compare_sides(gconstpointer a, gconstpointer b)
{
    double difference = gx_shape_side(a) - gx_shape_side(b);
    return (difference > 0) - (difference < 0);
}

/* The default sizes are powers of two, alike along every axis. They would hide a missing bounds
 * check, and rows that are confused with columns. These take several blocks, but no block divides
 * them. */
static void add_uneven_sizes(GArray *sizes, const GxOperation *operation, const GxJob *job)
{
    static const GxShape uneven[GX_MAX_RANK][2] = {
        {{1, {1543}}, {1, {100003}}},
        {{2, {37, 53}}, {2, {101, 75}}},
        {{3, {37, 53, 45}}, {3, {101, 67, 75}}},
    };
    int dims = gx_operation_parameter(operation, "dims");
    const char *typed = g_hash_table_lookup(job->parameters, "dims");
    guint64 rank = gx_operation_rank(operation);
    /* A sweep over the dimensions takes bare sizes only, and so does a kernel with one size. */
    gboolean is_bare = gx_user_variant_needs_squares(job, operation) ||
                       (dims >= 0 && !g_ascii_string_to_unsigned(
                                         typed ? typed : operation->parameters[dims].default_text,
                                         10, 1, rank, &rank, NULL));
    GxShape largest = g_array_index(sizes, GxShape, sizes->len - 1);
    for (guint i = 0; i < 2; i++) {
        GxShape size = is_bare ? (GxShape){1, {uneven[1][i].n[0]}} : uneven[rank - 1][i];
        if (i == 0 || compare_sides(&size, &largest) < 0)
            g_array_append_val(sizes, size);
    }
    g_array_sort(sizes, compare_sides);
}

/* A bare size keeps its one entry here: how many axes it fills can depend on a parameter. */
static GArray *read_sizes(const GxOperation *operation, const GxJob *job, GError **error)
{
    if (!job->size && !operation->thread_mapping_unknown &&
        gx_plan_inputs_has_files(operation, job)) {
        GxShape size;
        return gx_plan_inputs_size(operation, job, &size, error)
                   ? g_array_append_vals(g_array_new(FALSE, FALSE, sizeof size), &size, 1)
                   : NULL;
    }
    guint rank = gx_operation_rank(operation);
    gboolean has_dims = gx_operation_parameter(operation, "dims") >= 0;
    g_autoptr(GArray) sizes = gx_parse_shapes(
        job->size ? job->size : gx_operation_default_size(operation, typed_dims(job)), error);
    for (guint i = 0; sizes && i < sizes->len; i++) {
        const GxShape *size = &g_array_index(sizes, GxShape, i);
        if (size->rank > rank || (size->rank != 1 && size->rank != rank && !has_dims))
            return gx_refuse_null(error, _("%s is not a size for %s. %s"),
                                  gx_format_shape(size).text, operation->name,
                                  _(operation->size_hint));
    }
    if (sizes && job->file && !job->size && !operation->is_user_code &&
        !operation->needs_powers_of_two)
        add_uneven_sizes(sizes, operation, job);
    return g_steal_pointer(&sizes);
}

/* What the inputs or the sizes say of a parameter that was not given, or 0. */
static guint64 implied_value(const GxOperationChoices *entry, const GxJob *job, const char *name)
{
    guint64 value = gx_plan_inputs_parameter(entry->operation, job, name);
    if (g_str_equal(name, "factors") && g_hash_table_contains(job->inputs, "c"))
        return 3;
    for (guint i = 0; !value && g_str_equal(name, "dims") && entry->sizes && i < entry->sizes->len;
         i++)
        if (g_array_index(entry->sizes, GxShape, i).rank > 1)
            value = g_array_index(entry->sizes, GxShape, i).rank;
    return value;
}

static gboolean check_whole(const GxParameter *parameter, const GArray *numbers, GError **error)
{
    for (guint i = 0; i < numbers->len; i++)
        if (!gx_parameter_allows(parameter, g_array_index(numbers, double, i)))
            return gx_refuse(error, _("%s must be a whole number from %s to %s, not %s."),
                             parameter->name, gx_format_count(parameter->min).text,
                             gx_format_count(parameter->max).text,
                             gx_format_digits(g_array_index(numbers, double, i), 12).text);
    return TRUE;
}

static GArray *read_values(const GxParameter *parameter, const char *text, GError **error)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(GxValue));
    if (!text) {
        g_array_append_vals(values, &(GxValue){.derived = TRUE}, 1);
    } else if (parameter->kind == GX_PARAMETER_NUMBER) {
        g_autoptr(GArray) numbers = gx_parse_numbers(text, error);
        if (!numbers || !check_whole(parameter, numbers, error))
            return NULL;
        for (guint i = 0; i < numbers->len; i++)
            g_array_append_vals(values, &(GxValue){.number = g_array_index(numbers, double, i)}, 1);
    } else if (parameter->kind == GX_PARAMETER_CODE) {
        g_array_append_vals(values, &(GxValue){.text = g_intern_string(text)}, 1);
    } else if (parameter->kind == GX_PARAMETER_FUNCTION) {
        g_autoptr(GxExpression) function = gx_expression_parse(text, gx_function_variables, error);
        if (!function)
            return NULL;
        g_array_append_vals(values, &(GxValue){.text = g_intern_string(text)}, 1);
    } else {
        g_auto(GStrv) names = gx_strv_split(text);
        for (char **name = names; *name; name++) {
            if (gx_strv_choose(parameter->choices, *name,
                               _("“%s” is not a choice here. Choose from: %s."), error) < 0)
                return NULL;
            g_array_append_vals(values, &(GxValue){.text = g_intern_string(*name)}, 1);
        }
    }
    return g_steal_pointer(&values);
}

static void refuse_entry(GxPlan *plan, const char *table, const char *name, GError **error)
{
    g_autofree char *field = g_strconcat(table, ".", name, NULL);
    gx_plan_refuse(plan, field, error);
}

static void read_parameters(GxChoices *choices, const GxJob *job, GxPlan *plan)
{
    GError *error = NULL;
    g_autofree const char **names = gx_job_keys(job->parameters);
    for (const char **name = names; *name; name++) {
        check_name(choices, parameter_names, *name,
                   _("There is no parameter “%s”. Choose from: %s."), &error);
        refuse_entry(plan, "set", *name, &error);
    }
    for (guint i = 0; i < choices->operations->len; i++) {
        GxOperationChoices *entry = OPERATION(choices, i);
        for (guint j = 0; entry->operation->parameters[j].name; j++) {
            const GxParameter *parameter = &entry->operation->parameters[j];
            const char *text = g_hash_table_lookup(job->parameters, parameter->name);
            guint64 implied = text ? 0 : implied_value(entry, job, parameter->name);
            GxText number = gx_text("%" G_GUINT64_FORMAT, implied);
            entry->values[j] = read_values(parameter,
                                           text      ? text
                                           : implied ? number.text
                                                     : parameter->default_text,
                                           &error);
            refuse_entry(plan, "set", parameter->name, &error);
        }
    }
}

static gboolean check_input(const GxChoices *choices, const GxJob *job, const char *name,
                            GError **error)
{
    const char *source = g_hash_table_lookup(job->inputs, name);
    if (!check_name(choices, input_names, name, _("There is no input “%s”. Choose from: %s."),
                    error))
        return FALSE;
    if (g_hash_table_contains(job->arrays, name))
        return TRUE;
    return gx_input_is_file(source)
               ? gx_refuse(error, _("The file “%s” has not been read."), source)
               : gx_input_validate(source, error);
}

static gboolean read_seconds(const char *text, double *seconds, GError **error)
{
    return !text || (gx_expression_constant(text, seconds, error) &&
                     ((*seconds > 0 && *seconds <= MAX_SECONDS) ||
                      gx_refuse(error, _("The time must be above 0 and at most %s seconds."),
                                gx_format_count(MAX_SECONDS).text)));
}

static gboolean is_first_look(const GxChoices *choices, const GxJob *job)
{
    for (guint i = 0; i < choices->devices->len; i++)
        if (((GxDevice *)choices->devices->pdata[i])->kind != GX_DEVICE_EMULATOR)
            return FALSE;
    return !job->size ||
           g_str_equal(job->size, gx_operation_default_size(OPERATION(choices, 0)->operation,
                                                            typed_dims(job)));
}

static void read_settings(const GxChoices *choices, const GxJob *job, GxPlan *plan)
{
    GError *error = NULL;
    GxRunSettings *settings = &plan->settings;
    *settings = (GxRunSettings){DEFAULT_SEED,
                                is_first_look(choices, job) ? QUICK_BUDGET_S : DEFAULT_BUDGET_S, 0};
    read_seconds(job->budget, &settings->budget_s, &error);
    gx_plan_refuse(plan, "budget", &error);
    read_seconds(job->timeout, &settings->timeout_s, &error);
    gx_plan_refuse(plan, "timeout", &error);
    if (job->seed && !g_ascii_string_to_signed(job->seed, 10, 0, G_MAXINT64, &settings->seed, NULL))
        gx_plan_note(plan, GX_NOTE_REFUSAL, "seed",
                     g_strdup(_("The seed must be a whole number from 0 to 2^63 − 1.")));
}

static void check_own_fields(const GxChoices *choices, const GxJob *job, GxPlan *plan)
{
    const GxOperationChoices *entry = OPERATION(choices, 0);
    const GxOperation *operation = entry->operation;
    gboolean stands_alone = g_str_equal(operation->name, GX_STANDALONE_KERNEL),
             has_emulator = FALSE;
    for (guint i = 0; i < choices->devices->len; i++)
        has_emulator |= ((GxDevice *)choices->devices->pdata[i])->kind == GX_DEVICE_EMULATOR;
    const struct {
        const char *field;
        gboolean is_amiss;
        const char *text;
    } rules[] = {
        {"kernel", job->kernel && !job->file, _("This is for a .cu file.")},
        {"shared", job->shared && !job->file, _("This is for a .cu file.")},
        {"arg", g_hash_table_size(job->args) > 0 && !job->file, _("This is for a .cu file.")},
        {"define", g_hash_table_size(job->defines) > 0 && !job->file, _("This is for a .cu file.")},
        {"like", job->like && (!job->file || stands_alone),
         _("This is for a file that runs as a variant of an operation.")},
        {"show", job->show && !operation->is_user_code,
         _("This is for a formula, or a file by itself.")},
        {"compare", job->compare && !stands_alone,
         _("An operation is checked against its reference already.")},
        {"compare", job->compare && has_emulator,
         _("It takes a GPU to compare with the emulator.")},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
        if (rules[i].is_amiss)
            gx_plan_note(plan, GX_NOTE_REFUSAL, rules[i].field, g_strdup(rules[i].text));
    gx_plan_note(plan, GX_NOTE_REMARK, "set.body", g_strdup(operation->warning));
}

static void clear_operation(gpointer data)
{
    GxOperationChoices *entry = data;
    g_ptr_array_unref(entry->variants);
    g_clear_pointer(&entry->sizes, g_array_unref);
    g_clear_pointer(&entry->types, g_array_unref);
    for (guint i = 0; i < GX_MAX_PARAMETERS; i++)
        g_clear_pointer(&entry->values[i], g_array_unref);
}

void gx_choices_read(GxChoices *choices, const GxJob *job, const GxMachine *machine, GxPlan *plan)
{
    *choices = (GxChoices){
        .operations = g_array_new(FALSE, FALSE, sizeof(GxOperationChoices)),
        .devices = g_ptr_array_new(),

        .memories = g_array_new(FALSE, FALSE, sizeof(guint)),
    };
    g_array_set_clear_func(choices->operations, clear_operation);

    GError *error = NULL;
    GxText field = gx_text("operation");
    if (!read_operations(choices, job, &field, &error)) {
        gx_plan_refuse(plan, field.text, &error);
        return;
    }
    read_devices(choices, job, machine, &error);
    gx_plan_refuse(plan, "device", &error);
    if (job->traps && job->warm_cache)
        g_set_error_literal(&error, GX_ERROR, GX_ERROR_INVALID,
                            _("A warm cache is one of the timing traps, and they are measured "
                              "against a cold one. Choose one of the two settings."));
    gx_plan_refuse(plan, "traps", &error);
    if (read_variants(choices, job, &error)) {
        check_baseline(choices, job, &error);
        gx_plan_refuse(plan, "baseline", &error);
    }
    gx_plan_refuse(plan, "variant", &error);
    for (guint i = 0; i < choices->operations->len; i++) {
        OPERATION(choices, i)->sizes = read_sizes(OPERATION(choices, i)->operation, job, &error);
        gx_plan_refuse(plan, "size", &error);
        OPERATION(choices, i)->types = read_types(OPERATION(choices, i), job, &error);
        gx_plan_refuse(plan, "type", &error);
    }
    read_memories(choices, job, &error);
    gx_plan_refuse(plan, "memory", &error);
    choices->blocks = read_launches(choices, job->block, gx_launch_check_block, &error);
    gx_plan_refuse(plan, "block", &error);
    choices->grids = read_launches(choices, job->grid, gx_launch_check_grid, &error);
    gx_plan_refuse(plan, "grid", &error);

    read_parameters(choices, job, plan);
    g_autofree const char **inputs = gx_job_keys(job->inputs);
    for (const char **name = inputs; *name; name++) {
        check_input(choices, job, *name, &error);
        refuse_entry(plan, "input", *name, &error);
    }
    read_settings(choices, job, plan);
    check_own_fields(choices, job, plan);
}

void gx_choices_clear(GxChoices *choices)
{
    g_array_unref(choices->operations);
    g_ptr_array_unref(choices->devices);

    g_array_unref(choices->memories);
    g_clear_pointer(&choices->blocks, g_array_unref);
    g_clear_pointer(&choices->grids, g_array_unref);
}
