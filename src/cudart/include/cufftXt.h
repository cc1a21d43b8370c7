/* Many programs include this and use only cufft.h. The emulator has none of its own functions. */
#include "cufft.h"
