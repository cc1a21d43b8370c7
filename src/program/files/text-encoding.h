/* Converts between UTF-8 and text files as editors and spreadsheets save them. */
#pragma once

#include <glib.h>

/* How a file was stored. {0} is UTF-8 with plain newlines. */
typedef struct {
    const char *charset; /* ICU's name for it, or NULL for UTF-8 */
    gboolean has_bom;    /* a byte-order mark */
    gboolean has_crlf;
} GxEncoding;

/* Returns the file's text in UTF-8, with plain newlines and no byte-order mark; the caller frees
 * it. Refuses a file that is not text. `encoding` is set unless it is NULL. ICU counts in 32 bits,
 * so the file must be smaller than 512 MiB. */
char *gx_encoding_decode(GBytes *file, GxEncoding *encoding, GError **error);

/* Returns the text as the bytes of a file, which the caller unrefs. What was decoded is encoded to
 * the same bytes, so comments in a character set that was not recognised survive an edit. A text
 * with a character that the character set lacks becomes UTF-8. */
GBytes *gx_encoding_encode(const char *text, const GxEncoding *encoding);
