#include "program/window/experiment/gallery.h"

#include "common/operation/operation.h"
#include "common/util/resources.h"
#include "program/window/exec/examples.h"
#include "program/window/widgets/widget-utils.h"

#define COLUMNS 3

struct _GxGallery {
    AdwBin parent;
    GtkFlowBox *groups;
    GtkListBox *questions, *programs;
    GtkWidget *resume;
    GtkLabel *resume_title;
    gint64 loading_frame; /* the last frame in which a picture was loaded */
};

G_DEFINE_FINAL_TYPE(GxGallery, gx_gallery, ADW_TYPE_BIN)

static const char *const group_titles[GX_N_GROUPS] = {
    [GX_GROUP_FINITE_DIFFERENCES] = N_("Finite differences"),
    [GX_GROUP_PICTURES] = N_("Pictures"),
    [GX_GROUP_FIRST_KERNELS] = N_("First kernels"),
    [GX_GROUP_MATRICES] = N_("Matrices and signals"),
    [GX_GROUP_COOPERATION] = N_("Threads working together"),
    [GX_GROUP_MEMORY] = N_("Memory"),
};

void gx_gallery_set_current(GxGallery *self, const char *title)
{
    gtk_widget_set_visible(self->resume, title != NULL);
    gtk_label_set_text(self->resume_title, title ? title : "");
}

static void set_action(GtkWidget *widget, const GxOperation *operation, const char *demo)
{
    gtk_actionable_set_action_name(GTK_ACTIONABLE(widget), "experiment.open");
    gtk_actionable_set_action_target(GTK_ACTIONABLE(widget), "(ss)", operation->name, demo);
}

static GtkWidget *new_label(const char *text, const char *style, const char *second_style)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0, "wrap", TRUE,
                        "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, "css-classes",
                        (const char *[]){style, second_style, NULL}, NULL);
}

/* Loading a picture takes a few milliseconds, so each frame loads only one. The window then appears
 * sooner, and the pictures are not loaded at all until the gallery is shown. */
static gboolean load_picture(GtkWidget *picture, GdkFrameClock *clock, gpointer name)
{
    GxGallery *self = GX_GALLERY(gtk_widget_get_ancestor(picture, GX_TYPE_GALLERY));
    if (self->loading_frame == gdk_frame_clock_get_frame_counter(clock))
        return G_SOURCE_CONTINUE;
    self->loading_frame = gdk_frame_clock_get_frame_counter(clock);
    gtk_picture_set_resource(GTK_PICTURE(picture),
                             gx_text(GX_RESOURCE_PREFIX "gallery/%s.png", (char *)name).text);
    return G_SOURCE_REMOVE;
}

/* The picture lies over a box, whose height the style sheet sets, so that its own size does not
 * decide the tile's. */
static GtkWidget *new_picture(const GxOperation *operation)
{
    GtkWidget *picture = g_object_new(GTK_TYPE_PICTURE, "content-fit", GTK_CONTENT_FIT_COVER, NULL);
    gtk_widget_add_tick_callback(picture, load_picture, (gpointer)operation->name, NULL);
    GtkWidget *frame = g_object_new(GTK_TYPE_OVERLAY, "vexpand", TRUE, "css-classes",
                                    (const char *[]){"tile-picture", NULL}, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(frame), picture);
    return frame;
}

static GtkWidget *new_tile(const GxOperation *operation)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0),
              *title = new_label(_(operation->title), "heading", NULL);
    gtk_box_append(GTK_BOX(box), new_picture(operation));
    gtk_box_append(GTK_BOX(box), title);
    gtk_box_append(GTK_BOX(box), new_label(_(operation->teaser), "caption", "teaser"));
    GtkWidget *tile = g_object_new(
        GTK_TYPE_BUTTON, "name", gx_text("open-%s", operation->name).text, "child", box, "overflow",
        GTK_OVERFLOW_HIDDEN, "css-classes", (const char *[]){"card", "tile", NULL}, NULL);
    gtk_accessible_update_relation(GTK_ACCESSIBLE(tile), GTK_ACCESSIBLE_RELATION_LABELLED_BY, title,
                                   NULL, -1);
    set_action(tile, operation, "");
    return tile;
}

static void add_group(GxGallery *self, GxOperationGroup group)
{
    GtkGrid *grid =
        g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, "column-spacing", 12, "row-spacing",
                     8, "css-classes", (const char *[]){"tile-group", NULL}, NULL);
    gtk_grid_attach(grid, new_label(_(group_titles[group]), "title-4", NULL), 0, 0, COLUMNS, 1);
    int count = 0;
    for (const GxOperation *const *operation = gx_operations; *operation; operation++) {
        if ((*operation)->group != group)
            continue;
        gtk_grid_attach(grid, new_tile(*operation), count % COLUMNS, 1 + count / COLUMNS, 1, 1);
        count++;
    }
    gtk_flow_box_append(self->groups, g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", grid,
                                                   "focusable", FALSE, NULL));
}

/* `subtitle` may be NULL. */
static GtkWidget *add_row(GtkListBox *list, const char *title, const char *subtitle)
{
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", title,
                                  "subtitle", subtitle ? subtitle : "", "activatable", TRUE, NULL);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                              gtk_image_new_from_icon_name("go-next-symbolic"));
    gtk_list_box_append(list, row);
    return row;
}

static void add_questions(GxGallery *self, const GxOperation *operation)
{
    for (const GxDemo *demo = operation->demos; demo && demo->name; demo++)
        if (demo->question)
            set_action(add_row(self->questions, _(demo->question), _(operation->title)), operation,
                       demo->name);
}

static void gx_gallery_class_init(GxGalleryClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "experiment/gallery.ui");
    gtk_widget_class_bind_template_child(widget_class, GxGallery, groups);
    gtk_widget_class_bind_template_child(widget_class, GxGallery, questions);
    gtk_widget_class_bind_template_child(widget_class, GxGallery, programs);
    gtk_widget_class_bind_template_child(widget_class, GxGallery, resume);
    gtk_widget_class_bind_template_child(widget_class, GxGallery, resume_title);
}

static void gx_gallery_init(GxGallery *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (GxOperationGroup group = 0; group < GX_N_GROUPS; group++)
        add_group(self, group);
    for (const GxOperation *const *operation = gx_operations; *operation; operation++)
        add_questions(self, *operation);
    for (const GxExampleProgram *example = gx_example_programs; example->name; example++)
        gtk_actionable_set_detailed_action_name(
            GTK_ACTIONABLE(add_row(self->programs, _(example->title), NULL)),
            gx_text("win.open-example::%s", example->name).text);
}
