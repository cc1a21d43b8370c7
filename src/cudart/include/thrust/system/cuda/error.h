// The exception that Thrust throws when a CUDA call fails.
#pragma once

#include <thrust/system/cpp/detail/execution_policy.h>
#include <thrust/system_error.h>

THRUST_NAMESPACE_BEGIN
namespace system
{

inline const error_category &cuda_category()
{
    static const struct : error_category {
        const char *name() const override
        {
            return "cuda";
        }
        std::string message(int code) const override
        {
            return cuda::detail::error_text(cudaError_t(code));
        }
    } category{};
    return category;
}

namespace cuda::detail
{
template <class T> [[noreturn]] void throw_error(thrower<T>, cudaError_t error, const char *name)
{
    throw system_error(error, cuda_category(), name);
}
} // namespace cuda::detail

} // namespace system
using system::cuda_category;
THRUST_NAMESPACE_END
