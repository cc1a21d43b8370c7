/* Lays out the doctor's report for a terminal: a row for each item, with a device's parts
 * indented. */
#include "core/checkup.h"
#include "core/wrap.h"

#include <glib/gi18n.h>

#define MARK_COLUMNS 2
#define PART_INDENT 2
#define GUTTER 2

/* In the order of GxCheckState. */
static const char *const marks[] = {"✓", "!", "–", "✗", "✗"};

static const GxCheck *check_at(const GxCheckup *checkup, guint index)
{
    return checkup->checks->pdata[index];
}

static gboolean begins_group(const GxCheckup *checkup, guint index)
{
    return index == 0 ||
           g_strcmp0(check_at(checkup, index)->device, check_at(checkup, index - 1)->device) != 0;
}

static int indent_of(const GxCheckup *checkup, guint index)
{
    return check_at(checkup, index)->device && !begins_group(checkup, index) ? PART_INDENT : 0;
}

static int end_of_title(const GxCheckup *checkup, guint index)
{
    return indent_of(checkup, index) + MARK_COLUMNS +
           gx_wrap_width(check_at(checkup, index)->title, -1);
}

static void append_row(GString *page, const GxCheckup *checkup, guint index, int column)
{
    const GxCheck *check = check_at(checkup, index);
    const char *texts[] = {check->found ? check->found : check->version, check->path, check->cost,
                           check->advice};
    g_string_append_printf(page, "%*s%s %s", indent_of(checkup, index), "", marks[check->state],
                           check->title);
    int reached = end_of_title(checkup, index);
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (!texts[i])
            continue;
        g_string_append_printf(page, "%*s", column - reached, "");
        gx_wrap_prose(page, texts[i], column);
        reached = 0;
    }
    if (reached > 0)
        g_string_append_c(page, '\n');
    if (check->command) {
        g_string_append_printf(page, "%*s", column + PART_INDENT, "");
        gx_wrap_command(page, check->command, column + PART_INDENT);
    }
}

static void append_verdict(GString *page, const GxCheckup *checkup)
{
    gboolean has_fault = FALSE;
    for (guint i = 0; i < checkup->checks->len; i++)
        has_fault |= check_at(checkup, i)->state >= GX_CHECK_MISSING;
    g_autofree char *ids = g_strjoinv(", ", checkup->ready),
                    *where = gx_checkup_can_run(checkup)
                                 ? g_strdup_printf(_("Kernels run on: %s."), ids)
                                 : g_strdup(_("No kernel can run.")),
                    *verdict = g_strjoin(" ", where,
                                         has_fault ? _("What is marked ✗ needs mending.")
                                                   : _("Nothing needs mending."),
                                         NULL);
    gx_wrap_prose(page, verdict, 0);
}

static char *spell_page(const GxCheckup *checkup)
{
    GString *page = g_string_new(NULL);
    if (checkup->host)
        g_string_append_printf(page, "%s: %s\n\n", checkup->host,
                               checkup->system ? checkup->system : "Linux");

    int column = 0;
    for (guint i = 0; i < checkup->checks->len; i++)
        column = MAX(column, end_of_title(checkup, i) + GUTTER);
    for (guint i = 0; i < checkup->checks->len; i++) {
        if (i > 0 && begins_group(checkup, i))
            g_string_append_c(page, '\n');
        append_row(page, checkup, i, column);
    }
    g_string_append_c(page, '\n');
    append_verdict(page, checkup);
    g_string_replace(page, "\u00a0", " ", 0);
    return g_string_free(page, FALSE);
}

char *gx_checkup_spell(const GxCheckup *checkup, gboolean as_json)
{
    if (!as_json)
        return spell_page(checkup);
    g_autoptr(JsonObject) document = gx_json_new_document();
    gx_checkup_write(checkup, document);
    g_autofree char *text = gx_json_print(document, TRUE);
    return g_strconcat(text, "\n", NULL);
}
