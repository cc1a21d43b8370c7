#include "common/plan/plan-notes.h"

#include "common/util/for-each.h"

static void free_note(gpointer data)
{
    GxPlanNote *note = data;
    g_free(note->field);
    g_free(note->text);
    g_free(note);
}

GPtrArray *gx_plan_notes_new(void)
{
    return g_ptr_array_new_with_free_func(free_note);
}

void gx_plan_note(GPtrArray *notes, GxSeverity severity, const char *field, char *text)
{
    /* A note may quote a command line, which need not be UTF-8. */
    g_autofree char *raw = text;
    if (!raw)
        return;
    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    GX_FOR_PTRS (const GxPlanNote, note, notes)
        if (g_str_equal(note->field, field) && g_str_equal(note->text, valid))
            return;
    GxPlanNote note = {severity, g_strdup(field), g_steal_pointer(&valid)};
    g_ptr_array_add(notes, g_memdup2(&note, sizeof note));
}

void gx_plan_refuse(GPtrArray *notes, const char *field, GError **error)
{
    if (*error)
        gx_plan_note(notes, GX_NOTE_REFUSAL, field, g_strdup((*error)->message));
    g_clear_error(error);
}
