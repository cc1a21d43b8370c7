/* Finds the lines of the user's sources that the program's instructions come from. Code from our
 * headers and the system's is passed over for the user's line that calls it. */
#pragma once

#include <glib.h>

/* `file` is an interned string, or NULL if the place is not known. */
typedef struct {
    const char *file;
    int line;
} GxCallSite;

/* Returns the line of the call that returns to this address. If that is in a function of a header
 * that was not inlined, the running thread's stack is searched. Only the first question about an
 * address is slow. */
GxCallSite gx_call_site_of(const void *return_address);

/* The same for an instruction that has faulted, from the signal's handler. */
GxCallSite gx_call_site_of_fault(const void *instruction);

/* Returns the innermost of the running thread's calls that is at `start` or within so many lines
 * after it, if there is one. This is slow. */
GxCallSite gx_call_site_after(GxCallSite start, int lines);

/* Returns the text of that line, or NULL. The caller frees it. */
char *gx_call_site_text(GxCallSite site);
