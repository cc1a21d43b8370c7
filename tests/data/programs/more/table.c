#include <stdio.h>

/* `new` is a name in C, but not in C++. */
int read_table(const char *path, int *values, int limit)
{
    FILE *file = fopen(path, "r");
    int n = 0, new;
    while (file && n < limit && fscanf(file, "%d", &new) == 1)
        values[n++] = new;
    if (file)
        fclose(file);
    return n;
}
