/* A lesson's text is first split into items (a heading, a keyword with its value,
 * or a paragraph), and the items then fill in the lesson. */
#include "program/lesson/lesson-parser.h"

#include "common/util/error.h"
#include "common/util/file.h"
#include "common/util/pasted-text.h"
#include "common/util/resources.h"
#include "common/util/strv.h"
#include "program/chart/inspect/inspect-charts.h"
#include "program/chart/views/view-table.h"
#include "program/files/text-encoding.h"
#include "program/lesson/markup.h"
#include "program/lesson/step-values.h"
#include "program/options/command-line-writer.h"

#include <glib/gi18n.h>

#define FORMAT 1
#define MAX_FILE_BYTES ((gsize)1 << 20)
#define MAX_STEPS 200
#define MAX_CHOICES 8
#define FENCE "```"

typedef struct {
    int line;
    char *key; /* "#", "##", "$", a keyword, or "" for a paragraph */
    GString *value;
} Item;

static void clear_item(gpointer data)
{
    g_free(((Item *)data)->key);
    g_string_free(((Item *)data)->value, TRUE);
}

/* Puts the line's number in front of the error's message. Returns FALSE. */
static gboolean prefix_line(int line, GError **error)
{
    g_autoptr(GError) cause = error ? g_steal_pointer(error) : NULL;
    return cause && gx_refuse(error, _("Line %d: %s"), line, cause->message);
}

static gboolean check_first_line(const char *line, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("^(?i)\\s*GPU Explorer lesson (\\d{1,9})\\s*$",
                                               line ? line : "", 0, 0);
    gint64 format = g_strv_length(parts) > 1 ? g_ascii_strtoll(parts[1], NULL, 10) : 0;
    g_autoptr(JsonObject) document = json_object_new();
    json_object_set_int_member(document, "format", format);
    return format >= FORMAT
               ? gx_json_check_format(document, error)
               : gx_refuse(error, _("This is not a lesson. A lesson’s first line is “%s”."),
                           "GPU Explorer lesson 1");
}

/* Refuses terminal escape codes. Most editors do not show them, so any other error that they caused
 * would be hard to understand. */
static gboolean check_no_escapes(char **lines, GError **error)
{
    for (int i = 0; lines[i]; i++)
        if (strchr(lines[i], '\033'))
            return gx_refuse(
                error, _("Line %d: Remove the terminal’s colour codes from this line."), i + 1);
    return TRUE;
}

/* Appends a continuation line. Lines are joined by a space, except in scripts such as Japanese that
 * have none between words. */
static void continue_item(Item *item, const char *line)
{
    GString *value = item->value;
    if (g_str_equal(item->key, "$"))
        g_string_truncate(value, value->len - 1);
    else if (value->len > 0 &&
             !(g_unichar_iswide(g_utf8_get_char(line)) &&
               g_unichar_iswide(g_utf8_get_char(g_utf8_prev_char(value->str + value->len)))))
        g_string_append_c(value, ' ');
    g_string_append(value, line);
}

/* Reads the fenced block that starts at line `*index`, and leaves `*index` at its closing fence. */
static gboolean read_code_block(GxLesson *self, char **lines, int *index, GError **error)
{
    int first = *index + 1;
    const char *name = g_strstrip(lines[*index] + strlen(FENCE));
    if (!g_regex_match_simple("^[\\w.-]+\\.cu$", name, 0, 0))
        return gx_refuse(
            error, _("Line %d: Name the code after the three backticks, as in ```mine.cu."), first);
    if (g_hash_table_contains(self->lesson_code.files, name))
        return gx_refuse(error, _("Line %d: “%s” is given twice."), first, name);
    g_autoptr(GString) text = g_string_new(NULL);
    for (++*index; lines[*index] && !g_str_has_prefix(lines[*index], FENCE); ++*index)
        g_string_append_printf(text, "%s\n", lines[*index]);
    if (!lines[*index])
        return gx_refuse(
            error,
            _("Line %d: The code that begins here has no closing ```. The file may be cut short."),
            first);
    g_hash_table_insert(self->lesson_code.files, g_strdup(name), g_strdup(text->str));
    return TRUE;
}

