#include "check/outcome.h"

#include "base/memory.h"
#include "base/pool.h"
#include "gpu/launch.h"
#include "gpu/placement.h"
#include "model/status.h"

#include <stdlib.h>

const char *resource_name(enum resource resource)
{
    static const char *const names[] = {
        [RESOURCE_SMEM] = "smem",           [RESOURCE_CMEM] = "cmem",
        [RESOURCE_PARAMS] = "params",       [RESOURCE_REGISTERS] = "registers",
        [RESOURCE_SPILL] = "spill",         [RESOURCE_STACK] = "stack",
        [RESOURCE_OCCUPANCY] = "occupancy",
    };
    return names[resource];
}

struct placement placement_of(const struct result *result)
{
    struct placement placement =
        placement_at_home(result->entry->usage, shown_launch(result->launches));
    if (result->gpu)
        placement.gpu = result->gpu->arch;
    return placement;
}

struct result_list visits_of(const struct outcome *outcome, const struct result *result)
{
    return (struct result_list){
        .items = result->visit_count > 0 ? outcome->visits.items + result->first_visit : NULL,
        .count = result->visit_count};
}

void outcome_release(struct outcome *outcome)
{
    free(outcome->results.items);
    free(outcome->findings.items);
    free(outcome->visits.items);
    free(outcome->gpus.items);
    pool_destroy(outcome->values);
    FOR_EACH (struct pool *, values, outcome->values_of_parts)
        pool_destroy(*values);
    free(outcome->values_of_parts.items);
}

bool fails_the_check(const struct outcome *outcome, const struct finding *finding)
{
    return finding->severity == STATUS_ERROR || outcome->plan->policy->strict;
}
