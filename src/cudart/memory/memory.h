/* The start and the end of the runtime's memory, for the loader. */
#pragma once

/* Call it on the main thread, before the program is loaded. */
void gx_memory_start(void);

/* Call it after the program's destructors. It remarks on the memory that is still allocated. */
void gx_memory_finish(void);
