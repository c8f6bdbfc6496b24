// How users name a kernel.
#ifndef WS_TB_KERNEL_NAME_H
#define WS_TB_KERNEL_NAME_H

#include "cmodel/util/text.h"

// A name may leave out the kernel's namespaces and template arguments.
bool ws_names_kernel(ws_text_t name, const char *kernel);

#endif
