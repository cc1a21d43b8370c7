#include "program/window/kernel/program-mode.h"

#include "common/cxx/token.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>
#include <math.h>

#define PULSE_MS 150

static GxDocument *document_of(GxProgramMode *self)
{
    return gx_editor_get_document(self->widgets.editor);
}

static gboolean has_main(const char *text)
{
    g_autoptr(GxTokens) tokens = strstr(text, "main") ? gx_tokens_new(text) : NULL;
    for (const GxToken *token = tokens ? tokens->first : NULL; token && token < tokens->end;
         token++)
        if (gx_token_is(token, "main") && gx_token_is(token + 1, "(") &&
            gx_token_is_among(token - 1, "int void auto"))
            return TRUE;
    return FALSE;
}

static gboolean reads_input(const char *text)
{
    g_autoptr(GxTokens) tokens = gx_tokens_new(text);
    return gx_tokens_have(tokens->first, tokens->end, "scanf getchar cin stdin");
}

/* Returns the text that the last run was built from. */
static const char *text_as_run(GxProgramMode *self)
{
    const GxJob *source = self->run->request->report->job->sources->pdata[0];
    return g_hash_table_lookup(source->code, source->file);
}

/* After an edit, a line's number may stand for other code than it did in the run. */
static gboolean is_line_as_run(GxProgramMode *self, guint line)
{
    if (!self->run || line == 0)
        return FALSE;
    g_autofree char *text = gx_buffer_dup_text(document_of(self)->buffer);
    g_auto(GStrv) now = g_strsplit(text, "\n", (int)line + 1),
                  then = g_strsplit(text_as_run(self), "\n", (int)line + 1);
    return MIN(g_strv_length(now), g_strv_length(then)) >= line &&
           g_str_equal(now[line - 1], then[line - 1]);
}

static void on_cursor_moved(GxProgramMode *self)
{
    guint line = gx_code_view_get_line(gx_editor_get_view(self->widgets.editor));
    if (self->is_on)
        gx_timeline_pane_mark_line(self->timeline, is_line_as_run(self, line) ? line : 0);
}

static void on_event_selected(GxProgramMode *self)
{
    GxCodeView *view = gx_editor_get_view(self->widgets.editor);
    guint line = gx_timeline_pane_get_line(self->timeline);
    gx_code_view_unhighlight(view, GX_HIGHLIGHT_LINKED);
    if (!is_line_as_run(self, line))
        return;
    gx_code_view_go_to(view, (int)line);
    gx_code_view_highlight(view, (int)line, GX_HIGHLIGHT_LINKED, NULL);
}

static void show_messages(GxProgramMode *self)
{
    g_autoptr(GArray) messages = self->run ? gx_program_run_list_messages(self->run) : NULL;
    gx_editor_show_all_messages(self->widgets.editor, messages);
}

/* Returns why the program cannot be run now, or NULL. */
static const char *find_obstacle(GxProgramMode *self)
{
    const GxCurrentDevice *current = gx_page_get_current(self->page);
    return !document_of(self)->is_allowed               ? _("Press Allow before you run this file")
           : !current->device                           ? ""
           : gx_client_is_disconnected(current->client) ? _("Not connected")
                                                        : NULL;
}

static void show_status(GxProgramMode *self, const char *text)
{
    GxRunBar *bar = self->widgets.bar;
    if (self->is_running) {
        double share = self->run->request->share;
        gx_run_bar_show_share(bar, gx_program_run_describe(self->run).text,
                              share < 1 ? share : NAN);
    } else if (find_obstacle(self) || !self->run) {
        gx_run_bar_show_text(bar, find_obstacle(self) ? find_obstacle(self)
                                                      : _("The program is ready to run"));
    } else if (!g_str_equal(text, text_as_run(self))) {
        gx_run_bar_show_text(bar, _("The code has changed since the last run"));
    } else {
        gx_run_bar_show_text(bar, gx_program_run_describe(self->run).text);
    }
}

static gboolean on_pulse(gpointer self)
{
    show_status(self, "");
    return G_SOURCE_CONTINUE;
}

