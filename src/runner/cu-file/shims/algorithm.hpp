// std::min and std::max. Their namespace is not `std`, so that `using namespace std` leaves a plain
// min and max to CUDA's overloads.
namespace gx_std
{
template <class T> __device__ constexpr T min(const T &a, const T &b)
{
    return b < a ? b : a;
}

template <class T> __device__ constexpr T max(const T &a, const T &b)
{
    return a < b ? b : a;
}
} // namespace gx_std
