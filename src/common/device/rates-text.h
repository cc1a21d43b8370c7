/* The main rates of a card, in words. */
#pragma once

#include "common/device/card-rates.h"

/* Returns a table of them for the terminal. The caller frees it. */
char *gx_rates_text_table(const GxCardRates *rates);
