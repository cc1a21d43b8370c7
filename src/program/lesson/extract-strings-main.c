/* A build tool that prints the text of the built-in lessons as a template for translators, since
 * xgettext does not know their format. */
#include "program/lesson/lesson-parser.h"

#include <stdio.h>

static void print_entry(const GxLesson *lesson, const char *text, GHashTable *seen)
{
    if (!text || !g_hash_table_add(seen, g_strdup(text)))
        return;
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    printf("\n#: data/lessons/%s" GX_LESSON_EXTENSION "\nmsgid \"%s\"\nmsgstr \"\"\n", lesson->name,
           escaped->str);
}

static void print_step(const GxLesson *lesson, const GxStep *step, GHashTable *seen)
{
    print_entry(lesson, step->title, seen);
    GX_FOR_PTRS (const char, paragraph, step->paragraphs)
        print_entry(lesson, paragraph, seen);
    print_entry(lesson, step->question, seen);
    GX_FOR_PTRS (const char, choice, step->choices)
        print_entry(lesson, choice, seen);
    print_entry(lesson, step->answer, seen);
}

int main(void)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) names = gx_lesson_names();
    printf("msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\n");
    for (char **name = names; *name; name++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GxLesson) lesson = gx_lesson_find(*name, &error);
        if (!lesson) {
            (void)fprintf(stderr, "%s: %s\n", *name, error->message);
            return 1;
        }
        print_entry(lesson, lesson->title, seen);
        print_entry(lesson, lesson->summary, seen);
        GX_FOR_PTRS (const GxStep, step, lesson->steps)
            print_step(lesson, step, seen);
    }
    return 0;
}