static gboolean read_items(GxLesson *self, char **lines, GArray *items, GError **error)
{
    g_autoptr(GRegex) start = g_regex_new(
        "^(?|(##)(?!#)\\s*|(#)\\s+|(\\$)(?:\\s+|(?=run|inspect|devices|gpu-explorer))|"
        "(predict|exercise|choice|answer|controls|claim|(?-i:figure)\\s[^:]*)\\s*:\\s*)(.*)",
        G_REGEX_CASELESS, 0, NULL);
    gboolean is_open = FALSE; /* the next line may continue the last item */
    for (int i = 1; lines[i]; i++) {
        const char *line = g_strstrip(lines[i]);
        Item *last = is_open ? &g_array_index(items, Item, items->len - 1) : NULL;
        g_autoptr(GMatchInfo) match = NULL;
        if (g_str_has_prefix(line, "//"))
            continue;
        if (*line == '\0' || g_str_has_prefix(line, FENCE)) {
            is_open = FALSE;
            if (*line != '\0' && !read_code_block(self, lines, &i, error))
                return FALSE;
            continue;
        }
        gboolean is_new = g_regex_match(start, line, 0, &match);
        if (!is_new && last) {
            continue_item(last, line);
        } else {
            g_autofree char *value = is_new ? g_match_info_fetch(match, 2) : g_strdup(line);
            Item item = {i + 1, is_new ? g_match_info_fetch(match, 1) : g_strdup(""),
                         g_string_new(value)};
            for (char *letter = item.key; g_ascii_isalpha(*letter); letter++)
                *letter = g_ascii_tolower(*letter);
            g_array_append_val(items, item);
            last = &g_array_index(items, Item, items->len - 1);
        }
        is_open = *last->key == '$' ? g_str_has_suffix(line, "\\") : *last->key != '#';
    }
    return TRUE;
}

static gboolean check_view(const GxStep *step, GError **error)
{

    return step->kind == GX_STEP_INSPECT
               ? gx_inspect_view_check(step->options.view, error)
               : !step->options.view || gx_view_find(step->options.view, error);
}

static gboolean check_operations(const GxJob *job, GError **error)
{
    g_auto(GStrv) names = gx_strv_split(job->operation);
    for (char **name = names; *name; name++)
        if (!(job->file && g_str_equal(*name, GX_STANDALONE_KERNEL)) &&
            !gx_operation_find(*name, error))
            return FALSE;
    return TRUE;
}

static gboolean parse_command(GxLesson *self, GxStep *step, const char *text, GError **error)
{
    static const char *const names[] = {"run", "inspect", "devices", NULL};
    g_auto(GStrv) all = NULL;
    if (!g_shell_parse_argv(text, NULL, &all, NULL))
        return gx_refuse(error,
                         _("The command is empty, or has a quotation mark that is not closed."));
    gboolean names_program = g_str_equal(all[0], "gpu-explorer") && all[1];
    GStrv words = all + names_program;
    int index =
        gx_strv_choose(names, words[0], _("There is no command “%s”. Choose from: %s."), error);
    if (index < 0)
        return FALSE;
    step->kind = GX_STEP_RUN + index;
    step->command = gx_command_line_join(words);
    if (step->kind == GX_STEP_DEVICES)
        return gx_options_check_no_more(words, 0, error);
    if (!(step->kind == GX_STEP_RUN ? gx_run_options_parse
                                    : gx_inspect_options_parse)(&step->options, words, error))
        return FALSE;

    GxJob *job = step->options.job;
    gx_job_set(job, "device", NULL);
    if (step->kind == GX_STEP_INSPECT)
        gx_inspection_complete_job(job);
    if (self->lesson_code.folder)
        gx_experiment_resolve_inputs(job, self->lesson_code.folder, TRUE);
    return check_view(step, error) && check_operations(job, error);
}

/* A name that is not in `plain` is a parameter of the operation or, for a standalone .cu file, an
 * argument of its kernel. */
