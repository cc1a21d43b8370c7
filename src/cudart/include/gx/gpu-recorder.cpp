// Records a program's calls, copies and kernels with CUPTI, and sends them to the runner. nvcc
// links this file into the program, so it always matches the CUPTI that is installed.

#include "gpu-records.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <vector>

namespace
{

const int runner = 3;

void write_all(const void *data, size_t bytes)
{
    for (ssize_t written; bytes > 0 && (written = write(runner, data, bytes)) > 0; bytes -= written)
        data = (const char *)data + written;
}

void send(const std::vector<GxGpuRecord> &records)
{
    char line[80];
    size_t bytes = records.size() * sizeof(GxGpuRecord);
    write_all(line, snprintf(line, sizeof line, "{\"type\":\"records\",\"blobs\":[%zu]}\n", bytes));
    write_all(records.data(), bytes);
}

GxGpuRecord new_record(GxGpuRecordKind kind)
{
    GxGpuRecord record = {};
    record.kind = kind;
    return record;
}

} // namespace

#ifndef GX_HAS_CUPTI
__attribute__((constructor(101))) static void gx_start_recording()
{
    send({new_record(GX_RECORD_FAILURE)});
}
#else

#include <cupti.h>
#include <cxxabi.h>
#include <execinfo.h>
#include <map>
#include <mutex>
#include <stdlib.h>
#include <string>
#include <thread>

extern "C" char __executable_start[], etext[];

