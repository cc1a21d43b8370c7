#include "program/files/csv-table.h"

#include "common/util/error.h"
#include "program/files/text-encoding.h"

#include <glib/gi18n.h>

/* The delimiter is guessed from this many lines at the end of the file, which are below any
 * title. */
#define SAMPLED_LINES 200

static char *decode(GBytes *file, GError **error)
{
    gsize length = 0;
    const char *bytes = g_bytes_get_data(file, &length);
    if (length == 0)
        return gx_refuse_null(error, _("The file is empty."));
    if (length >= 4 &&
        (memcmp(bytes, "PK\3\4", 4) == 0 || memcmp(bytes, "\xd0\xcf\x11\xe0", 4) == 0))
        return gx_refuse_null(error, _("This is a workbook, not text. Save the sheet as CSV."));
    return gx_encoding_decode(file, NULL, error);
}

static gboolean is_comment(const char *line)
{
    return line[0] == '#' && (line[1] == ' ' || line[1] == '\n' || g_ascii_islower(line[1]));
}

/* Returns whether the line has the character outside quotes. Leading and trailing spaces do not
 * count. */
static gboolean line_has(const char *line, const char *end, char wanted)
{
    gboolean is_quoted = FALSE;
    line += wanted == ' ' ? strspn(line, " ") : 0;
    for (; line < end; line++) {
        is_quoted ^= *line == '"';
        if (*line == wanted && !is_quoted && (wanted != ' ' || line + strspn(line, " \t") < end))
            return TRUE;
    }
    return FALSE;
}

/* Returns the first candidate that at least half of the lines with digits contain, or 0. The
 * candidates that are least likely to mean anything else come first. A file without digits may
 * still be a table of nan and inf. */
static char guess_delimiter(const char *text)
{
    static const char candidates[] = "\t;|, ";
    guint counts[sizeof candidates] = {0}, lines = 0;
    const char *signs = strpbrk(text, "0123456789") ? "0123456789\n" : "nN\n";
    for (const char *end = text + strlen(text); end > text && lines < SAMPLED_LINES;) {
        const char *line = end;
        while (line > text && line[-1] != '\n')
            line--;
        if (!is_comment(line) && line + strcspn(line, signs) < end) {
            lines++;
            for (gsize i = 0; candidates[i]; i++)
                counts[i] += line_has(line, end, candidates[i]);
        }
        end = line - (line > text);
    }
    for (gsize i = 0; candidates[i]; i++)
        if (counts[i] > 0 && 2 * counts[i] + (candidates[i] != ' ') > lines)
            return candidates[i];
    return 0;
}

typedef struct {
    GxCsvTable *table;
    char *at;
    guint line;
} Reader;

/* Unquotes the cell in place. Returns the end of its text, or NULL if the quote is never closed. */
static char *read_quoted(Reader *reader)
{
    char *to = reader->at++;
    reader->table->has_quotes = TRUE;
    for (; reader->at[0] != '"' || reader->at[1] == '"'; reader->at++) {
        if (*reader->at == '\0')
            return NULL;
        reader->line += *reader->at == '\n';
        reader->at += *reader->at == '"';
        *to++ = *reader->at;
    }
    reader->at++;
    return to;
}

static char *trim(char *cell)
{
    while (g_ascii_isspace(*cell) || g_str_has_prefix(cell, "\u00a0"))
        cell = g_utf8_next_char(cell);
    while (g_str_has_suffix(g_strchomp(cell), "\u00a0"))
        cell[strlen(cell) - 2] = '\0';
    return cell;
}

/* Returns the character that ended the cell (the delimiter, a newline or 0), or -1 if a quote is
 * never closed. */
static int read_cell(Reader *reader)
{
    char delimiter = reader->table->delimiter;
    reader->at += strspn(reader->at, " ");
    char *cell = reader->at, *to = *cell == '"' ? read_quoted(reader) : cell;
    if (!to)
        return -1;
    while (*reader->at && *reader->at != delimiter && *reader->at != '\n')
        *to++ = *reader->at++;
    unsigned char end = *reader->at;
    reader->at += end != '\0';
    *to = '\0';
    g_ptr_array_add(reader->table->cells, trim(cell));
    return end;
}

static gboolean read_row(Reader *reader, GError **error)
{
    GPtrArray *cells = reader->table->cells;
    GxCsvRow row = {reader->line, cells->len};
    int end = '\n';
    if (is_comment(reader->at)) {
        reader->at += strcspn(reader->at, "\n");
        reader->at += *reader->at != '\0';
        reader->line++;
        return TRUE;
    }
    GxCsvBlank blank = {.line = row.line,
                        .is_quoted = g_str_has_prefix(reader->at, "\"\"") &&
                                     (reader->at[2] == '\n' || reader->at[2] == '\0')};
    do
        end = read_cell(reader);
    while (end > 0 && end != '\n');
    if (end < 0)
        return gx_refuse(error, _("Line %u: a quotation mark is never closed."), row.line);

    reader->line++;
    while (cells->len > row.first && *(char *)cells->pdata[cells->len - 1] == '\0')
        g_ptr_array_set_size(cells, (int)cells->len - 1);
    row.count = cells->len - row.first;
    if (row.count > 0)
        g_array_append_val(reader->table->rows, row);
    else
        g_array_append_val(reader->table->blanks, blank);
    return TRUE;
}

GxCsvTable *gx_csv_table_new(GBytes *file, gboolean is_one_column, GError **error)
{
    char *text = decode(file, error);
    if (!text)
        return NULL;

    g_autoptr(GxCsvTable) table = g_new(GxCsvTable, 1);
    *table = (GxCsvTable){.text = g_strchomp(text),
                          .cells = g_ptr_array_new(),
                          .rows = g_array_new(FALSE, FALSE, sizeof(GxCsvRow)),
                          .blanks = g_array_new(FALSE, FALSE, sizeof(GxCsvBlank))};
    Reader reader = {table, text, 1};
    table->is_declared = g_ascii_strncasecmp(text, "sep=", 4) == 0 && text[4] && text[5] == '\n';
    if (table->is_declared) {
        table->delimiter = text[4];
        reader = (Reader){table, text + strlen("sep=;\n"), 2};
    } else if (!is_one_column) {
        table->delimiter = guess_delimiter(text);
    }
    while (*reader.at)
        if (!read_row(&reader, error))
            return NULL;
    return g_steal_pointer(&table);
}

void gx_csv_table_free(GxCsvTable *table)
{
    g_free(table->text);
    g_ptr_array_unref(table->cells);
    g_array_unref(table->rows);
    g_array_unref(table->blanks);
    g_free(table);
}
