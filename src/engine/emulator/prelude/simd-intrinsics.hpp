// The intrinsics that treat a 32-bit word as four bytes or two halves, and their 32-bit relatives.

// Returns part `i` of a word, counted from the low end.
template <class Part> GX_INLINE int gx_part(unsigned word, unsigned i)
{
    return Part(word >> 8 * sizeof(Part) * i);
}

// Applies `operation` to the corresponding parts of the words, and packs the results.
template <class Part, class Operation, class... Words>
GX_INLINE unsigned gx_each_part(Operation operation, Words... words)
{
    const unsigned bits = 8 * sizeof(Part);
    unsigned result = 0;
    for (unsigned i = 0; i < 32 / bits; i++)
        result |= (operation(gx_part<Part>(words, i)...) & ((1U << bits) - 1)) << bits * i;
    return result;
}

template <class Part> GX_INLINE int gx_clamp(int x)
{
    const int count = 1 << 8 * sizeof(Part), least = Part(-1) < 0 ? -count / 2 : 0;
    return min(max(x, least), least + count - 1);
}

template <class Part> GX_INLINE unsigned gx_sum_of_parts(unsigned word)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < 4 / sizeof(Part); i++)
        sum += gx_part<Part>(word, i);
    return sum;
}

#define GX_PACKED1(name, Part, result)                                                             \
    GX_INTRINSIC_FUNCTION(unsigned name(unsigned x),                                               \
                          gx_each_part<Part>([](int a) { return result; }, x))
#define GX_PACKED2(name, Part, result)                                                             \
    GX_INTRINSIC_FUNCTION(unsigned name(unsigned x, unsigned y),                                   \
                          gx_each_part<Part>([](int a, int b) { return result; }, x, y))
#define GX_PACKED3(name, Part, result)                                                             \
    GX_INTRINSIC_FUNCTION(unsigned name(unsigned x, unsigned y, unsigned z),                       \
                          gx_each_part<Part>([](int a, int b, int c) { return result; }, x, y, z))

