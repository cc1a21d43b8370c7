/* Precompiled for the code that has no GTK. Each source still includes what it uses. */
#include <json-glib/json-glib.h>
