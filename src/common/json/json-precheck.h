/* Refuses a text that json-glib would crash on or misread, before json-glib parses it. */
#pragma once

#include <glib.h>

/* Refuses deep nesting, on which json-glib overflows the stack, and what json-glib accepts although
 * it is not JSON: comments and single quotation marks, which could hide nesting; escapes that stand
 * for no character; and a second document, which it would silently drop. */
gboolean gx_json_precheck(const char *text, gsize length, GError **error);
