#include "program/lesson/lesson.h"

#include "common/user-code/user-code.h"

static void clear_named_value(gpointer data)
{
    GxNamedValue *named = data;
    g_free(named->name);
    g_free(named->formula);
    g_free(named->unit);
}

static void free_step(gpointer data)
{
    GxStep *step = data;
    g_free(step->title);
    g_ptr_array_unref(step->paragraphs);
    g_free(step->question);
    g_ptr_array_unref(step->choices);
    g_free(step->answer);
    g_free(step->command);
    gx_run_options_clear(&step->options);
    g_strfreev(step->controls);
    g_array_unref(step->values);
    g_ptr_array_unref(step->claims);
    g_free(step);
}

GxStep *gx_lesson_add_step(GxLesson *self)
{
    GxStep *step = g_new0(GxStep, 1);
    step->paragraphs = g_ptr_array_new_with_free_func(g_free);
    step->choices = g_ptr_array_new_with_free_func(g_free);
    step->claims = g_ptr_array_new_with_free_func(g_free);
    step->values = g_array_new(FALSE, FALSE, sizeof(GxNamedValue));
    g_array_set_clear_func(step->values, clear_named_value);
    step->options.lesson_code = &self->lesson_code;
    g_ptr_array_add(self->steps, step);
    return step;
}

GxLesson *gx_lesson_new(const char *name, const char *path)
{
    GxLesson *self = g_atomic_rc_box_new0(GxLesson);
    const char *dot = strrchr(name, '.');
    self->name = g_strndup(name, dot ? (gsize)(dot - name) : strlen(name));
    self->path = path ? g_canonicalize_filename(path, NULL) : NULL;
    self->steps = g_ptr_array_new_with_free_func(free_step);
    self->lesson_code =
        (GxLessonCode){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                       path ? g_path_get_dirname(self->path) : NULL};
    return self;
}

GxLesson *gx_lesson_ref(GxLesson *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void clear_lesson(gpointer data)
{
    GxLesson *self = data;
    g_free(self->name);
    g_free(self->path);
    g_free(self->title);
    g_free(self->summary);
    g_ptr_array_unref(self->steps);
    g_hash_table_unref(self->lesson_code.files);
    g_free(self->lesson_code.folder);
}

void gx_lesson_unref(GxLesson *self)
{
    g_atomic_rc_box_release_full(self, clear_lesson);
}

gboolean gx_step_has_value(const GxStep *step, const char *name)
{
    GX_FOR_ALL (const GxNamedValue, value, step->values)
        if (g_str_equal(value->name, name))
            return TRUE;
    return FALSE;
}

char *gx_step_code(const GxStep *step)
{
    const GxJob *job = step->options.job;
    if (!job || !gx_job_has_user_code(job))
        return NULL;
    GString *code = g_string_new(job->file ? g_hash_table_lookup(job->code, job->file) : NULL);
    g_autofree const char **names = gx_job_keys(job->code);
    for (const char **name = names; *name; name++)
        if (g_strcmp0(*name, job->file) != 0)
            g_string_append_printf(code, "\n// %s\n%s", *name,
                                   (char *)g_hash_table_lookup(job->code, *name));
    g_autofree const char **macros = gx_job_keys(job->defines);
    for (const char **name = macros; *name; name++)
        g_string_append_printf(code, "// --define %s=%s\n", *name,
                               (char *)g_hash_table_lookup(job->defines, *name));
    if (job->kernel)
        g_string_append_printf(code, "// --kernel %s\n", job->kernel);
    if (gx_job_get(job, GX_FORMULA_FIELD))
        g_string_append(code, gx_job_get(job, GX_FORMULA_FIELD));
    return g_strchomp(g_string_free(code, FALSE));
}
