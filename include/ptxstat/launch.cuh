// Declares a kernel's launch beside the launch itself, so that ptxstat checks the real numbers:
//
//     ptxstat::declare_launch<gemm<T, N>, sizeof(Storage<T, N>), 256, true>();
//     gemm<T, N><<<grid, 256, sizeof(Storage<T, N>)>>>(a, b, c);
//
// The call does nothing at run time. It instantiates an empty marker kernel whose name, in the
// output of `ptxas -v`, carries the arguments. Each marker adds a few kilobytes to the binary;
// -DPTXSTAT_DISABLE removes them. The arguments must not depend on __CUDA_ARCH__.
//
// Needs C++17. SPDX-License-Identifier: MIT
#ifndef PTXSTAT_LAUNCH_CUH
#define PTXSTAT_LAUNCH_CUH

#include <cstddef>
#include <type_traits>

namespace ptxstat
{

#if defined(__CUDACC__) && !defined(PTXSTAT_DISABLE)
// ptxstat recognises these two names.
namespace detail
{

// As a direct argument of the marker, a kernel defined in another file would not compile.
template <class Signature, Signature *Kernel> struct kernel {
};

template <class Kernel, unsigned long long DynamicBytes, unsigned BlockSize, bool OptIn,
          unsigned LowestArch, unsigned HighestArch>
__global__ void launch_marker()
{
}

} // namespace detail
#endif

// For an overloaded kernel: declare_launch<void(float *), scale, 1024>().
template <class Signature, Signature *Kernel, std::size_t DynamicBytes, unsigned BlockSize = 0,
          bool OptIn = false, unsigned LowestArch = 0, unsigned HighestArch = 0>
inline void declare_launch()
{
    static_assert(LowestArch < 500 && HighestArch < 500,
                  "write an architecture as 90 for sm_90, not as __CUDA_ARCH__'s 900");
    static_assert((LowestArch == 0 || LowestArch >= 10) && (HighestArch == 0 || HighestArch >= 10),
                  "write an architecture as 90 for sm_90, not as its major version");
    static_assert(HighestArch == 0 || LowestArch <= HighestArch,
                  "the lowest architecture comes before the highest");
#if defined(__CUDACC__) && !defined(PTXSTAT_DISABLE)
    (void)&detail::launch_marker<detail::kernel<Signature, Kernel>, DynamicBytes, BlockSize, OptIn,
                                 LowestArch, HighestArch>;
#endif
}

// DynamicBytes  the third <<<>>> argument
// BlockSize     threads in a block; 0 if it is not known until run time
// OptIn         the program raises cudaFuncAttributeMaxDynamicSharedMemorySize first
// LowestArch,   for a launch that a run-time test keeps to some GPUs, such as 90 and 90 for sm_90
// HighestArch   alone; 0 for no bound
template <auto Kernel, std::size_t DynamicBytes, unsigned BlockSize = 0, bool OptIn = false,
          unsigned LowestArch = 0, unsigned HighestArch = 0>
inline void declare_launch()
{
    declare_launch<std::remove_pointer_t<decltype(Kernel)>, Kernel, DynamicBytes, BlockSize, OptIn,
                   LowestArch, HighestArch>();
}

} // namespace ptxstat

#endif
