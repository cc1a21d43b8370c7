#include "engine/cpu-libraries/fftw.h"

#include "common/util/error.h"
#include "common/util/format.h"
#include "engine/host/package-install-hints.h"

#include <dlfcn.h>
#include <glib/gi18n.h>
#include <omp.h>

#define FORWARD (-1)
#define BACKWARD 1
#define MEASURE 0U
#define ESTIMATE 64U
#define MIN_PARALLEL (1 << 15)

#define GURU int, const GxFftwAxis *, int, const GxFftwAxis *, void *, void *

typedef struct {
    int (*init_threads)(void);
    void (*plan_with_nthreads)(int);
    void (*set_timelimit)(double);
    void *(*plan_dft_1d)(int, void *, void *, int, unsigned);
    void (*execute_dft)(void *, const void *, void *);
    void *(*plan_guru64_dft)(GURU, int, unsigned);
    void *(*plan_guru64_dft_r2c)(GURU, unsigned);
    void *(*plan_guru64_dft_c2r)(GURU, unsigned);
    void (*execute)(void *);
    void (*destroy_plan)(void *);
    const char *version;
} Api;

struct GxFftw {
    const Api *api;
    void *plan;
};

/* Each precision is a library of its own, with the same function names behind another prefix.
 * Opening its OpenMP part loads the rest too. */
static const Api *open_api(GxType type, GError **error)
{
    static const char *const names[] = {"init_threads",
                                        "plan_with_nthreads",
                                        "set_timelimit",
                                        "plan_dft_1d",
                                        "execute_dft",
                                        "plan_guru64_dft",
                                        "plan_guru64_dft_r2c",
                                        "plan_guru64_dft_c2r",
                                        "execute",
                                        "destroy_plan",
                                        "version"};
    static Api apis[2];
    Api *api = &apis[gx_type_is_double(type)];
    if (api->version)
        return api;

    const char *suffix = gx_type_is_double(type) ? "" : "f";
    GxText file = gx_text("libfftw3%s_omp.so.3", suffix);
    void *handle = dlopen(file.text, RTLD_NOW | RTLD_LOCAL), *found[G_N_ELEMENTS(names)];
    G_STATIC_ASSERT(sizeof found == sizeof *api);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        found[i] = handle ? dlsym(handle, gx_text("fftw%s_%s", suffix, names[i]).text) : NULL;
        if (!found[i]) {
            gx_package_set_missing(error, GX_PACKAGE_FFTW,
                                   gx_text(_("%s is not installed."), "FFTW").text);
            return NULL;
        }
    }
    memcpy(api, found, sizeof *api);
    api->init_threads();
    return api;
}

gboolean gx_fftw_open(GxType type, GError **error)
{
    return open_api(type, error) != NULL;
}

void gx_fftw_load(void)
{
    open_api(GX_TYPE_F32, NULL);
    open_api(GX_TYPE_F64, NULL);
}

GxFftw *gx_fftw_new(GxType type, int n, void *spare, void *out, double planning_s, GError **error)
{
    GxFftw fftw = {open_api(type, error)};
    if (!fftw.api)
        return NULL;
    fftw.api->plan_with_nthreads(n < MIN_PARALLEL ? 1 : omp_get_max_threads());
    fftw.api->set_timelimit(planning_s);
    fftw.plan = fftw.api->plan_dft_1d(n, spare, out, FORWARD, MEASURE);
    if (!fftw.plan)
        return gx_fail_null(error, GX_ERROR_FAILED, _("FFTW found no plan for this length."));
    return g_memdup2(&fftw, sizeof fftw);
}

void gx_fftw_free(GxFftw *fftw)
{
    fftw->api->destroy_plan(fftw->plan);
    g_free(fftw);
}

const char *gx_fftw_description(const GxFftw *fftw)
{
    return fftw->api->version;
}

void gx_fftw_run(const GxFftw *fftw, const void *a, void *out)
{
    fftw->api->execute_dft(fftw->plan, a, out);
}

void gx_fftw_transform(const GxFftwTransform *transform, void *in, void *out)
{
    const Api *api = open_api(transform->type, NULL);
    const GxFftwAxis *axes = transform->axes, *batch = &transform->batch;
    int rank = transform->rank;
    double points = (double)batch->n;
    for (int i = 0; i < rank; i++)
        points *= (double)axes[i].n;
    api->plan_with_nthreads(points < MIN_PARALLEL ? 1 : omp_get_max_threads());

    void *plan;
    if (transform->kind == GX_FFTW_FROM_REAL)
        plan = api->plan_guru64_dft_r2c(rank, axes, 1, batch, in, out, ESTIMATE);
    else if (transform->kind == GX_FFTW_TO_REAL)
        plan = api->plan_guru64_dft_c2r(rank, axes, 1, batch, in, out, ESTIMATE);
    else
        plan =
            api->plan_guru64_dft(rank, axes, 1, batch, in, out,
                                 transform->kind == GX_FFTW_FORWARD ? FORWARD : BACKWARD, ESTIMATE);
    /* FFTW has a plan for every transform that is not in place. */
    g_assert(plan);
    api->execute(plan);
    api->destroy_plan(plan);
}
