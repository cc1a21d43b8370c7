/* The user's language: translations, English for documents that scripts read, and decimal
 * commas. */
#pragma once

#include <glib.h>

/* Sets up the locale and the translations. printf() and strtod() keep using a decimal point. */
void gx_init_language(void);

/* Returns whether messages are shown in a language other than English. */
gboolean gx_language_is_translated(void);

/* Between these two calls, messages that the calling thread makes are not translated. */
typedef struct GxEnglishScope GxEnglishScope;
GxEnglishScope *gx_english_begin(void);
void gx_english_end(GxEnglishScope *english);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxEnglishScope, gx_english_end)

/* Returns whether the user's language or region writes 2,5 for 2.5. */
gboolean gx_language_has_decimal_comma(void);

/* Converts what such a user has typed in a field of real numbers to the command line's syntax: 2,5
 * becomes 2.5, and a semicolon, or a comma and a space, separates values. A text that has a decimal
 * point, or a list such as 1,2,3, is left as it is. The caller frees the result. */
char *gx_decimals_from_commas(const char *typed);

/* Returns a list in the command line's syntax as such a field must show it: 1,2 becomes "1; 2",
 * since it would be read back as 1.2. The caller frees the result. */
char *gx_decimals_separate_list(const char *text);
