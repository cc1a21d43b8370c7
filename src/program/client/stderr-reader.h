/* Reads, in a separate thread, what ssh, srun and a remote runner print on standard error. It keeps
 * the last few lines, to explain a failure. */
#pragma once

#include <gio/gio.h>

typedef struct GxStderrReader GxStderrReader;

/* Starts reading. `on_line` is called in the reader's thread with each line that is not blank.
 * `stream` must outlive the reader. */
GxStderrReader *gx_stderr_reader_new(GInputStream *stream,
                                     void (*on_line)(const char *line, gpointer data),
                                     gpointer data);

/* Leaves the lines so far out of what gx_stderr_reader_finish() returns. Any thread may call it. */
void gx_stderr_reader_clear(GxStderrReader *self);

/* Waits briefly for the stream to end, and frees the reader. Returns the last few lines, joined by
 * spaces. The caller frees them. */
char *gx_stderr_reader_finish(GxStderrReader *self);

/* Returns text from another machine as one short line of valid UTF-8, without control characters or
 * escape sequences. The caller frees it. */
char *gx_sanitize_line(const char *bytes, gsize length);
