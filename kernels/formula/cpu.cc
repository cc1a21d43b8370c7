// The body in the textbook loop. It is compiled when it runs, like
// the kernels, so it is machine code on both sides of the race.

static void formula(ARRAYS, int n)
{
    for (int i = 0; i < n; i++) {
        BODY;
    }
}
