/* The functions of the C library that work differently in a kernel, or that end the program without
 * its exit handlers. The program's calls are linked to these: see gx/wrapped-symbols.txt. */
#include "cudart/launch/device-assert.h"
#include "cudart/launch/device-printf.h"
#include "cudart/launch/unchecked-errors.h"
#include "engine/emulator/grid.h"

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker's names */

int __wrap_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
void __wrap___assert_fail(const char *text, const char *file, unsigned line, const char *function);
void __wrap_abort(void);

int __wrap_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = gx_grid_locate(NULL)
                     ? gx_device_printf(format, arguments, __builtin_return_address(0))
                     : vprintf(format, arguments);
    va_end(arguments);
    return result;
}

/* A refused launch is a common reason for a failed check of the results. */
void __wrap___assert_fail(const char *text, const char *file, unsigned line, const char *function)
{
    if (gx_grid_locate(NULL))
        gx_device_assert_fail(text, file, line, function);
    gx_unchecked_errors_report();
    __assert_fail(text, file, line, function);
}

void __wrap_abort(void)
{
    gx_unchecked_errors_report();
    abort();
}

/* NOLINTEND(clang-diagnostic-reserved-identifier) */
