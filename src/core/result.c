#include "core/result.h"

#include "core/error.h"
#include "core/names.h"

#include <glib/gi18n.h>
#include <math.h>

static const char *const status_names[] = {
    N_("ok"), N_("imprecise"), N_("unchecked"), N_("skipped"), N_("wrong"), N_("failed"), NULL,
};

static const GxField timing_fields[] = {
    GX_FIELD(GxTiming, NUMBER, median),
    GX_FIELD(GxTiming, NUMBER, q1),
    GX_FIELD(GxTiming, NUMBER, q3),
    GX_FIELD(GxTiming, INT, samples),
    {0},
};

static const GxField fields[] = {
    GX_FIELD(GxResult, STRING, message),
    GX_FIELD(GxResult, STRING, library),
    GX_FIELD(GxResult, NUMBER, error),
    GX_FIELD(GxResult, NUMBER, predicted_ms),
    GX_FIELD(GxResult, NUMBER, first_ms),
    GX_FIELD(GxResult, NUMBER, upload_ms),
    GX_FIELD(GxResult, NUMBER, download_ms),
    GX_FIELD(GxResult, NUMBER, speedup),
    GX_FIELD(GxResult, NUMBER, speedup_with_copies),
    {0},
};

GxResult *gx_result_new(const GxPoint *point)
{
    GxResult *result = g_new0(GxResult, 1);
    result->point = *point;
    gx_fields_read(fields, result, NULL);
    gx_fields_read(timing_fields, &result->compute_ms, NULL);
    return result;
}

GxResult *gx_result_copy(const GxResult *result)
{
    GxResult *copy = g_memdup2(result, sizeof *result);
    copy->message = g_strdup(result->message);
    copy->library = g_strdup(result->library);
    return copy;
}

void gx_result_free(GxResult *result)
{
    if (result)
        gx_fields_clear(fields, result);
    g_free(result);
}

void gx_result_set_status(GxResult *result, GxStatus status, char *message)
{
    g_free(result->message);
    result->message = message;
    result->status = status;
}

void gx_result_set_error(GxResult *result, const GError *error)
{
    gboolean missing = g_error_matches(error, GX_ERROR, GX_ERROR_UNAVAILABLE);
    gx_result_set_status(result, missing ? GX_STATUS_SKIPPED : GX_STATUS_FAILED,
                         g_strdup(error->message));
}

const char *gx_status_name(GxStatus status)
{
    return status_names[status];
}

const char *gx_status_label(GxStatus status)
{
    return _(status_names[status]);
}

gboolean gx_result_is_right(const GxResult *result)
{
    return result->status <= GX_STATUS_UNCHECKED;
}

gboolean gx_result_is_timed(const GxResult *result)
{
    return gx_result_is_right(result) && result->compute_ms.median > 0;
}

double gx_result_total_ms(const GxResult *result)
{
    if (result->point.processor == GX_PROCESSOR_CPU)
        return result->compute_ms.median;
    return result->upload_ms + result->compute_ms.median + result->download_ms;
}

/* A wrong result did not do the work that a rate would credit it with. */
static double rate(const GxResult *result, const char *formula)
{
    if (!formula || !gx_result_is_timed(result))
        return NAN;
    return gx_point_evaluate(&result->point, formula) / result->compute_ms.median / 1e6;
}

double gx_result_gbytes_per_s(const GxResult *result)
{
    return rate(result, result->point.operation->bytes);
}

double gx_result_gflops(const GxResult *result)
{
    return rate(result, result->point.operation->flops);
}

JsonObject *gx_result_to_json(const GxResult *result)
{
    JsonObject *object = json_object_new();
    gx_point_write(&result->point, object);
    gx_json_set_string(object, "status", gx_status_name(result->status));
    gx_fields_write(fields, result, object);
    if (result->compute_ms.samples > 0)
        gx_fields_write(timing_fields, &result->compute_ms,
                        gx_json_add_object(object, "compute_ms"));
    else
        json_object_set_null_member(object, "compute_ms");
    gx_json_set_number(object, "total_ms", gx_result_total_ms(result));
    gx_json_set_number(object, "gbytes_per_s", gx_result_gbytes_per_s(result));
    gx_json_set_number(object, "gflops", gx_result_gflops(result));
    return object;
}

GxResult *gx_result_from_json(JsonObject *object, GError **error)
{
    GxPoint point;
    if (!gx_point_read(&point, object, error))
        return NULL;
    int status = gx_names_choose(status_names, gx_json_string(object, "status", NULL),
                                 _("There is no status “%s”. Choose from: %s."), error);
    if (status < 0)
        return NULL;

    g_autoptr(GxResult) result = gx_result_new(&point);
    result->status = status;
    gx_fields_read(fields, result, object);
    gx_fields_read(timing_fields, &result->compute_ms, gx_json_object(object, "compute_ms"));

    const GxTiming *time = &result->compute_ms;
    gboolean has_time =
        time->samples > 0 && time->q1 > 0 && time->q1 <= time->median && time->median <= time->q3;
    gboolean needs_time = gx_result_is_right(result) && point.processor != GX_PROCESSOR_EMULATOR;
    if (!has_time && (needs_time || !isnan(time->median)))
        return gx_refuse_null(error, _("“%s” is missing or has a wrong value."), "compute_ms");
    if (needs_time && point.processor == GX_PROCESSOR_GPU &&
        !(result->upload_ms >= 0 && result->download_ms >= 0))
        return gx_refuse_null(error, _("“%s” is missing or has a wrong value."),
                              result->upload_ms >= 0 ? "download_ms" : "upload_ms");
    return g_steal_pointer(&result);
}