static void show_state(GxProgramMode *self, const char *text)
{
    const GxProgramWidgets *widgets = &self->widgets;
    const GxDevice *device = gx_page_get_current(self->page)->device;
    GActionMap *actions = gx_page_get_actions(self->page);
    gboolean can_run = !self->is_running && !find_obstacle(self),
             had_focus = gx_run_bar_has_focus(widgets->bar);
    gx_action_set_enabled(actions, "run", can_run);
    gx_action_set_enabled(actions, "run-on-emulator", can_run);
    gx_action_set_enabled(actions, "stop", self->is_running);
    gx_run_bar_set_running(widgets->bar, self->is_running, had_focus);
    gx_program_form_set_file(widgets->form, document_of(self)->path);
    gx_program_form_set_emulated(widgets->form, !device || device->kind == GX_DEVICE_EMULATOR);
    show_status(self, text);
    on_cursor_moved(self);
}

void gx_program_mode_update(GxProgramMode *self, gboolean is_busy)
{
    g_autofree char *text = gx_buffer_dup_text(document_of(self)->buffer);
    gboolean is_program = !document_of(self)->is_formula && has_main(text), was_on = self->is_on;
    is_busy |= self->is_running;
    if (!is_busy) {
        self->is_on = is_program && gtk_toggle_button_get_active(self->widgets.whole_program);
        gtk_widget_set_visible(self->widgets.switcher, is_program);
    }
    gtk_widget_set_sensitive(self->widgets.switcher, !is_busy);
    if (self->is_on && !was_on)
        show_messages(self);
    else if (was_on && !self->is_on)
        gx_editor_show_messages(self->widgets.editor, NULL);
    if (self->is_on)
        show_state(self, text);
}

static void set_running(GxProgramMode *self, gboolean is_running)
{
    self->is_running = is_running;
    g_clear_handle_id(&self->pulse_source, g_source_remove);
    if (is_running)
        self->pulse_source = g_timeout_add(PULSE_MS, on_pulse, self);
}

static void on_run_changed(GxProgramMode *self)
{
    const GxExecReport *report = self->run->request->report;
    guint count = report->messages->len + report->findings->len + report->remarks->len;
    gboolean has_news = count != self->n_messages,
             has_ended = self->is_running && !gx_program_run_is_running(self->run);
    self->n_messages = count;
    if (self->is_on && (has_news || has_ended))
        show_messages(self);
    if (has_ended)
        set_running(self, FALSE);
    if (self->is_on && !self->is_running && (has_news || has_ended))
        self->changed(self->page);
}

static void forget_run(GxProgramMode *self)
{
    set_running(self, FALSE);
    self->n_messages = 0;
    if (!self->run)
        return;
    g_signal_handlers_disconnect_by_data(self->run, self);
    gx_program_run_stop(self->run);
    g_clear_object(&self->run);
}

static void run_on(GxProgramMode *self, const GxDevice *device)
{
    const GxProgramWidgets *widgets = &self->widgets;
    if (self->is_running || find_obstacle(self))
        return;
    g_autofree char *text = gx_buffer_dup_text(document_of(self)->buffer);
    g_autoptr(GError) error = NULL;
    g_autoptr(GxExecJob) job =
        gx_program_form_new_job(widgets->form, document_of(self)->name, text, &error);
    if (error)
        gx_program_panes_show_error(widgets->panes, error->message);
    if (!job) {
        gx_run_bar_show_text(widgets->bar, _("Fix what is marked in red"));
        return;
    }
    forget_run(self);
    job->device = g_strdup(device->id);
    self->run = gx_program_run_new(gx_page_get_current(self->page)->client, job, device);
    set_running(self, TRUE);
    gx_program_panes_set_run(widgets->panes, self->run);
    g_signal_connect_swapped(self->run, "changed", G_CALLBACK(on_run_changed), self);
    gx_code_view_unhighlight(gx_editor_get_view(widgets->editor), GX_HIGHLIGHT_LINKED);
    show_messages(self);
    self->changed(self->page);
    if (reads_input(text))
        gx_console_focus_input(gx_program_panes_get_console(widgets->panes));
}

void gx_program_mode_run(GxProgramMode *self)
{
    run_on(self, gx_page_get_current(self->page)->device);
}

/* Returns the current machine's emulator of the current card, or else its first; or NULL. */
static const GxDeviceChoice *find_emulator(const GxCurrentDevice *current)
{
    const GxDeviceChoice *found = NULL;
    GX_FOR_ALL (const GxDeviceChoice, choice, current->choices)
        if (choice->machine == current->machine && choice->device->kind == GX_DEVICE_EMULATOR &&
            (!found ||
             g_str_equal(gx_device_model(choice->device), gx_device_model(current->device))))
            found = choice;
    return found;
}

