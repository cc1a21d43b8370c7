#include "runner/requests/live-session.h"

#include "common/output/brush.h"
#include "common/output/live-output.h"
#include "common/util/error.h"
#include "runner/protocol/point-message.h"

#include <glib/gi18n.h>
#include <math.h>

/* In a shorter turn, the wait for a GPU would outweigh its work. */
#define MIN_TURN_MS 0.25
/* Times count as equal when they differ by no more than this share of the longest. */
#define EQUAL_SHARE 0.1
#define MAX_CATCH_UP_TURNS 8
#define MAX_TURN_MS 1000

typedef struct {
    double steps, ms;
} Progress;

/* One of the session's points. */
typedef struct {
    guint index; /* in the plan */
    GxPoint point;
    guint64 step;
    double step_ms; /* the time of one step in its last turn; 0 before the first */
    /* Its progress in races since the last reset: in all, and in the steps that no other program
     * delayed. */
    Progress raced, timed;
} Member;

struct GxLiveSession {
    const GxRequest *request;
    Member members[GX_MAX_LIVE_POINTS];
    guint count;
};

#define FOR_EACH_MEMBER(member, session)                                                           \
    for (Member * (member) = (session)->members; (member) < (session)->members + (session)->count; \
         (member)++)

static GxMessage *new_question(const char *action)
{
    GxMessage *question = gx_message_new("live");
    gx_json_set_string(question->body, "action", action);
    return question;
}

/* Sends the question to the member's worker, and returns the answer. */
static GxMessage *ask(GxLiveSession *session, const Member *member, GxMessage *question,
                      GError **error)
{
    GxWorkerProcess *worker = gx_worker_pool_peek(session->request->pool, member->point.device);
    if (!worker)
        return gx_fail_null(error, GX_ERROR_FAILED, _("A worker process ended unexpectedly."));
    json_object_set_int_member(question->body, "slot", member - session->members);
    return gx_worker_process_ask(worker, question, session->request->cancellable, error);
}

/* As ask(), where the answer only says that it is done. */
static gboolean tell(GxLiveSession *session, const Member *member, GxMessage *question,
                     GError **error)
{
    g_autoptr(GxMessage) answer = ask(session, member, question, error);
    return answer != NULL;
}

static gboolean choose_members(GxLiveSession *session, JsonObject *request, const GxPlan *plan,
                               GError **error)
{
    guint listed = gx_json_length(request, "only");
    session->count = listed > 0 ? listed : plan->points->len;
    if (session->count > GX_MAX_LIVE_POINTS)
        return gx_refuse(error, _("At most %d points can be live at once, not %u."),
                         GX_MAX_LIVE_POINTS, session->count);
    for (guint i = 0; i < session->count; i++) {
        guint64 index = listed > 0 ? gx_json_int_at(request, "only", i, -1) : i;
        if (index >= plan->points->len)
            return gx_refuse(error, _("“only” must list points from 0 to %u."),
                             plan->points->len - 1);
        const GxPoint *point = gx_plan_point(plan, index);
        session->members[i] = (Member){.index = index, .point = *point};
        if (!gx_operation_shows_output(point->operation))
            return gx_refuse(error, _("%s has no output to show."), point->operation->name);
        if (point->operation != session->members[0].point.operation)
            return gx_refuse(error, _("Only points of one operation can be live at once."));
        if (gx_output_traits(point->operation)->evolves)
            session->members[i].step = (guint64)gx_point_role(point, GX_ROLE_STEPS, 0);
    }
    return TRUE;
}

GxLiveSession *gx_live_session_new(GxRequest *request, GError **error)
{
    g_autofree GxLiveSession *session = g_new0(GxLiveSession, 1);
    session->request = request;
    if (!gx_request_read_job(request, error) ||
        !choose_members(session, request->message->body, request->plan, error))
        return NULL;

    /* Getting a worker may replace a dead one, so all the workers are got before any point is
     * loaded. */
    FOR_EACH_MEMBER (member, session) {
        if (g_cancellable_set_error_if_cancelled(request->cancellable, error) ||
            !gx_request_get_worker(request, member->point.device, error))
            return NULL;
    }
    FOR_EACH_MEMBER (member, session) {
        g_autoptr(GxMessage) question =
            gx_point_message_new(request, "live", &member->point, NULL, error);
        GxWorkerProcess *worker = gx_worker_pool_peek(request->pool, member->point.device);
        if (question && worker) {
            gx_json_set_string(question->body, "action", "open");
            gx_worker_process_prepare(worker, &member->point);
        }
        if (!question || !tell(session, member, question, error))
            return NULL;
    }
    return g_steal_pointer(&session);
}

