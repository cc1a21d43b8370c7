/* Shorthand for the calls with which each widget's class_init() sets up its template. */
#pragma once

#include <gtk/gtk.h>

/* Gives a widget class its template, such as "kernel/editor.ui" in the folder ui/. */
void gx_class_set_template(gpointer klass, const char *name);

/* Calls gtk_widget_class_bind_template_child() for each of the members of `Type` that follow. */
#define GX_BIND_CHILDREN(klass, Type, ...)                                                         \
    GX_RESCAN(GX_EACH(GX_BIND_CHILD, klass, Type, __VA_ARGS__))

/* Calls gtk_widget_class_bind_template_callback() for each of the functions that follow. */
#define GX_BIND_CALLBACKS(klass, ...) GX_RESCAN(GX_EACH(GX_BIND_CALLBACK, klass, , __VA_ARGS__))

/*< private >*/

#define GX_BIND_CHILD(klass, Type, name)                                                           \
    gtk_widget_class_bind_template_child(GTK_WIDGET_CLASS(klass), Type, name)
#define GX_BIND_CALLBACK(klass, Type, name)                                                        \
    gtk_widget_class_bind_template_callback(GTK_WIDGET_CLASS(klass), name)

/* The usual way to loop over a macro's arguments. A macro cannot name itself, so GX_EACH leaves its
 * next step unexpanded, and each further scan of the text expands one step. GX_RESCAN makes enough
 * scans for 30 names; too many names fail to compile. */
#define GX_EACH(bind, klass, Type, name, ...)                                                      \
    bind(klass, Type, name) __VA_OPT__(, GX_EACH_AGAIN GX_PARENS(bind, klass, Type, __VA_ARGS__))
#define GX_EACH_AGAIN() GX_EACH
#define GX_PARENS ()
#define GX_RESCAN(...) GX_SCAN5(GX_SCAN5(GX_SCAN5(GX_SCAN5(GX_SCAN5(__VA_ARGS__)))))
#define GX_SCAN5(...) GX_SCAN(GX_SCAN(GX_SCAN(GX_SCAN(GX_SCAN(__VA_ARGS__)))))
#define GX_SCAN(...) __VA_ARGS__
