#include "common/util/language.h"

#include "common/util/resources.h"
#include "common/util/strv.h"
#include "config.h"

#include <glib/gi18n.h>
#include <langinfo.h>
#include <locale.h>

void gx_init_language(void)
{
    g_autofree char *installed = gx_path_beside_program("../share/locale"),
                    *built = gx_path_beside_program("../po");
    (void)setlocale(LC_ALL, "");
    (void)setlocale(LC_NUMERIC, "C");
    bindtextdomain(GETTEXT_PACKAGE, g_file_test(built, G_FILE_TEST_IS_DIR) ? built : installed);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

gboolean gx_language_is_translated(void)
{
    /* A catalogue keeps its header as the translation of the empty string. */
    const char *header = "";
    return *gettext(header) != '\0';
}

/* A scope is the locale that the thread had before. */
GxEnglishScope *gx_english_begin(void)
{
    return (GxEnglishScope *)uselocale(newlocale(LC_ALL_MASK, "C", NULL));
}

void gx_english_end(GxEnglishScope *english)
{
    freelocale(uselocale((locale_t)english));
}

gboolean gx_language_has_decimal_comma(void)
{
    locale_t region = newlocale(LC_NUMERIC_MASK, "", NULL);
    gboolean has_comma = region && g_str_equal(nl_langinfo_l(RADIXCHAR, region), ",");
    if (region)
        freelocale(region);
    return has_comma || g_str_equal(C_("decimal separator", "."), ",");
}

/* The commas within a function's brackets separate its arguments. */
static char *convert_value(const char *value)
{
    g_auto(GStrv) ends = g_strsplit(value, "..", -1);
    for (char **end = ends; *end; end++) {
        g_auto(GStrv) parts = gx_strv_split(*end);
        gboolean is_decimal =
            g_strv_length(parts) == 2 && !strchr(*end, '.') &&
            g_regex_match_simple("(^|[^\\w^+-]|(?<![eE^])[+-])\\d+$", parts[0], 0, 0) &&
            g_ascii_isdigit(*parts[1]);
        if (is_decimal) {
            g_free(*end);
            *end = g_strjoinv(".", parts);
        }
    }
    return g_strjoinv("..", ends);
}

char *gx_decimals_from_commas(const char *typed)
{
    g_auto(GStrv) values = g_regex_split_simple("\\s*;\\s*|,\\s+", typed, 0, 0);
    for (char **value = values; *value; value++) {
        g_autofree char *before = *value;
        *value = convert_value(before);
    }
    return g_strjoinv(",", values);
}

char *gx_decimals_separate_list(const char *text)
{
    g_autofree char *read = gx_decimals_from_commas(text);
    g_auto(GStrv) values = gx_strv_split(text);
    return g_str_equal(read, text) ? g_strdup(text) : g_strjoinv("; ", values);
}
