/* The sentences that explain an estimate, for the figures and the command line. Each needs a `why`
 * that has an estimate, and the caller frees it. */
#pragma once

#include "program/chart/why/cause.h"

/* Says what limits the kernel and what would help, in one sentence. */
char *gx_why_sentence(const GxWhy *why);

/* Returns that sentence or, if the model is too far from a measured time to be trusted, one that
 * says so. */
char *gx_why_title(const GxWhy *why);

/* Gives the estimate, how far it is from a measured time, and what makes it less certain. */
char *gx_why_note(const GxWhy *why);

/* Says that the estimate's card is known only by its specifications, or returns NULL. The text is
 * not to be freed. */
const char *gx_why_basis(const GxEstimate *estimate);

/* Returns FALSE if a measured time is so far from the estimate that the model cannot explain it. */
gboolean gx_why_is_trusted(const GxWhy *why);
