#include "cudart/base/call-site.h"

#include "cudart/base/session.h"
#include "engine/host/dwarf-debug-info.h"

#include <unwind.h>

#define MAX_FRAMES 64

static GxDebugInfo *info; /* of the program, once it has been needed */
static GRecMutex mutex;

/* Returns the user's line at the instruction itself, which may be none. */
static GxCallSite look_up(const char *instruction)
{
    static GHashTable *known; /* an instruction → GxCallSite */
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&mutex);
    if (!known)
        known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GxCallSite *site = g_hash_table_lookup(known, instruction);
    if (site)
        return *site;

    if (!info)
        info = gx_debug_info_of(instruction);
    GxSourceLine place = {0};
    if (info)
        gx_debug_info_find(info, instruction, &place);
    site = g_new(GxCallSite, 1);
    *site = (GxCallSite){.file = g_intern_string(place.file), .line = place.line};
    g_free(place.file);
    g_hash_table_insert(known, (gpointer)instruction, site);
    return *site;
}

typedef struct {
    GxCallSite site;
    int frames;
} Search;

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data)
{
    Search *search = data;
    int is_before_instruction = 0;
    const char *address = GSIZE_TO_POINTER(_Unwind_GetIPInfo(frame, &is_before_instruction));
    search->site = address ? look_up(address - !is_before_instruction) : search->site;
    return search->site.file || ++search->frames > MAX_FRAMES ? _URC_END_OF_STACK : _URC_NO_REASON;
}

GxCallSite gx_call_site_of_fault(const void *instruction)
{
    Search search = {.site = look_up(instruction)};
    if (!search.site.file)
        _Unwind_Backtrace(visit_frame, &search);
    return search.site;
}

GxCallSite gx_call_site_of(const void *return_address)
{
    return gx_call_site_of_fault((const char *)return_address - 1);
}

typedef struct {
    GxLineRange range;
    GxSourceLine place;
    int frames;
} RangeSearch;

static _Unwind_Reason_Code visit_frame_in_range(struct _Unwind_Context *frame, void *data)
{
    RangeSearch *search = data;
    const char *address = (const char *)GSIZE_TO_POINTER(_Unwind_GetIP(frame)) - 1;
    return (look_up(address).file &&
            gx_debug_info_find_within(info, address, &search->range, &search->place)) ||
                   ++search->frames > MAX_FRAMES
               ? _URC_END_OF_STACK
               : _URC_NO_REASON;
}

GxCallSite gx_call_site_after(GxCallSite start, int lines)
{
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&mutex);
    RangeSearch search = {
        .range = {.file = start.file, .first = start.line, .last = start.line + lines}};
    if (start.file)
        _Unwind_Backtrace(visit_frame_in_range, &search);
    g_autofree char *file = search.place.file;
    return (GxCallSite){.file = g_intern_string(file), .line = search.place.line};
}

char *gx_call_site_text(GxCallSite site)
{
    JsonObject *code = gx_json_object(gx_session.start->body, "code");
    const char *text = site.file && code ? gx_json_string(code, site.file, NULL) : NULL;
    for (int line = 1; text && line < site.line; line++)
        text = strchr(text, '\n') ? strchr(text, '\n') + 1 : NULL;
    return text ? g_strndup(text, strcspn(text, "\r\n")) : NULL;
}
