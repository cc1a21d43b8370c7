// Device code is host code here, so libcu++'s cuda::std is the standard library.
#ifndef GX_STD_HPP
#define GX_STD_HPP

namespace std
{
}

namespace cuda
{
namespace std
{
using namespace ::std;
}
} // namespace cuda
#endif
