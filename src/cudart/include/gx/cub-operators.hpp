// CUB's function objects and small types.
#pragma once

#include <cuda_runtime.h>
#include <limits>

#define CUB_VERSION 300001

namespace cub
{

struct Sum {
    template <class A, class B> auto operator()(const A &a, const B &b) const
    {
        return a + b;
    }
};

struct Min {
    template <class T> T operator()(const T &a, const T &b) const
    {
        return b < a ? b : a;
    }
};

struct Max {
    template <class T> T operator()(const T &a, const T &b) const
    {
        return a < b ? b : a;
    }
};

template <class Key, class Value> struct KeyValuePair {
    Key key;
    Value value;
};

} // namespace cub