gboolean gx_live_session_check_evolves(const GxLiveSession *session, GError **error)
{
    const GxOperation *operation = session->members[0].point.operation;
    return gx_output_traits(operation)->evolves ||
           gx_refuse(error, _("%s does not step through time."), operation->name);
}

gboolean gx_live_session_check_workers(GxLiveSession *session, GError **error)
{
    FOR_EACH_MEMBER (member, session) {
        GxWorkerProcess *worker = gx_worker_pool_peek(session->request->pool, member->point.device);
        if (gx_worker_process_is_usable(worker))
            continue;
        /* Receiving from a dead worker fails with the error that says how it ended. */
        g_autoptr(GxMessage) message =
            gx_worker_process_receive(worker, session->request->cancellable, error);
        if (!message)
            return FALSE;
    }
    return TRUE;
}

/* Advances one member by `steps` steps, or by as many as fit in `ms`. */
static gboolean take_turn(GxLiveSession *session, Member *member, guint64 steps, double ms,
                          gboolean is_race, GError **error)
{
    g_autoptr(GxMessage) question = new_question("advance");
    json_object_set_int_member(question->body, "steps", (gint64)steps);
    gx_json_set_number(question->body, "ms", ms);
    g_autoptr(GxMessage) answer = ask(session, member, question, error);
    if (!answer)
        return FALSE;
    gint64 taken = gx_json_int(answer->body, "steps", 1);
    member->step += taken;
    member->step_ms = gx_json_number(answer->body, "ms") / (double)taken;
    if (is_race) {
        member->raced.steps += (double)taken;
        member->raced.ms += gx_json_number(answer->body, "ms");
        member->timed.steps += (double)gx_json_int(answer->body, "timed_steps", 0);
        member->timed.ms += gx_json_number(answer->body, "timed_ms");
    }
    return TRUE;
}

gboolean gx_live_session_advance(GxLiveSession *session, guint64 steps, double ms, GError **error)
{
    FOR_EACH_MEMBER (member, session) {
        guint64 before = member->step;
        if (!take_turn(session, member, steps, member == session->members ? ms : INFINITY, FALSE,
                       error))
            return FALSE;
        steps = member->step - before;
    }
    return TRUE;
}

/* Returns how long the member has raced, without delays. Every step is the same work, so delayed
 * steps count at the pace of the undelayed ones. If all were delayed, the time includes the delays,
 * and is good only for sharing out the turns. */
static double raced_ms(const Member *member)
{
    return member->timed.steps > 0 ? member->timed.ms / member->timed.steps * member->raced.steps
                                   : member->raced.ms;
}

static double longest_raced_ms(GxLiveSession *session)
{
    double longest = 0;
    FOR_EACH_MEMBER (member, session)
        longest = MAX(longest, raced_ms(member));
    return longest;
}

/* Returns a member that has had less time than the others, or NULL. */
static Member *find_behind(GxLiveSession *session)
{
    double least_ms = (1 - EQUAL_SHARE) * longest_raced_ms(session);
    FOR_EACH_MEMBER (member, session) {
        if (raced_ms(member) < least_ms)
            return member;
    }
    return NULL;
}

/* Returns whether each member's time is known without delays, and all have had equal time. */
static gboolean is_race_fair(GxLiveSession *session)
{
    FOR_EACH_MEMBER (member, session) {
        if (member->raced.steps > 0 && member->timed.steps == 0)
            return FALSE;
    }
    return find_behind(session) == NULL;
}

/* A step cannot be cut short. When a point overruns its turn, the others are given that time
 * too. */
