#include "common/plan/run-settings.h"

#include "common/expression/expression.h"
#include "common/plan/plan-notes.h"
#include "common/util/error.h"

#include <glib/gi18n.h>

#define DEFAULT_SEED 1
#define DEFAULT_BUDGET_S 1.0
/* Pressing Run on a laptop should give a chart in a couple of seconds. */
#define QUICK_BUDGET_S 0.1
#define MAX_SECONDS 1e6

const GxField gx_run_settings_fields[] = {
    GX_FIELD(GxRunSettings, INT, seed),
    GX_FIELD(GxRunSettings, NUMBER, budget_s),
    GX_FIELD(GxRunSettings, NUMBER, timeout_s),
    {0},
};

static gboolean read_seconds(const char *text, double *seconds, GError **error)
{
    return !text || (gx_expression_constant(text, seconds, error) &&
                     ((*seconds > 0 && *seconds <= MAX_SECONDS) ||
                      gx_refuse(error, _("The time must be above 0 and at most %s seconds."),
                                gx_format_count(MAX_SECONDS).text)));
}

GxRunSettings gx_run_settings_parse(const GxJob *job, gboolean is_quick, GPtrArray *notes)
{
    GError *error = NULL;
    GxRunSettings settings = {.seed = DEFAULT_SEED,
                              .budget_s = is_quick ? QUICK_BUDGET_S : DEFAULT_BUDGET_S,
                              .is_quick = is_quick && !job->budget};
    read_seconds(job->budget, &settings.budget_s, &error);
    gx_plan_refuse(notes, "budget", &error);
    read_seconds(job->timeout, &settings.timeout_s, &error);
    gx_plan_refuse(notes, "timeout", &error);
    if (job->seed && !g_ascii_string_to_signed(job->seed, 10, 0, G_MAXINT64, &settings.seed, NULL))
        gx_plan_note(notes, GX_NOTE_REFUSAL, "seed",
                     g_strdup(_("The seed must be a whole number from 0 to 2^63 − 1.")));
    return settings;
}
