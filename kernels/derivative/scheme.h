// The difference quotient of each scheme. `at(k)` is f at k steps
// of h from the point, for k from FIRST to LAST.

#if defined(SCHEME_FORWARD)
#define FIRST 0
#define LAST 1
#define QUOTIENT(at, h) ((at(1) - at(0)) / (h))
#elif defined(SCHEME_BACKWARD)
#define FIRST (-1)
#define LAST 0
#define QUOTIENT(at, h) ((at(0) - at(-1)) / (h))
#elif defined(SCHEME_CENTRAL)
#define FIRST (-1)
#define LAST 1
#define QUOTIENT(at, h) ((at(1) - at(-1)) / (2 * (h)))
#elif defined(SCHEME_CENTRAL4)
#define FIRST (-2)
#define LAST 2
#define QUOTIENT(at, h)                                                \
    ((8 * (at(1) - at(-1)) - (at(2) - at(-2))) / (12 * (h)))
#endif