/* If the GPU could not run the program, the emulator becomes the window's device. Otherwise it
 * serves for this one run. */
static void on_run_on_emulator(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GxProgramMode *self = data;
    GxCurrentDevice *current = gx_page_get_current(self->page);
    const GxDeviceChoice *found = self->is_on && self->run ? find_emulator(current) : NULL;
    if (!found)
        return;
    GxDeviceChoice emulator = *found;
    if (self->run->request->report->exit_status < 0)
        gx_current_device_select(current, emulator);
    run_on(self, emulator.device);
}

static void on_stop(GxProgramMode *self)
{
    if (self->is_running)
        gx_program_run_stop(self->run);
}

static void choose(GxProgramMode *self, gboolean wants_one_kernel)
{
    gtk_toggle_button_set_active(
        wants_one_kernel ? self->widgets.one_kernel : self->widgets.whole_program, TRUE);
}

void gx_program_mode_reset(GxProgramMode *self, gboolean wants_one_kernel)
{
    forget_run(self);
    gx_program_panes_set_run(self->widgets.panes, NULL);
    gx_program_form_read(self->widgets.form, NULL);
    choose(self, wants_one_kernel);
}

void gx_program_mode_write(GxProgramMode *self, JsonObject *draft)
{
    JsonObject *object = gx_json_add_object(draft, "program");
    gx_program_form_write(self->widgets.form, object);
    json_object_set_boolean_member(object, "one_kernel",
                                   gtk_toggle_button_get_active(self->widgets.one_kernel));
}

/* A draft without the member was set up to run one kernel. */
void gx_program_mode_read(GxProgramMode *self, JsonObject *draft)
{
    JsonObject *object = gx_json_object(draft, "program");
    gx_program_form_read(self->widgets.form, object);
    choose(self, object ? gx_json_flag(object, "one_kernel")
                        : has_main(gx_json_string(draft, "text", "")));
}

void gx_program_widgets_bind(GtkWidgetClass *page_class, gssize offset)
{
    static const struct {
        const char *id;
        gssize offset;
    } children[] = {
        {"switcher", G_STRUCT_OFFSET(GxProgramWidgets, switcher)},
        {"whole_program", G_STRUCT_OFFSET(GxProgramWidgets, whole_program)},
        {"one_kernel", G_STRUCT_OFFSET(GxProgramWidgets, one_kernel)},
        {"program_form", G_STRUCT_OFFSET(GxProgramWidgets, form)},
        {"program_bar", G_STRUCT_OFFSET(GxProgramWidgets, bar)},
        {"program_panes", G_STRUCT_OFFSET(GxProgramWidgets, panes)},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(children); i++)
        gtk_widget_class_bind_template_child_full(page_class, children[i].id, FALSE,
                                                  offset + children[i].offset);
}

GxProgramMode *gx_program_mode_new(GxPage *page, const GxProgramWidgets *widgets,
                                   void (*changed)(gpointer page))
{
    GxProgramMode *self = g_new(GxProgramMode, 1);
    *self = (GxProgramMode){.timeline = gx_program_panes_get_timeline(widgets->panes),
                            .page = page,
                            .widgets = *widgets,
                            .changed = changed};
    gx_page_add_actions(self->page, &(GActionEntry){"run-on-emulator", on_run_on_emulator}, 1,
                        self);
    g_signal_connect_swapped(g_action_map_lookup_action(gx_page_get_actions(self->page), "stop"),
                             "activate", G_CALLBACK(on_stop), self);
    g_signal_connect_swapped(gx_editor_get_view(widgets->editor), "moved",
                             G_CALLBACK(on_cursor_moved), self);
    g_signal_connect_swapped(self->timeline, "selected", G_CALLBACK(on_event_selected), self);
    gx_run_bar_set_tooltips(widgets->bar, _("Compile and run the program (Ctrl+Enter)"),
                            _("End the program (Escape)"));
    return self;
}

void gx_program_mode_free(GxProgramMode *self)
{
    forget_run(self);
    g_signal_handlers_disconnect_by_data(gx_editor_get_view(self->widgets.editor), self);
    g_signal_handlers_disconnect_by_data(self->timeline, self);
    g_free(self);
}