namespace
{

const size_t buffer_bytes = 1 << 20, batch = 8192;
const int flush_microseconds = 250000;

struct Recorder {
    std::mutex mutex, flushing;
    std::vector<GxGpuRecord> records;
    std::map<std::string, unsigned> names;
    std::map<unsigned, unsigned> streams; // from CUPTI's ids to ours
    unsigned n_streams = 0;
    uint64_t start_ns = 0;
    pid_t process = getpid();
    bool has_ended = false;
};

// It is never freed, since CUDA is called while the program's variables are being destroyed.
Recorder *recorder;

// The callers of the next three functions hold the mutex.
unsigned number_name(const char *text)
{
    unsigned &number = recorder->names[text];
    if (number)
        return number;
    GxGpuRecord record = new_record(GX_RECORD_NAME);
    number = record.name = recorder->names.size();
    char *readable = strncmp(text, "_Z", 2) == 0 ? abi::__cxa_demangle(text, 0, 0, 0) : nullptr;
    record.bytes = strlen(readable ? readable : text);
    size_t at = recorder->records.size();
    recorder->records.resize(at + 2 + record.bytes / sizeof record);
    recorder->records[at] = record;
    memcpy(&recorder->records[at + 1], readable ? readable : text, record.bytes);
    free(readable);
    return number;
}

void send_records()
{
    if (!recorder->records.empty())
        send(recorder->records);
    recorder->records.clear();
}

void add(const GxGpuRecord &record)
{
    recorder->records.push_back(record);
    if (recorder->records.size() >= batch)
        send_records();
}

template <class Activity> GxGpuRecord describe_work(GxGpuRecordKind kind, const Activity *activity)
{
    GxGpuRecord record = new_record(kind);
    record.start_ns = activity->start - recorder->start_ns;
    record.end_ns = activity->end - recorder->start_ns;
    record.correlation = activity->correlationId;
    record.device = activity->deviceId;
    if (!recorder->streams.count(activity->streamId))
        recorder->streams[activity->streamId] = ++recorder->n_streams;
    record.stream = recorder->streams[activity->streamId];
    return record;
}

template <class Activity> void add_copy(GxGpuRecordKind kind, const Activity *copy, int direction)
{
    GxGpuRecord record = describe_work(kind, copy);
    record.bytes = copy->bytes;
    record.direction = direction;
    if (copy->start > 0 && copy->end >= copy->start)
        add(record);
}

// Later releases of CUPTI only add members to the ends of these structs.
void add_activity(const CUpti_Activity *activity)
{
    auto *copy = (const CUpti_ActivityMemcpy *)activity;
    auto *kernel = (const CUpti_ActivityKernel4 *)activity;
    if (activity->kind == CUPTI_ACTIVITY_KIND_MEMCPY)
        add_copy(GX_RECORD_COPY, copy, copy->copyKind);
    if (activity->kind == CUPTI_ACTIVITY_KIND_MEMCPY2)
        add_copy(GX_RECORD_COPY, (const CUpti_ActivityMemcpy2 *)activity, copy->copyKind);
    if (activity->kind == CUPTI_ACTIVITY_KIND_MEMSET)
        add_copy(GX_RECORD_SET, (const CUpti_ActivityMemset *)activity, 0);
    // A kernel that had not ended when the program did has no times.
    if (activity->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL || kernel->start == 0 ||
        kernel->end < kernel->start)
        return;
    GxGpuRecord record = describe_work(GX_RECORD_KERNEL, kernel);
    const int shape[] = {kernel->gridX,  kernel->gridY,  kernel->gridZ,
                         kernel->blockX, kernel->blockY, kernel->blockZ};
    memcpy(record.grid, shape, sizeof record.grid);
    memcpy(record.block, shape + 3, sizeof record.block);
    record.name = number_name(kernel->name);
    add(record);
}

void CUPTIAPI give_buffer(uint8_t **buffer, size_t *bytes, size_t *max_records)
{
    *buffer = (uint8_t *)malloc(buffer_bytes);
    *bytes = buffer_bytes;
    *max_records = 0;
}

void CUPTIAPI take_buffer(CUcontext, uint32_t, uint8_t *buffer, size_t, size_t bytes)
{
    std::lock_guard<std::mutex> lock(recorder->mutex);
    CUpti_Activity *activity = nullptr;
    while (cuptiActivityGetNextRecord(buffer, bytes, &activity) == CUPTI_SUCCESS)
        add_activity(activity);
    free(buffer);
}

uint64_t now_ns()
{
    uint64_t now = 0;
    cuptiGetTimestamp(&now);
    return now - recorder->start_ns;
}

void flush(bool is_last)
{
    if (getpid() != recorder->process)
        return;
    std::lock_guard<std::mutex> only_one(recorder->flushing);
    if (recorder->has_ended)
        return;
    GxGpuRecord exit = new_record(GX_RECORD_EXIT);
    exit.end_ns = now_ns();
    cuptiActivityFlushAll(is_last ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
    std::lock_guard<std::mutex> lock(recorder->mutex);
    if (is_last)
        add(exit);
    send_records();
    recorder->has_ended = is_last;
}

// The runtime's own exit handler must be registered first, so that it runs after ours. Regular
// flushes keep most of the timeline of a program that crashes or is stopped.
void start_flushing()
{
    atexit([] { flush(true); });
    std::thread([] {
        for (;;) {
            usleep(flush_microseconds);
            flush(false);
        }
    }).detach();
}

void find_callers(GxGpuRecord *record)
{
    void *frames[40];
    unsigned kept = 0;
    bool has_left_recorder = false;
    for (int i = 0, n = backtrace(frames, 40); i < n && kept < GX_RECORD_FRAMES; i++) {
        char *address = (char *)frames[i];
        bool is_in_program = address > __executable_start && address < etext;
        has_left_recorder |= !is_in_program;
        if (is_in_program && has_left_recorder)
            record->frames[kept++] = address - __executable_start;
    }
}

void note_default_stream(CUcontext context)
{
    static thread_local CUcontext known;
    uint32_t id = 0;
    if (context == known || cuptiGetStreamIdEx(context, nullptr, 0, &id) != CUPTI_SUCCESS)
        return;
    known = context;
    std::lock_guard<std::mutex> lock(recorder->mutex);
    recorder->streams[id] = 0;
}

// Of the driver's calls, which libraries make by the hundred, only those that issue work count.
bool is_recorded(CUpti_CallbackDomain domain, const char *name)
{
    return domain == CUPTI_CB_DOMAIN_RUNTIME_API || strncmp(name, "cuLaunch", 8) == 0 ||
           strncmp(name, "cuMemcpy", 8) == 0 || strncmp(name, "cuMemset", 8) == 0;
}

void CUPTIAPI on_call(void *, CUpti_CallbackDomain domain, CUpti_CallbackId, const void *data)
{
    static std::once_flag first;
    static thread_local int depth;
    static thread_local GxGpuRecord record;
    auto *call = (const CUpti_CallbackData *)data;
    if (!is_recorded(domain, call->functionName))
        return;
    if (call->callbackSite == CUPTI_API_ENTER) {
        if (depth++ > 0)
            return;
        record = new_record(GX_RECORD_CALL);
        find_callers(&record);
        record.start_ns = now_ns();
        return;
    }
    if (depth == 1) {
        record.end_ns = now_ns();
        record.correlation = call->correlationId;
        // These two return a text, and not an error.
        bool returns_error = domain == CUPTI_CB_DOMAIN_RUNTIME_API &&
                             strncmp(call->functionName, "cudaGetError", 12) != 0 &&
                             strncmp(call->functionName, "cudaCreateChannelDesc", 21) != 0;
        cudaError_t error = returns_error ? *(cudaError_t *)call->functionReturnValue : cudaSuccess;
        const char *error_name = error != cudaSuccess ? cudaGetErrorName(error) : nullptr;
        std::call_once(first, start_flushing);
        if (call->context)
            note_default_stream(call->context);
        std::lock_guard<std::mutex> lock(recorder->mutex);
        record.name = number_name(call->functionName);
        record.error = error_name ? number_name(error_name) : 0;
        add(record);
    }
    depth--;
}

CUptiResult enable()
{
    CUpti_SubscriberHandle subscriber;
    CUptiResult result = cuptiSubscribe(&subscriber, on_call, nullptr);
    for (auto domain : {CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_DRIVER_API})
        result = result ? result : cuptiEnableDomain(1, subscriber, domain);
    result = result ? result : cuptiActivityRegisterCallbacks(give_buffer, take_buffer);
    for (auto kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                      CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET})
        result = result ? result : cuptiActivityEnable(kind);
    return result;
}

} // namespace

__attribute__((constructor(101))) static void gx_start_recording()
{
    recorder = new Recorder;
    CUptiResult result = enable();
    recorder->start_ns = now_ns();
    if (result == CUPTI_SUCCESS)
        return;
    const char *reason = "";
    cuptiGetResultString(result, &reason);
    GxGpuRecord failure = new_record(GX_RECORD_FAILURE);
    failure.name = number_name(reason);
    add(failure);
    send_records();
}
#endif
