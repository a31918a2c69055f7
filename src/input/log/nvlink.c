#include "input/log/nvlink.h"

#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "input/batch.h"
#include "input/log/listing.h"
#include "input/log/untangle.h"

#include <stdint.h>

void nvlink_start(struct nvlink *nvlink)
{
    *nvlink = (struct nvlink){.run = NO_INDEX};
}

static struct run *start_run(struct nvlink *nvlink, struct batch *batch, const struct atom *target)
{
    nvlink->run = batch_add_run(batch, TOOL_NVLINK, target);
    LAST(batch->jobs).link_end = nvlink->run + 1;
    LAST(batch->jobs).link_spoke = true;
    return &LAST(batch->runs);
}

void nvlink_module(struct nvlink *nvlink, struct batch *batch, const struct listing *listing)
{
    struct run *run = start_run(nvlink, batch, batch_keep_label(batch, listing->target));
    run->has_header = true;
    run->banks = listing->fields.banks;
}

static void open_kernel(struct nvlink *nvlink, struct batch *batch, const struct atom *name,
                        const struct listing *listing)
{
    const struct run *run = nvlink->run == NO_INDEX ? NULL : &batch->runs.items[nvlink->run];
    const struct atom *target = keep_listed_target(batch, listing, run);
    if (!run || run->target != target)
        start_run(nvlink, batch, target);
    tangle_add_kernel(&nvlink->tangle, batch_add_record(batch, nvlink->run, name));
    batch->kernel_count++;
}

void nvlink_properties(struct nvlink *nvlink, struct batch *batch, const struct listing *listing)
{
    open_kernel(nvlink, batch, pool_hashed_text(batch->names, listing->name, listing->name_hash),
                listing);
}

bool nvlink_used(struct nvlink *nvlink, struct batch *batch, const struct listing *listing)
{
    struct tangle *tangle = &nvlink->tangle;
    if (tangle->waiting == 0 && listing->fields.figures.stack == UNKNOWN)
        return false; /* Other programs print "info: used ..." too. */
    if (tangle->waiting == 0)
        open_kernel(nvlink, batch, pool_text(batch->names, slice_of("")), listing);
    tangle_add_figures(tangle, keep_listed_figures(batch, listing));
    if (tangle->waiting == 0)
        untangle(tangle, batch);
    return true;
}

void nvlink_finish(struct nvlink *nvlink, struct batch *batch)
{
    untangle(&nvlink->tangle, batch);
}

void nvlink_release(struct nvlink *nvlink)
{
    tangle_release(&nvlink->tangle);
}
