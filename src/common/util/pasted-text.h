/* Cleans up code that was copied from a web page. */
#pragma once

/* Returns the text with plain spaces and newlines, and without zero-width characters, which a
 * compiler would refuse. The caller frees it. */
char *gx_pasted_text_clean(const char *text);
