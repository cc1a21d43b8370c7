/* The example programs in data/examples/. The window's action "win.open-example" takes a name. */
#pragma once

typedef struct {
    const char *name;  /* of its file */
    const char *title; /* marked N_() */
} GxExampleProgram;

/* The table ends with a row that has no name. */
extern const GxExampleProgram gx_example_programs[];

/* Returns the example's source, which the caller frees; or NULL if there is no such example. */
char *gx_example_program_source(const char *name);
