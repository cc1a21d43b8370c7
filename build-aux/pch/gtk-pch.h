/* Precompiled for the window's code. Each source still includes what it uses. */
#include <adwaita.h>
#include <json-glib/json-glib.h>
