/* The words for an estimate's terms. All are translated. */
#pragma once

#include "common/estimate/estimate.h"
#include "common/util/format.h"

/* Returns the term's name, as a label. */
const char *gx_term_label(GxTerm term);

/* As gx_term_label(), but it names L1 or shared memory alone where that is most of their term. */
const char *gx_term_label_in(const GxEstimate *estimate, GxTerm term);

/* Says what the term is the time of. */
const char *gx_term_meaning(GxTerm term);

/* Returns what would shorten the term, such as "fewer blocks". */
const char *gx_term_remedy(GxTerm term);

/* Returns the figure that most decides the term, such as "65,536 blocks"; or an empty text. */
GxText gx_term_detail(const GxEstimate *estimate, GxTerm term);

/* Formats a share from 0 to 1 as "38%". */
GxText gx_format_share(double share);
