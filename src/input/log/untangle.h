/* Gives kernels their figures. A `Used` line names no kernel, so where parallel runs have mixed
 * their lines it can belong to any kernel that is waiting for one. */
#ifndef PTXSTAT_INPUT_LOG_UNTANGLE_H
#define PTXSTAT_INPUT_LOG_UNTANGLE_H

#include "base/memory.h"
#include "input/batch.h"

#include <stddef.h>
#include <stdint.h>

/* A kernel starts to wait for its `Used` line, or such a line arrives. */
struct tangle_event {
    uint32_t record;               /* NO_INDEX for a `Used` line */
    const struct figures *figures; /* NULL if that line was damaged */
};

/* Kernels and `Used` lines that have not yet been matched. It starts zeroed. */
struct tangle {
    ARRAY(struct tangle_event) events;
    size_t waiting; /* how many more kernels than lines it holds */
};

void tangle_add_kernel(struct tangle *tangle, uint32_t record);
/* A kernel must be waiting. `figures` is the batch's, or NULL for a damaged line. */
void tangle_add_figures(struct tangle *tangle, const struct figures *figures);
/* Writes the figures into the kernels' records, and empties the tangle. */
void untangle(struct tangle *tangle, struct batch *batch);
void tangle_release(struct tangle *tangle);

#endif
