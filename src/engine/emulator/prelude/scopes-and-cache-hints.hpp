// Atomics with a scope, loads and stores with a cache hint, and reductions over a warp. Scopes and
// hints change no value here.

#define GX_SCOPED(name)                                                                            \
    template <class T, class... Values> GX_INLINE T name##_block(T *address, Values... values)     \
    {                                                                                              \
        return name(address, values..., 0);                                                        \
    }                                                                                              \
    template <class T, class... Values> GX_INLINE T name##_system(T *address, Values... values)    \
    {                                                                                              \
        return name(address, values..., 0);                                                        \
    }
GX_FOR_EACH(GX_SCOPED, atomicAdd, atomicSub, atomicExch, atomicCAS)
GX_FOR_EACH(GX_SCOPED, atomicMin, atomicMax, atomicInc, atomicDec)
GX_SCOPED(atomicAnd)
GX_SCOPED(atomicOr)
GX_SCOPED(atomicXor)

#define GX_HINTED_LOAD(name) template <class T> GX_FUNCTION(T name(const T *address), *address)
GX_FOR_EACH(GX_HINTED_LOAD, __ldca, __ldcg, __ldcs, __ldcv)
GX_HINTED_LOAD(__ldlu)

#define GX_HINTED_STORE(name)                                                                      \
    template <class T>                                                                             \
    GX_FUNCTION(void name(T *address, typename gx_same<T>::type value), void(*address = value))
GX_FOR_EACH(GX_HINTED_STORE, __stwb, __stcg, __stcs, __stwt)

#define GX_REDUCE(name, combined)                                                                  \
    template <class Value> GX_INTRINSIC auto __reduce_##name##_sync(unsigned mask, Value given)    \
    {                                                                                              \
        auto value = +given;                                                                       \
        typedef decltype(value) T;                                                                 \
        static_assert(gx_is_among<T, int, unsigned>, "a warp reduces only int and unsigned");      \
        const GxWaitResult *all = gx_wait(GX_WAIT_WARP, mask, gx_bits<unsigned long long>(value)); \
        T total = gx_bits<T>(all->values[__builtin_ctz(all->lanes)]);                              \
        for (unsigned rest = all->lanes; rest &= rest - 1;) {                                      \
            T next = gx_bits<T>(all->values[__builtin_ctz(rest)]);                                 \
            total = combined;                                                                      \
        }                                                                                          \
        return total;                                                                              \
    }
GX_REDUCE(add, total + next)
GX_REDUCE(min, min(total, next))
GX_REDUCE(max, max(total, next))
GX_REDUCE(and, (total & next))
GX_REDUCE(or, total | next)
GX_REDUCE(xor, total ^ next)

GX_INTRINSIC int __uni_sync(unsigned mask, int predicate)
{
    uint2 lanes = gx_lanes_with(mask, predicate != 0, predicate != 0);
    return lanes.x == lanes.y;
}
