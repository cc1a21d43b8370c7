/* An emulated GPU may have more memory than this computer. Pages take no room until they are used,
 * so a program may allocate it all. If it uses too much, it is ended with an explanation, before
 * the system ends it, or another program, with none. */
#pragma once

#include <glib.h>

/* Call this for each allocation. Once they are large, a thread watches the memory in use. */
void gx_memory_limit_note_allocation(gsize bytes);

/* Ends the program, because the system gives it no more separate mappings. */
G_NORETURN void gx_memory_limit_end_for_mappings(void);
