/* Property tests: statements that must hold for all inputs of some form, each tried on many random
 * inputs. */
#pragma once

#include <glib.h>

/* Adds a case that calls `property` `rounds` times. The random numbers are the same in every
 * run. */
void property_add(const char *path, void (*property)(GRand *random), guint rounds);

/* Returns a number from 0 to count − 1. */
guint property_pick(GRand *random, gsize count);
#define PICK(random, array) ((array)[property_pick(random, G_N_ELEMENTS(array))])

/* Returns a finite number of any sign and magnitude. */
double property_number(GRand *random);

void properties_add_sizes(void);
void properties_add_expression(void);
void properties_add_arrays(void);
void properties_add_cuda(void);
void properties_add_rewriter(void);
void properties_add_lesson(void);
void properties_add_json(void);
