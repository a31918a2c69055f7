/* Turns ptxas's listings into records:
 *
 *     run:      [MODULE] {kernel | function}
 *     kernel:   KERNEL [PROPERTIES FRAME] USED
 *     function: PROPERTIES FRAME
 *
 * Parallel runs can interleave message by message, so several kernels may be open at once. */
#ifndef PTXSTAT_INPUT_LOG_PTXAS_H
#define PTXSTAT_INPUT_LOG_PTXAS_H

#include "base/pool.h"
#include "input/batch.h"
#include "input/log/frames.h"
#include "input/log/listing.h"
#include "input/log/open_kernels.h"
#include "input/log/overlap.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ptxas {
    struct overlap *overlap; /* is told of each sign that jobs ran in parallel */
    struct open_kernels open;
    struct frames frames;
    uint32_t run; /* NO_INDEX between runs */
    bool run_has_kernel;
    size_t function_count;          /* device functions since the last `Used` line */
    uint32_t last_function;         /* the record of the latest of those */
    const struct atom *latest_name; /* of a kernel; NULL before the first */
};

void ptxas_start(struct ptxas *ptxas, struct overlap *overlap);

void ptxas_module(struct ptxas *ptxas, struct batch *batch, const struct listing *listing);
void ptxas_kernel(struct ptxas *ptxas, struct batch *batch, const struct listing *listing);
void ptxas_properties(struct ptxas *ptxas, struct batch *batch, const struct listing *listing);
void ptxas_frame(struct ptxas *ptxas, struct batch *batch, const struct listing *listing);
void ptxas_used(struct ptxas *ptxas, struct batch *batch, const struct listing *listing);

/* Settles the open kernels, where no later line can belong to them. Reading may go on after it. */
void ptxas_end_run(struct ptxas *ptxas, struct batch *batch);
void ptxas_release(struct ptxas *ptxas);

#endif
