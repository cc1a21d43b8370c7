/* The real window, driven through the X server by xdotool, as a hand would drive it. The widgets
 * are only looked at. Any warning from GTK ends the test. */
#pragma once

#include "app/chart-view.h"
#include "app/window.h"
#include "support/helpers.h"

/* In place of test_init() and test_run(). */
void test_window_init(int *argc, char ***argv);
int test_window_run(void);

/* `cards` is as for test_use_stand_ins(). */
void open_window(const char *cards);
void close_window(void);

/* Opens it with the client as it stands. */
void show_window(void);

/* The same, with a call before it is shown; then it may open on any page. */
void show_window_with(void (*prepare)(GxWindow *window, gboolean with_page));
extern GtkWidget *window;

/* Among the widgets that are on screen. */
GtkWidget *search(GtkWidget *widget, gboolean (*matches)(GtkWidget *, const char *),
                  const char *wanted);
gboolean has_name(GtkWidget *widget, const char *name);
gboolean has_text(GtkWidget *widget, const char *text);
#define named(name) search(window, has_name, name)
#define shows(name, text) search(named(name), has_text, text)

/* Another window that is open, or NULL. */
GtkWidget *find_dialog(void);

/* The figure of the chart on screen. */
const GxFigure *figure(void);

void xdotool(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* `across` runs from 0 at the widget's left edge to 1 at its right. */
void point_at(GtkWidget *widget, double across);
/* At shares of the chart's plot, from its top left corner. */
void point_in_plot(double across, double down);
void point_in_rect(GtkWidget *widget, GxRect rect, double across, double down);
void click_on(GtkWidget *widget, double across);
void click(const char *name);
void click_text(const char *within, const char *text);
void focus(GtkWidget *toplevel);
void choose(const char *list, const char *item);
void type_into(const char *field, const char *text);
const char *text_in(const char *field);
void run_to_end(void);
void run_demo(const char *title);
/* Types a name into the file chooser that is opening. */
void answer_dialog(const char *name);
void export_as(const char *name);
GdkPixbuf *export_and_read(const char *name);