#define GX_COMPARISON(name, Part, sign)                                                            \
    GX_PACKED2(__vcmp##name, Part, -int(a sign b))                                                 \
    GX_PACKED2(__vset##name, Part, int(a sign b))

// `kind` is s for signed parts and u for unsigned ones, and `n` is their number.
#define GX_PACKED_OF_KIND(kind, n, Part, Unsigned)                                                 \
    GX_PACKED2(__vadd##kind##s##n, Part, gx_clamp<Part>(a + b))                                    \
    GX_PACKED2(__vsub##kind##s##n, Part, gx_clamp<Part>(a - b))                                    \
    GX_PACKED2(__vavg##kind##n, Part, (a + b + (a + b >= 0)) >> 1)                                 \
    GX_PACKED2(__vabsdiff##kind##n, Part, abs(a - b))                                              \
    GX_PACKED2(__vmax##kind##n, Part, max(a, b))                                                   \
    GX_PACKED2(__vmin##kind##n, Part, min(a, b))                                                   \
    GX_COMPARISON(ge##kind##n, Part, >=)                                                           \
    GX_COMPARISON(gt##kind##n, Part, >)                                                            \
    GX_COMPARISON(le##kind##n, Part, <=)                                                           \
    GX_COMPARISON(lt##kind##n, Part, <)                                                            \
    GX_INTRINSIC_FUNCTION(unsigned __vsad##kind##n(unsigned x, unsigned y),                        \
                          gx_sum_of_parts<Unsigned>(__vabsdiff##kind##n(x, y)))

#define GX_PACKED(n, Signed, Unsigned)                                                             \
    GX_PACKED_OF_KIND(s, n, Signed, Unsigned)                                                      \
    GX_PACKED_OF_KIND(u, n, Unsigned, Unsigned)                                                    \
    GX_PACKED1(__vabs##n, Signed, abs(a))                                                          \
    GX_PACKED1(__vabsss##n, Signed, gx_clamp<Signed>(abs(a)))                                      \
    GX_PACKED1(__vneg##n, Signed, -a)                                                              \
    GX_PACKED1(__vnegss##n, Signed, gx_clamp<Signed>(-a))                                          \
    GX_PACKED2(__vadd##n, Unsigned, a + b)                                                         \
    GX_PACKED2(__vsub##n, Unsigned, a - b)                                                         \
    GX_PACKED2(__vhaddu##n, Unsigned, (a + b) >> 1)                                                \
    GX_COMPARISON(eq##n, Unsigned, ==)                                                             \
    GX_COMPARISON(ne##n, Unsigned, !=)
GX_PACKED(2, short, unsigned short)
GX_PACKED(4, signed char, unsigned char)

// The DPX intrinsics, for dynamic programming. `best` is min or max, and `wins` is the comparison
// that chooses its first operand.
#define GX_BEST_OF_KIND(best, wins, kind, T, Half)                                                 \
    GX_INTRINSIC_FUNCTION(T __vi##best##3_##kind##32(T a, T b, T c), best(best(a, b), c))          \
    GX_INTRINSIC_FUNCTION(T __viadd##best##_##kind##32(T a, T b, T c), best(a + b, c))             \
    GX_PACKED3(__vi##best##3_##kind##16x2, Half, best(best(a, b), c))                              \
    GX_PACKED3(__viadd##best##_##kind##16x2, Half, best(int((Half)(a + b)), c))                    \
    GX_INTRINSIC_FUNCTION(T __vib##best##_##kind##32(T a, T b, bool *first), *first = a wins b,    \
                          best(a, b))                                                              \
    GX_INTRINSIC_FUNCTION(                                                                         \
        unsigned __vib##best##_##kind##16x2(unsigned a, unsigned b, bool *high, bool *low),        \
        *high = gx_part<Half>(a, 1) wins gx_part<Half>(b, 1),                                      \
        *low = gx_part<Half>(a, 0) wins gx_part<Half>(b, 0), __v##best##kind##2(a, b))
#define GX_RELU3(name)                                                                             \
    GX_INTRINSIC_FUNCTION(int name##_s32_relu(int a, int b, int c), max(name##_s32(a, b, c), 0))   \
    GX_INTRINSIC_FUNCTION(unsigned name##_s16x2_relu(unsigned a, unsigned b, unsigned c),          \
                          __vmaxs2(name##_s16x2(a, b, c), 0))
#define GX_BEST(best, wins)                                                                        \
    GX_BEST_OF_KIND(best, wins, s, int, short)                                                     \
    GX_BEST_OF_KIND(best, wins, u, unsigned, unsigned short)                                       \
    GX_INTRINSIC_FUNCTION(int __vi##best##_s32_relu(int a, int b), max(best(a, b), 0))             \
    GX_PACKED2(__vi##best##_s16x2_relu, short, max(best(a, b), 0))                                 \
    GX_RELU3(__vi##best##3)                                                                        \
    GX_RELU3(__viadd##best)
GX_BEST(max, >=)
GX_BEST(min, <=)

// Adds to `sum` the products of all the parts of `a` with the bytes of `b` from `first` on.
template <class Part, class Byte>
GX_INLINE unsigned gx_dot(unsigned a, unsigned b, unsigned first, unsigned sum)
{
    for (unsigned i = 0; i < 4 / sizeof(Part); i++)
        sum += gx_part<Part>(a, i) * gx_part<Byte>(b, first + i);
    return sum;
}

#define GX_DOT(name, Vector, Part, first, T, Byte, Bytes)                                          \
    GX_INTRINSIC_FUNCTION(T name(T a, T b, T sum), gx_dot<Part, Byte>(a, b, first, sum))           \
    GX_INTRINSIC_FUNCTION(T name(Vector a, Bytes b, T sum), name(gx_bits<T>(a), gx_bits<T>(b), sum))
#define GX_DOTS(T, Half, Halves, Byte, Bytes)                                                      \
    GX_DOT(__dp4a, Bytes, Byte, 0, T, Byte, Bytes)                                                 \
    GX_DOT(__dp2a_lo, Halves, Half, 0, T, Byte, Bytes)                                             \
    GX_DOT(__dp2a_hi, Halves, Half, 2, T, Byte, Bytes)
GX_DOTS(int, short, short2, signed char, char4)
GX_DOTS(unsigned, unsigned short, ushort2, unsigned char, uchar4)
