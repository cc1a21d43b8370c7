#include "common/util/encoding.h"

#include "common/util/error.h"

#include <glib/gi18n.h>

#define MARK "\ufeff"

/* Every line comes to end in a plain newline. A byte-order mark, and DOS's end mark, go. */
static void tidy(char *text)
{
    const char *from = text + (g_str_has_prefix(text, MARK) ? strlen(MARK) : 0);
    for (; *from && !(from[0] == '\x1a' && from[1] == '\0'); from++)
        if (from[0] != '\r' || from[1] != '\n')
            *text++ = (char)(*from == '\r' ? '\n' : *from);
    *text = '\0';
}

static char *convert(const char *bytes, gsize length, const char **charset, GError **error)
{
    gsize written = 0;
    if (length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) {
        *charset = *bytes == '\xff' ? "UTF-16LE" : "UTF-16BE";
        g_autofree char *text =
            g_convert(bytes, (gssize)length, "UTF-8", *charset, NULL, &written, NULL);
        return text && strlen(text) == written
                   ? g_steal_pointer(&text)
                   : gx_refuse_null(error,
                                    _("The file is marked as UTF-16, but is not whole text."));
    }
    if (memchr(bytes, '\0', length))
        return gx_refuse_null(error, _("This is not a text file: it holds zero bytes."));
    if (g_utf8_validate_len(bytes, length, NULL))
        return g_strndup(bytes, length);

    /* What is neither comes from an older Windows. Latin-1 has a letter for every byte. */
    *charset = "WINDOWS-1252";
    char *text = g_convert(bytes, (gssize)length, "UTF-8", *charset, NULL, NULL, NULL);
    if (!text)
        *charset = "ISO-8859-1";
    return text ? text : g_convert(bytes, (gssize)length, "UTF-8", *charset, NULL, NULL, error);
}

char *gx_encoding_decode(GBytes *file, GxEncoding *encoding, GError **error)
{
    gsize length = 0;
    const char *bytes = g_bytes_get_data(file, &length), *charset = NULL;
    char *text = convert(length > 0 ? bytes : "", length, &charset, error);
    if (!text)
        return NULL;
    if (encoding)
        *encoding =
            (GxEncoding){charset, g_str_has_prefix(text, MARK), strstr(text, "\r\n") != NULL};
    tidy(text);
    return text;
}

/* In one pass. g_string_replace() moves the rest of the text for each match, which takes seconds in
 * a large file. */
static void replace_all(GString *text, const char *wanted, const char *replacement)
{
    g_auto(GStrv) between = g_strsplit(text->str, wanted, -1);
    g_autofree char *joined = g_strjoinv(replacement, between);
    g_string_assign(text, joined);
}

GBytes *gx_encoding_encode(const char *text, const GxEncoding *encoding)
{
    g_autoptr(GString) whole = g_string_new(encoding->has_bom ? MARK : "");
    g_string_append(whole, text);
    if (encoding->has_crlf)
        replace_all(whole, "\n", "\r\n");
    gsize length = 0;
    char *converted = encoding->charset ? g_convert(whole->str, (gssize)whole->len,
                                                    encoding->charset, "UTF-8", NULL, &length, NULL)
                                        : NULL;
    return converted ? g_bytes_new_take(converted, length) : g_bytes_new(whole->str, whole->len);
}

char *gx_encoding_clean_pasted(const char *text)
{
    GString *plain = g_string_new(text);
    replace_all(plain, "\u00a0", " ");
    replace_all(plain, "\u200b", "");
    replace_all(plain, "\ufeff", "");
    replace_all(plain, "\r\n", "\n");
    return g_string_free(plain, FALSE);
}
