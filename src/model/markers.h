/* Reads the marker kernels of <ptxstat/launch.cuh>. A marker's name holds a kernel and a launch:
 *
 *     void ptxstat::detail::launch_marker<ptxstat::detail::kernel<void (int*), &(f(int*))>,
 *                                         4096ull, 256u, true, 0u, 0u>()
 */
#ifndef PTXSTAT_MODEL_MARKERS_H
#define PTXSTAT_MODEL_MARKERS_H

#include "base/buffer.h"
#include "base/pool.h"
#include "base/slice.h"
#include "gpu/launch.h"

#include <stdbool.h>

bool is_marker_name(const struct atom *name);
/* Gives the launch, and replaces the text of `kernel` by the kernel's demangled name without its
 * `void`. False if the marker is damaged. */
bool marker_parse(struct slice demangled, struct buffer *kernel, struct launch *launch);

#endif
