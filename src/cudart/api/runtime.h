/* The start and the end of the runtime's work for a program. */
#pragma once

/* Call it before the program is loaded. */
void gx_runtime_start(void);

/* Call it when the program ends. It reports the mistakes that only then are certain. */
void gx_runtime_finish(void);
