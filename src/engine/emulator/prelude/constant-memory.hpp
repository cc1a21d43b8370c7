// Makes `__constant__` variables read-only for kernels. The runner puts GX_READ_ONLY before each
// one that is not const. Their section fills whole pages, which the emulator protects while a
// kernel runs. The padding at its end is in a subsection that follows all others.

#define GX_READ_ONLY __attribute__((section("gx_constant")))

__asm__(".pushsection gx_constant, \"aw\"\n"
        ".balign " GX_PAGE_BYTES "\n"
        ".subsection 9\n"
        ".balign " GX_PAGE_BYTES "\n"
        ".popsection");

extern "C" {
// The tracer would take an `extern` array whose name lacks our prefix for dynamic shared memory.
extern char gx_constant_start[] __asm__("__start_gx_constant");
extern char gx_constant_stop[] __asm__("__stop_gx_constant");
__attribute__((visibility("default"))) char *gx_constant_pages[2] = {gx_constant_start,
                                                                     gx_constant_stop};
}
