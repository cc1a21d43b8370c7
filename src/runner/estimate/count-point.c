#include "runner/estimate/count-point.h"

GxWorkload *gx_count_point(const GxRequest *request, const GxPoint *point,
                           const GxCompiledCode *code, GError **error)
{
    GxWorkerProcess *worker = gx_worker_pool_get_beside(
        request->pool, GX_CPU_ID, request->job_message, request->cancellable, error);
    g_autoptr(GxMessage) question =
        worker ? gx_point_message_new(request, "count", point, code, error) : NULL;
    if (!question)
        return NULL;
    gx_worker_process_prepare(worker, point);
    g_autoptr(GxMessage) answer =
        gx_worker_process_ask(worker, question, request->cancellable, error);
    return answer ? gx_workload_read(answer->body, error) : NULL;
}
