#include "gpu/placement.h"

#include "base/figure.h"
#include "base/memory.h"
#include "gpu/bounds.h"
#include "gpu/launch.h"
#include "gpu/usage.h"

#include <string.h>

struct placement placement_at_home(const struct usage *usage, const struct launch *launch)
{
    return (struct placement){usage, usage->arch, launch ? *launch : NO_LAUNCH};
}

int bound_of(const struct placement *placement)
{
    const struct usage *usage = placement->usage;
    int required = shape_size(usage->bounds->required_block);
    if (required > 0)
        return required;
    return usage->is_compiled || usage->bounds->max_threads > 0 ? usage->bounds->max_threads
                                                                : placement->launch.max_threads;
}

/* A kernel with a required block can be launched as 1x1x1, which means "as compiled". */
static bool is_as_compiled(const struct placement *placement)
{
    return placement->launch.block_size == 1 &&
           shape_size(placement->usage->bounds->required_block) > 0;
}

int block_size_of(const struct placement *placement)
{
    if (placement->launch.block_size != UNKNOWN && !is_as_compiled(placement))
        return placement->launch.block_size;
    int bound = bound_of(placement);
    return bound > 0 ? MIN(bound, placement->gpu->max_block_size) : UNKNOWN;
}

bool breaks_bounds(const struct placement *placement)
{
    const struct launch *launch = &placement->launch;
    const struct shape *required = &placement->usage->bounds->required_block;
    int bound = bound_of(placement);
    if (launch->block_size == UNKNOWN || bound == 0 || is_as_compiled(placement))
        return false;
    if (shape_size(*required) == 0)
        return launch->block_size > bound;
    return launch->block_size != bound || (shape_size(launch->block) > 0 &&
                                           memcmp(&launch->block, required, sizeof *required) != 0);
}
