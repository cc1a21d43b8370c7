/* The user's language, and the places that it must stay out of. */
#pragma once

#include <glib.h>

/* Sets up the locale and the translations. The C library's numbers keep their point. */
void gx_init_language(void);

gboolean gx_language_is_translated(void);

/* While one lives, this thread speaks English, as a document for scripts must. */
typedef struct GxEnglish GxEnglish;
GxEnglish *gx_english_begin(void);
void gx_english_end(GxEnglish *english);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxEnglish, gx_english_end)

/* Whether the user's language or region writes 2,5. */
gboolean gx_language_has_decimal_comma(void);

/* From what such a user types in a field of real numbers to the command line's words: 2,5 is 2.5,
 * and a semicolon, or a comma and a space, separates values. A text that has a decimal point, or a
 * run such as 1,2,3, is in those words already. */
char *gx_decimals_from_commas(const char *typed);

/* The reverse, as far as it is needed: the list 1,2 becomes "1; 2". */
char *gx_decimals_guard_list(const char *text);
