/* NVTX. Each call is logged under a name that includes its text, as in "nvtxRangePush: solve". */
#include "cudart/base/call.h"
#include "cudart/include/nvtx3/nvToolsExt.h"

/* A program may put a counter in its texts. Beyond this many, the names have no text. */
#define MAX_NAMES 4096
#define MAX_TEXT_CHARACTERS 60

static GMutex mutex;
static GHashTable *names;
static __thread GSList *pushed; /* the texts of the open ranges, innermost first */

/* Logs a call. Returns its text, which lasts as long as the program; or NULL. */
static const char *log_call(const char *function, const char *text, const void *caller)
{
    const char *name = NULL;
    if (text && *text) {
        g_autofree char *valid = g_utf8_make_valid(text, -1),
                        *start = g_utf8_substring(
                            valid, 0, MIN(g_utf8_strlen(valid, -1), MAX_TEXT_CHARACTERS)),
                        *wanted = g_strconcat(function, ": ", start, NULL);
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
        if (!names)
            names = g_hash_table_new(g_str_hash, g_str_equal);
        name = g_hash_table_lookup(names, wanted);
        if (!name && g_hash_table_size(names) < MAX_NAMES) {
            name = wanted;
            g_hash_table_add(names, g_steal_pointer(&wanted));
        }
    }
    GX_CALL_FROM(call, name ? name : function, caller);
    return name ? name + strlen(function) + strlen(": ") : NULL;
}

static void mark(char *text, const void *caller)
{
    log_call("nvtxMark", text, caller);
    g_free(text);
}

/* With no profiler, NVTX does not tell how deep a range is. */
static int push(char *text, const void *caller)
{
    pushed = g_slist_prepend(pushed, (char *)log_call("nvtxRangePush", text, caller));
    g_free(text);
    return NVTX_NO_PUSH_POP_TRACKING;
}

static int pop(const void *caller)
{
    log_call("nvtxRangePop", pushed ? pushed->data : NULL, caller);
    pushed = g_slist_delete_link(pushed, pushed);
    return NVTX_NO_PUSH_POP_TRACKING;
}

/* A range's id is its text's quark. */
static nvtxRangeId_t start(char *text, const void *caller)
{
    GQuark id = g_quark_from_static_string(log_call("nvtxRangeStart", text, caller));
    g_free(text);
    return id;
}

static void end(nvtxRangeId_t id, const void *caller)
{
    log_call("nvtxRangeEnd", g_quark_to_string((GQuark)id), caller);
}

/* These return a new string, or NULL. */
static char *from_wide(const wchar_t *text)
{
    return text ? g_ucs4_to_utf8((const gunichar *)text, -1, NULL, NULL, NULL) : NULL;
}

static char *from_attributes(const nvtxEventAttributes_t *attributes)
{
    switch (attributes ? attributes->messageType : NVTX_MESSAGE_UNKNOWN) {
    case NVTX_MESSAGE_TYPE_ASCII:
    case NVTX_MESSAGE_TYPE_REGISTERED:
        return g_strdup(attributes->message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE:
        return from_wide(attributes->message.unicode);
    default:
        return NULL;
    }
}

nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain, const char *string)
{
    return (nvtxStringHandle_t)g_intern_string(string);
}

#define CALLER __builtin_return_address(0)
#define DEFINE(Result, name, function)                                                             \
    Result nvtx##name##A(const char *message)                                                      \
    {                                                                                              \
        return function(g_strdup(message), CALLER);                                                \
    }                                                                                              \
    Result nvtx##name##W(const wchar_t *message)                                                   \
    {                                                                                              \
        return function(from_wide(message), CALLER);                                               \
    }                                                                                              \
    Result nvtx##name##Ex(const nvtxEventAttributes_t *attributes)                                 \
    {                                                                                              \
        return function(from_attributes(attributes), CALLER);                                      \
    }                                                                                              \
    Result nvtxDomain##name##Ex(nvtxDomainHandle_t domain,                                         \
                                const nvtxEventAttributes_t *attributes)                           \
    {                                                                                              \
        return function(from_attributes(attributes), CALLER);                                      \
    }

DEFINE(void, Mark, mark)
DEFINE(int, RangePush, push)
DEFINE(nvtxRangeId_t, RangeStart, start)

int nvtxRangePop(void)
{
    return pop(CALLER);
}

int nvtxDomainRangePop(nvtxDomainHandle_t domain)
{
    return pop(CALLER);
}

void nvtxRangeEnd(nvtxRangeId_t id)
{
    end(id, CALLER);
}

void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t id)
{
    end(id, CALLER);
}