static gboolean parse_controls(GxStep *step, const char *text, GError **error)
{
    static const char *const plain[] = {"variant", "size", "block", "grid", "type", "memory", NULL};
    const GxJob *job = step->options.job;
    if (!job)
        return gx_refuse(error, _("Controls need a command “run” or “inspect” above them."));
    g_auto(GStrv) operations = gx_strv_split(job->operation);
    const GxOperation *operation = gx_operation_find(operations[0], NULL);
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    g_autofree const char **args = gx_job_keys(job->args);
    for (const char *const *name = plain; *name; name++)
        g_ptr_array_add(known, (gpointer)*name);
    for (const GxParameter *each = operation ? operation->parameters : NULL; each && each->name;
         each++)
        g_ptr_array_add(known, (gpointer)each->name);
    for (const char **name = args; !operation && *name; name++)
        g_ptr_array_add(known, (gpointer)*name);

    step->controls = gx_strv_split(text);
    for (char **control = step->controls; *control; control++) {
        g_autofree char *name = g_strdup(*control);
        if (gx_strv_choose((const char *const *)known->pdata, name,
                           _("There is no control “%s”. Choose from: %s."), error) < 0)
            return FALSE;
        g_free(*control);
        const char *prefix = operation ? "set." : "arg.";
        *control = g_strconcat(g_strv_contains(plain, name) ? "" : prefix, name, NULL);
    }
    return TRUE;
}

static gboolean parse_named_value(GxStep *step, const Item *item, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^figure\\s+([a-z][a-z0-9_]*)(?:\\s+as\\s+(\\w+))?\\s*$", item->key, 0, 0);
    if (g_strv_length(parts) < 2)
        return gx_refuse(error, _("A figure’s name is one word in lower case, as in “figure gpu:” "
                                  "or “figure share as percent:”."));
    GxNamedValue named = {parts[1], item->value->str, parts[2] && *parts[2] ? parts[2] : NULL};
    if (!gx_step_values_validate(step, &named, error))
        return FALSE;
    g_array_append_vals(
        step->values,
        &(GxNamedValue){g_strdup(named.name), g_strdup(named.formula), g_strdup(named.unit)}, 1);
    return TRUE;
}

/* Only built-in lessons are translated. */
static char *translated_text(const GxLesson *self, const Item *item)
{
    return g_strdup(self->path ? item->value->str : gettext(item->value->str));
}

/* Handles every kind of item except text. Text is parsed afterwards, since it may name values that
 * are defined below it. */
static gboolean parse_setting(GxLesson *self, GxStep *step, const Item *item, GError **error)
{
    const char *key = item->key, *text = item->value->str;
    if ((*key == '$' && step->command) || (g_str_equal(key, "controls") && step->controls))
        return gx_refuse(error,
                         _("A step can have only one of these. Begin another step with ##."));
    if (*key == '$')
        return parse_command(self, step, text, error);
    if (g_str_equal(key, "controls"))
        return parse_controls(step, text, error);
    if (g_str_has_prefix(key, "figure"))
        return parse_named_value(step, item, error);
    if (!g_str_equal(key, "claim"))
        return TRUE;
    g_ptr_array_add(step->claims, g_strdup(text));
    return gx_step_values_validate_claim(step, text, error);
}

static gboolean parse_text(GxLesson *self, GxStep *step, const Item *item, GError **error)
{
    const char *key = item->key;
    gboolean asks = g_str_equal(key, "predict") || g_str_equal(key, "exercise"),
             answers = g_str_equal(key, "answer"), offers = g_str_equal(key, "choice");
    if (*key != '\0' && !asks && !answers && !offers)
        return TRUE;
    if ((asks && step->question) || (answers && step->answer))
        return gx_refuse(error,
                         _("A step can have only one of these. Begin another step with ##."));
    if ((answers || offers) && !step->question)
        return gx_refuse(error,
                         _("A choice or an answer needs “predict:” or “exercise:” above it."));
    if (offers && step->choices->len == MAX_CHOICES)
        return gx_refuse(error, _("A question can have at most %d choices."), MAX_CHOICES);
    g_autofree char *words = translated_text(self, item);
    if (!gx_markup_validate(words, step, error))
        return FALSE;
    step->is_exercise |= g_str_equal(key, "exercise");
    if (asks || answers)
        *(asks ? &step->question : &step->answer) = g_steal_pointer(&words);
    else
        g_ptr_array_add(offers ? step->choices : step->paragraphs, g_steal_pointer(&words));
    return TRUE;
}

