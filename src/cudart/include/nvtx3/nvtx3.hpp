// The most used part of NVTX's C++ interface: ranges and marks that have only a text.
#pragma once

#include "nvToolsExt.h"

#include <string>

namespace nvtx3
{

struct scoped_range {
    __attribute__((always_inline)) explicit scoped_range(const std::string &message = "")
    {
        nvtxRangePushA(message.c_str());
    }
    __attribute__((always_inline)) ~scoped_range()
    {
        nvtxRangePop();
    }
    scoped_range(const scoped_range &) = delete;
    scoped_range &operator=(const scoped_range &) = delete;
};

inline void mark(const std::string &message)
{
    nvtxMarkA(message.c_str());
}

} // namespace nvtx3

#define NVTX3_FUNC_RANGE() ::nvtx3::scoped_range gx_function_range(__func__)
