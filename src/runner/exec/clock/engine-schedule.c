#include "runner/exec/clock/engine-schedule.h"

#include <math.h>

/* Shares that should sum to 1 may be rounded up. */
#define CAPACITY 1.000001
/* Work overtakes no more than this many pieces that were issued before it. */
#define MOST_SEARCHED 256

typedef struct {
    double start_ms, end_ms, share;
} Reservation;

#define AT(self, index) (&g_array_index((self)->reservations, Reservation, index))

void gx_engine_schedule_clear(GxEngineSchedule *self)
{
    g_clear_pointer(&self->reservations, g_array_unref);
}

static guint count_of(const GxEngineSchedule *self)
{
    return self->reservations ? self->reservations->len : 0;
}

/* Returns the index of the first reservation that ends after `ms`. */
static guint first_after(const GxEngineSchedule *self, double ms)
{
    guint index = count_of(self);
    while (index > 0 && AT(self, index - 1)->end_ms > ms)
        index--;
    return index;
}

/* Returns whether the share is free throughout the span. Only the reservations from `first` on can
 * overlap it. The engine's load rises only where the span or a reservation starts. */
static gboolean is_free(const GxEngineSchedule *self, guint first, double start_ms, double end_ms,
                        double share)
{
    for (guint i = first; i < count_of(self); i++) {
        double at_ms = fmax(AT(self, i)->start_ms, start_ms), load = share;
        if (at_ms >= end_ms || at_ms >= AT(self, i)->end_ms)
            continue;
        for (guint j = first; j < count_of(self) && load <= CAPACITY; j++)
            if (AT(self, j)->start_ms <= at_ms && at_ms < AT(self, j)->end_ms)
                load += AT(self, j)->share;
        if (load > CAPACITY)
            return FALSE;
    }
    return TRUE;
}

double gx_engine_schedule_find(const GxEngineSchedule *self, double ready_ms, double ms,
                               double share)
{
    guint first = first_after(self, ready_ms);
    if (count_of(self) - first > MOST_SEARCHED) {
        first = count_of(self) - MOST_SEARCHED;
        ready_ms = AT(self, first - 1)->end_ms;
    }
    while (!is_free(self, first, ready_ms, ready_ms + ms, share))
        ready_ms = AT(self, first++)->end_ms;
    return ready_ms;
}

void gx_engine_schedule_reserve(GxEngineSchedule *self, double start_ms, double ms, double share,
                                double now_ms)
{
    if (!self->reservations)
        self->reservations = g_array_new(FALSE, FALSE, sizeof(Reservation));
    /* Forgetting half at a time keeps the cost of moving the rest low. */
    guint half = count_of(self) / 2;
    if (half > 0 && AT(self, half - 1)->end_ms <= now_ms)
        g_array_remove_range(self->reservations, 0, half);
    Reservation added = {.start_ms = start_ms, .end_ms = start_ms + ms, .share = share};
    g_array_insert_val(self->reservations, first_after(self, added.end_ms), added);
}

double gx_engine_schedule_busy_ms(const GxEngineSchedule *self, double start_ms, double ms)
{
    double busy_ms = 0;
    for (guint i = first_after(self, start_ms); i < count_of(self); i++)
        busy_ms += fmax(
            fmin(AT(self, i)->end_ms, start_ms + ms) - fmax(AT(self, i)->start_ms, start_ms), 0);
    return busy_ms;
}
