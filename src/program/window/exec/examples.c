#include "program/window/exec/examples.h"

#include "common/util/format.h"
#include "common/util/resources.h"

#include <glib/gi18n.h>

const GxExampleProgram gx_example_programs[] = {
    {.name = "hello.cu", .title = N_("Hello from every thread")},
    {.name = "vector-add.cu", .title = N_("Copy in, add, copy out")},
    {.name = "streams.cu", .title = N_("Streams that overlap")},
    {.name = "reduction.cu", .title = N_("A sum in managed memory")},
    {.name = "mistake.cu", .title = N_("Find the mistake")},
    {0},
};

char *gx_example_program_source(const char *name)
{
    return gx_resource_text(gx_text("examples/%s", name).text);
}
