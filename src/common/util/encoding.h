/* Text files as editors and spreadsheets save them. */
#pragma once

#include <glib.h>

typedef struct {
    const char *charset; /* NULL for UTF-8 */
    gboolean has_bom;    /* of byte order */
    gboolean has_crlf;
} GxEncoding;

/* Gives UTF-8 with plain newlines and no mark. `encoding` may be NULL. */
char *gx_encoding_decode(GBytes *file, GxEncoding *encoding, GError **error);

/* The reverse, so that a comment in a script that was not recognised is saved as it was read. A
 * text that has outgrown its character set becomes UTF-8. */
GBytes *gx_encoding_encode(const char *text, const GxEncoding *encoding);

/* Without the unseen characters that web pages put into the text that is copied from them. */
char *gx_encoding_clean_pasted(const char *text);
