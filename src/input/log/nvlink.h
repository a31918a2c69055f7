/* Turns the linker's listings into records:
 *
 *     run:    MODULE {kernel}
 *     kernel: PROPERTIES LINKED_USED */
#ifndef PTXSTAT_INPUT_LOG_NVLINK_H
#define PTXSTAT_INPUT_LOG_NVLINK_H

#include "input/batch.h"
#include "input/log/listing.h"
#include "input/log/untangle.h"

#include <stdbool.h>
#include <stdint.h>

struct nvlink {
    uint32_t run; /* NO_INDEX before the first */
    struct tangle tangle;
};

void nvlink_start(struct nvlink *nvlink);

void nvlink_module(struct nvlink *nvlink, struct batch *batch, const struct listing *listing);
void nvlink_properties(struct nvlink *nvlink, struct batch *batch, const struct listing *listing);
/* Returns false if the text turns out to be another program's. */
bool nvlink_used(struct nvlink *nvlink, struct batch *batch, const struct listing *listing);

void nvlink_finish(struct nvlink *nvlink, struct batch *batch);
void nvlink_release(struct nvlink *nvlink);

#endif