gboolean gx_live_session_race(GxLiveSession *session, guint64 steps, double ms, GError **error)
{
    double turn = ms;
    FOR_EACH_MEMBER (member, session)
        turn = MIN(turn, MAX((double)steps * member->step_ms, MIN_TURN_MS));
    double mode = longest_raced_ms(session) + turn;
    FOR_EACH_MEMBER (member, session) {
        if (!take_turn(session, member, G_MAXINT64, MIN(mode - raced_ms(member), MAX_TURN_MS), TRUE,
                       error))
            return FALSE;
    }
    for (int i = 0; i < MAX_CATCH_UP_TURNS && find_behind(session); i++) {
        Member *member = find_behind(session);
        double owed = longest_raced_ms(session) - raced_ms(member);
        if (!take_turn(session, member, G_MAXINT64, MIN(owed, MAX_TURN_MS), TRUE, error))
            return FALSE;
    }
    return TRUE;
}

gboolean gx_live_session_reset(GxLiveSession *session, GError **error)
{
    g_autoptr(GxMessage) question = new_question("reset");
    if (!gx_live_session_check_evolves(session, error))
        return FALSE;
    FOR_EACH_MEMBER (member, session) {
        member->step = 0;
        member->raced = member->timed = (Progress){0};
        if (!tell(session, member, question, error))
            return FALSE;
    }
    return TRUE;
}

gboolean gx_live_session_paint(GxLiveSession *session, JsonObject *control, GError **error)
{
    g_autoptr(GxMessage) question = new_question("paint");
    GxBrush brush;
    if (!gx_live_session_check_evolves(session, error) || !gx_brush_read(&brush, control, error))
        return FALSE;
    gx_brush_write(&brush, question->body);
    FOR_EACH_MEMBER (member, session) {
        if (!tell(session, member, question, error))
            return FALSE;
    }
    return TRUE;
}

gboolean gx_live_session_set(GxLiveSession *session, JsonObject *control, GError **error)
{
    GxLiveSession changed = *session;
    FOR_EACH_MEMBER (member, &changed) {
        if (!gx_live_set_parameters(&member->point, gx_json_object(control, "values"), error))
            return FALSE;
    }
    *session = changed;
    FOR_EACH_MEMBER (member, session) {
        g_autoptr(GxMessage) question = new_question("change");
        gx_point_write(&member->point, gx_json_add_object(question->body, "point"));
        if (!tell(session, member, question, error))
            return FALSE;
    }
    return TRUE;
}

GxMessage *gx_live_session_fetch(GxLiveSession *session, JsonObject *control, GError **error)
{
    gint64 index = gx_json_int(control, "index", session->members[0].index);
    FOR_EACH_MEMBER (member, session) {
        GxArraySlice excerpt;
        if (member->index != index)
            continue;
        if (!gx_array_slice_read(&excerpt, &member->point, control, error))
            return NULL;
        g_autoptr(GxMessage) question = new_question("fetch");
        gx_array_slice_write(&excerpt, member->point.operation, question->body);
        GxMessage *values = ask(session, member, question, error);
        if (values) {
            gx_json_set_string(values->body, "type", "values");
            json_object_set_int_member(values->body, "index", index);
            json_object_set_int_member(values->body, "step", (gint64)member->step);
        }
        return values;
    }
    return gx_refuse_null(error, _("Point %d is not live."), (int)index);
}

GxMessage *gx_live_session_frame(GxLiveSession *session, JsonObject *view, GError **error)
{
    g_autoptr(GxMessage) question = new_question("frame"), frame = gx_message_new("frame");
    if (view)
        json_object_set_object_member(question->body, "view", json_object_ref(view));
    json_object_set_int_member(question->body, "bytes",
                               gx_json_int(view, "bytes", GX_LIVE_FRAME_BYTES) / session->count);
    JsonArray *points = gx_json_add_array(frame->body, "points");
    FOR_EACH_MEMBER (member, session) {
        g_autoptr(GxMessage) shown = ask(session, member, question, error);
        if (!shown)
            return NULL;
        json_object_remove_member(shown->body, "type");
        json_object_remove_member(shown->body, "blobs");
        json_object_set_int_member(shown->body, "index", member->index);
        json_object_set_int_member(shown->body, "step", (gint64)member->step);
        gx_json_set_number(shown->body, "raced_ms", is_race_fair(session) ? raced_ms(member) : NAN);
        gx_point_write(&member->point, gx_json_add_object(shown->body, "point"));
        json_array_add_object_element(points, json_object_ref(shown->body));
        for (guint i = 0; i < shown->blobs->len; i++)
            g_ptr_array_add(frame->blobs, g_bytes_ref(shown->blobs->pdata[i]));
    }
    return g_steal_pointer(&frame);
}