static gboolean parse_step(GxLesson *self, const Item *first, const Item *end, GError **error)
{
    if (self->steps->len == MAX_STEPS)
        return gx_refuse(error, _("A lesson can have at most %d steps."), MAX_STEPS);
    GxStep *step = gx_lesson_add_step(self);
    step->title = translated_text(self, first);
    for (const Item *item = first + 1; item < end; item++) {
        if (item->value->len == 0 || *item->key == '#')
            return gx_refuse(error,
                             *item->key == '#'
                                 ? _("Line %d: A lesson has one title. A step begins with ##.")
                                 : _("Line %d: Nothing follows the colon."),
                             item->line);
        if (!parse_setting(self, step, item, error))
            return prefix_line(item->line, error);
    }
    for (const Item *item = first + 1; item < end; item++)
        if (!parse_text(self, step, item, error))
            return prefix_line(item->line, error);
    if (!step->command && !step->question && step->paragraphs->len == 0)
        return gx_refuse(error, _("Line %d: This step is empty. The file may be cut short."),
                         first->line);
    return TRUE;
}

/* Splits at every kind of Unicode line break. The dot in a regular expression stops at each of
 * them, and would lose the rest of the line. */
static GStrv split_lines(const char *text)
{
    g_autoptr(GString) normalised = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        GUnicodeBreakType type = g_unichar_break_type(letter);
        gboolean ends_line = type == G_UNICODE_BREAK_MANDATORY ||
                             type == G_UNICODE_BREAK_CARRIAGE_RETURN ||
                             type == G_UNICODE_BREAK_NEXT_LINE;
        g_string_append_unichar(normalised, ends_line ? '\n' : letter);
    }
    return g_strsplit(normalised->str, "\n", -1);
}

gboolean gx_lesson_parse(GxLesson *self, const char *text, GError **error)
{
    g_autofree char *plain = gx_pasted_text_clean(text);
    g_auto(GStrv) lines = split_lines(plain + strspn(plain, " \t"));
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
    g_array_set_clear_func(items, clear_item);
    if (!check_no_escapes(lines, error) || !check_first_line(lines[0], error) ||
        !read_items(self, lines, items, error))
        return FALSE;
    if (items->len == 0 || !g_str_equal(g_array_index(items, Item, 0).key, "#"))
        return gx_refuse(
            error, _("The lesson has no title. Its second line should be one, as in “# Warps”."));

    const Item *item = (Item *)items->data, *end = item + items->len;
    self->title = translated_text(self, item++);
    self->summary = item < end && *item->key == '\0' ? translated_text(self, item++) : g_strdup("");
    if (item == end)
        return gx_refuse(
            error,
            _("The lesson has no steps. Each begins with a line such as “## The first step”."));
    if (!g_str_equal(item->key, "##"))
        return gx_refuse(
            error, _("Line %d: Only the title and one paragraph can come before the first step."),
            item->line);
    while (item < end) {
        const Item *first = item++;
        while (item < end && !g_str_equal(item->key, "##"))
            item++;
        if (!parse_step(self, first, item, error))
            return FALSE;
    }
    return TRUE;
}

GStrv gx_lesson_names(void)
{
    GStrv names = gx_resource_list("lessons");
    for (char **name = names; *name; name++)
        *strrchr(*name, '.') = '\0';
    return names;
}

GxLesson *gx_lesson_find(const char *name, GError **error)
{
    g_auto(GStrv) names = gx_lesson_names();
    guint64 number = 0;
    g_ascii_string_to_unsigned(name, 10, 1, g_strv_length(names), &number, NULL);
    for (guint i = 0; names[i]; i++)
        if (g_str_equal(name, strchr(names[i], '-') + 1))
            number = i + 1;
    int index = number > 0 ? (int)number - 1
                           : gx_strv_choose((const char *const *)names, name,
                                            _("There is no lesson “%s”. Choose from: %s."), error);
    if (index < 0)
        return NULL;
    g_autofree char *text =
        gx_resource_text(gx_text("lessons/%s" GX_LESSON_EXTENSION, names[index]).text);
    g_autoptr(GxLesson) self = gx_lesson_new(names[index], NULL);
    return gx_lesson_parse(self, text, error) ? g_steal_pointer(&self) : NULL;
}

GxLesson *gx_lesson_load(const char *path, GError **error)
{
    g_autoptr(GBytes) file = gx_file_read(path, MAX_FILE_BYTES, error);
    if (!file)
        return NULL;
    g_autofree char *text = gx_encoding_decode(file, NULL, error),
                    *name = g_filename_display_basename(path);
    g_autoptr(GxLesson) self = gx_lesson_new(name, path);
    if (text && gx_lesson_parse(self, text, error))
        return g_steal_pointer(&self);
    gx_file_prefix_error(path, error);
    return NULL;
}
