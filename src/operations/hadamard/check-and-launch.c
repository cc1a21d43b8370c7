/* The implementation of `hadamard`: the check of its output. */
#include "engine/operation/operation-impl.h"

/* Returns the error bound of one product. It allows one rounding for each multiplication, in the
 * variant and in the reference. A product that underflows may also be off by the spacing of
 * subnormal numbers, which a third factor then scales. */
static inline double bound_of(const GxTypeInfo *type, int products, double a, double b, double c)
{
    double pair = fabs(a * b), whole = pair * fabs(c);
    if (!isfinite(a) || !isfinite(b))
        return 0;
    if (!isfinite(c))
        return pair < type->smallest && pair > 0 ? NAN : 0;
    if (pair > type->largest || whole > type->largest)
        return NAN;
    double roundoff = products * (type->roundoff + gx_types[GX_TYPE_F64].roundoff) * (1 + 1e-6);
    /* Arithmetic on subnormal numbers is slow, so the underflow term is computed only where it
     * matters. */
    if (pair >= type->smallest && whole >= type->smallest)
        return roundoff * whole;
    return roundoff * whole + 2 * type->roundoff * (1 + fabs(c)) * type->smallest;
}

static void check(const GxInvocation *call, guint64 first, guint64 end, GxErrorStats *stats)
{
    GxType type = call->point->type;
    void *const *arrays = call->arrays;
    GxErrorStats sum = {0};
#pragma omp parallel for reduction(gx_merge : sum) if (end - first > 1 << 14)
    for (guint64 i = first; i < end; i++) {
        double a = gx_type_load(type, arrays[0], i), b = gx_type_load(type, arrays[1], i);
        double c = arrays[2] ? gx_type_load(type, arrays[2], i) : 1;
        double got = gx_type_load(type, arrays[3], i);
        if (type == GX_TYPE_I32)
            gx_error_stats_add(
                &sum, i, got,
                (gint32)((guint32)(gint32)a * (guint32)(gint32)b * (guint32)(gint32)c), 0);
        else
            gx_error_stats_add(&sum, i, got, a * b * c,
                               bound_of(&gx_types[type], arrays[2] ? 2 : 1, a, b, c));
    }
    gx_error_stats_merge(stats, &sum);
}

const GxOperationImpl gx_hadamard_impl = {
    .check = check,
    .rounding = N_("The products are too small for the type."),
};
