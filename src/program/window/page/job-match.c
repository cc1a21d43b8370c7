#include "program/window/page/job-match.h"

#include "common/user-code/user-code.h"

/* With the parameters, these fields decide which points a job has. */
static const char *const point_fields[] = {"operation", "variant", "size",   "block",
                                           "grid",      "type",    "memory", NULL};
static const char *const other_fields[] = {"seed", "baseline", "like", "shared", "show", NULL};

/* A run uses a preset's exact text in place of the editor's. */
static const char *formula_of(const GxJob *job)
{
    const char *body = gx_formula_body(job), *preset = gx_formula_preset(body);
    return preset ? preset : body;
}

gboolean gx_jobs_are_equal(const GxJob *a, const GxJob *b)
{
    g_autofree char *first = gx_job_to_string(a), *second = gx_job_to_string(b);
    return g_str_equal(first, second);
}

gboolean gx_jobs_have_same_code(const GxJob *now, const GxJob *then)
{
    if (!now->file != !then->file)
        return FALSE;
    if (!now->file)
        return g_str_equal(formula_of(now), formula_of(then));
    /* The file's name does not count, since saving the text may change it. */
    return g_strcmp0(g_hash_table_lookup(now->code, now->file),
                     g_hash_table_lookup(then->code, then->file)) == 0 &&
           (!g_str_equal(now->file, then->file) ||
            gx_job_tables_are_equal(now->code, then->code)) &&
           gx_job_tables_are_equal(now->defines, then->defines) &&
           (!now->kernel || !then->kernel || g_str_equal(now->kernel, then->kernel));
}

gboolean gx_jobs_have_same_operation(const GxJob *now, const GxJob *then)
{
    if (!now->operation || !then->operation)
        return now->operation == then->operation;
    gsize length = strcspn(now->operation, ",");
    return length == strcspn(then->operation, ",") &&
           strncmp(now->operation, then->operation, length) == 0;
}

static gboolean have_same_fields(const GxJob *now, const GxJob *then, const char *const *fields)
{
    for (; *fields; fields++)
        if (g_strcmp0(gx_job_get(now, *fields), gx_job_get(then, *fields)) != 0)
            return FALSE;
    return TRUE;
}

/* A saved job has only the names of its files, and not their folders. */
static gboolean have_same_inputs(GHashTable *now, GHashTable *then, gboolean is_saved)
{
    if (!is_saved || g_hash_table_size(now) != g_hash_table_size(then))
        return gx_job_tables_are_equal(now, then);
    g_autofree const char **names = gx_job_keys(then);
    for (const char **name = names; *name; name++) {
        const char *typed = g_hash_table_lookup(now, *name),
                   *saved = g_hash_table_lookup(then, *name);
        if (!typed ||
            !(g_str_equal(typed, saved) || g_str_has_suffix(typed, gx_text("/%s", saved).text)))
            return FALSE;
    }
    return TRUE;
}

static gboolean have_same_points(const GxJob *now, const GxJob *then, const GxMachine *machine)
{
    /* This has the device, the arrays and the signature that planning needs. */
    g_autoptr(GxJob) earlier = gx_job_copy(now);
    for (const char *const *field = point_fields; *field; field++)
        gx_job_set(earlier, *field, gx_job_get(then, *field));
    g_hash_table_remove_all(earlier->parameters);
    gx_job_copy_table(earlier->parameters, then->parameters);
    gx_job_set(earlier, GX_FORMULA_FIELD, gx_job_get(now, GX_FORMULA_FIELD));
    if (have_same_fields(now, earlier, point_fields) &&
        gx_job_tables_are_equal(now->parameters, earlier->parameters))
        return TRUE;

    g_autoptr(GxPlan) plan = gx_plan_new(now, machine), before = gx_plan_new(earlier, machine);
    if (plan->points->len == 0 || plan->points->len != before->points->len)
        return FALSE;
    for (guint i = 0; i < plan->points->len; i++) {
        guint other = i; /* the variants may have been listed in another order */
        while (gx_point_compare(gx_plan_point(plan, i), gx_plan_point(before, other)) != 0)
            if ((other = (other + 1) % before->points->len) == i)
                return FALSE;
    }
    return TRUE;
}

gboolean gx_job_matches_report(const GxJob *job, const GxReport *report, const GxMachine *machine)
{
    const GxJob *then = report->job;
    if (!gx_jobs_have_same_code(job, then))
        return FALSE;
    /* The form has no rows for a kernel's arguments until the code has been compiled. */
    if (job->file && !job->signature)
        return TRUE;
    return have_same_fields(job, then, other_fields) && job->warm_cache == then->warm_cache &&
           job->traps == then->traps &&
           have_same_inputs(job->inputs, then->inputs, report->is_saved) &&
           have_same_inputs(job->args, then->args, report->is_saved) &&
           have_same_points(job, then, machine);
}
