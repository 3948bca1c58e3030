// Tangled from the chapter simulator; edit that.
// Put before each source that gpusim compiles without linking.
#if defined __cplusplus && defined __CUDACC__ && !defined __CUDA_ARCH__
#pragma GCC system_header
extern "C" void gpusim_start(void) __attribute__((weak));
long gpusim_write(int, const void *, unsigned long) __asm__("write");
void gpusim_exit(int) __asm__("_exit");

__attribute__((constructor(101))) static void gpusim_require_runtime(void)
{
    static const char why[] =
        "gpusim: this program was compiled for the simulator, and linked to "
        "NVIDIA's own runtime\n"
        "    link it with gpusim, or with -L$(gpusim --toolkit)/lib64 first\n";
    if (!gpusim_start)
        gpusim_write(2, why, sizeof why - 1), gpusim_exit(2);
}
#endif
