#include "program/files/npy.h"

#include "common/util/error.h"
#include "common/util/format.h"

#include <glib/gi18n.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_LENGTH 6
#define NATIVE_ORDER (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>')

typedef struct {
    GxType type;
    char kind;  /* NumPy's letter for the kind of type */
    gsize size; /* the bytes of an element in the file */
    GxShape shape;
    gboolean swapped;
    gboolean fortran;
} Header;

/* The header is a Python dictionary. Returns the part of a key's value that `pattern` captures, or
 * NULL. */
static char *header_value(const char *text, const char *key, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static gboolean parse_shape(const char *text, GxShape *shape, GError **error)
{
    g_auto(GStrv) extents = g_strsplit_set(text, ", L", -1);
    for (char **extent = extents; *extent; extent++) {
        if (**extent == '\0')
            continue;
        if (shape->rank == GX_MAX_RANK)
            return gx_refuse(error, _("The array has more than three dimensions."));
        if (!g_ascii_string_to_unsigned(*extent, 10, 1, G_MAXINT64, &shape->n[shape->rank++], NULL))
            return gx_refuse(error, _("An array of shape (%s) holds nothing to compute with."),
                             text);
    }
    if (shape->rank == 0)
        *shape = (GxShape){1, {1}};
    return TRUE;
}

static gboolean parse_header(const char *text, Header *header, GError **error)
{
    g_autofree char *type = header_value(text, "descr", "['\"]([<>=|][!-&(-~]+)['\"]");
    g_autofree char *order = header_value(text, "fortran_order", "(True|False)");
    g_autofree char *shape = header_value(text, "shape", "\\(([0-9L, ]*)\\)");
    if (!type || !order || !shape)
        return gx_refuse(error, _("The .npy header does not describe a plain array of numbers."));
    if (!g_regex_match_simple("^(f[48]|c(8|16)|[iu][1248]|b1)$", type + 1, G_REGEX_RAW, 0))
        return gx_refuse(error,
                         _("The elements are of NumPy type “%s”, which no operation takes. Save "
                           "the array with .astype('float32')."),
                         type);

    header->kind = type[1];
    header->size = g_ascii_strtoull(type + 2, NULL, 10);
    header->type = GX_TYPE_U8; /* for booleans */
    gx_type_find(header->kind, header->size, &header->type);
    header->swapped = (type[0] == '<' || type[0] == '>') && type[0] != NATIVE_ORDER;
    header->fortran = *order == 'T';
    return parse_shape(shape, &header->shape, error);
}

/* Copies the elements into C order and native byte order. */
static GBytes *normalise(const Header *header, const guint8 *from, gsize length)
{
    if (!header->swapped && !header->fortran)
        return g_bytes_new(from, length);

    GxShape shape = gx_shape_pad(&header->shape);
    gsize size = header->size, part = header->kind == 'c' ? size / 2 : size;
    guint8 *to = g_malloc(length);
    for (gsize i = 0; i < length / size; i++) {
        gsize source = i;
        if (header->fortran) {
            gsize row = i / shape.n[2];
            source =
                row / shape.n[1] + shape.n[0] * (row % shape.n[1] + shape.n[1] * (i % shape.n[2]));
        }
        for (gsize byte = 0; byte < size; byte++)
            to[i * size + byte] =
                from[source * size + (header->swapped ? byte ^ (part - 1) : byte)];
    }
    return g_bytes_new_take(to, length);
}

GxArray *gx_npy_decode(GBytes *file, GError **error)
{
    gsize length = 0;
    const guint8 *bytes = g_bytes_get_data(file, &length);
    if (length < 12 || memcmp(bytes, MAGIC, MAGIC_LENGTH) != 0)
        return gx_refuse_null(error, _("This is not a .npy file, as numpy.save writes them."));
    if (bytes[6] < 1 || bytes[6] > 3)
        return gx_refuse_null(error, _("Version %d of the .npy format is not known."), bytes[6]);

    gsize start = bytes[6] == 1 ? 10 : 12, text_length = 0;
    for (gsize i = start; i-- > 8;)
        text_length = text_length << 8 | bytes[i];
    if (text_length > length - start)
        return gx_refuse_null(error, _("The file ends inside its header."));

    g_autofree char *text = g_strndup((const char *)bytes + start, text_length);
    Header header = {0};
    if (!parse_header(text, &header, error))
        return NULL;

    start += text_length;
    double wanted = gx_shape_volume(&header.shape) * (double)header.size;
    if (wanted != (double)(length - start))
        return gx_refuse_null(error, _("An array of %s needs %s bytes, but the file holds %s."),
                              gx_format_shape(&header.shape).text, gx_format_count(wanted).text,
                              gx_format_count((double)(length - start)).text);
    g_autoptr(GBytes) data = normalise(&header, bytes + start, length - start);
    return gx_array_new(header.type, &header.shape, data);
}

GBytes *gx_npy_encode(const GxArray *array)
{
    GString *file = g_string_new_len(MAGIC "\1\0\0\0", 10);
    g_string_append_printf(file, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                           NATIVE_ORDER, gx_types[array->type].kind, gx_types[array->type].size);
    for (guint i = 0; i < array->shape.rank; i++)
        g_string_append_printf(file, "%" G_GUINT64_FORMAT ",", array->shape.n[i]);
    g_string_append(file, "), }");
    while (file->len % 64 != 63)
        g_string_append_c(file, ' ');
    g_string_append_c(file, '\n');
    file->str[8] = (char)(file->len - 10);

    g_string_append_len(file, g_bytes_get_data(array->data, NULL),
                        (gssize)g_bytes_get_size(array->data));
    return g_string_free_to_bytes(file);
}
