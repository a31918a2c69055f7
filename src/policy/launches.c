#include "policy/launches.h"

#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "gpu/arch.h"
#include "gpu/bounds.h"
#include "gpu/gpu.h"
#include "gpu/launch.h"
#include "gpu/target.h"
#include "model/program.h"
#include "policy/policy.h"
#include "policy/settings.h"

#include <assert.h>
#include <string.h>

static struct launch launch_of_settings(const struct settings *settings)
{
    const struct setting_rule *carveout = settings->winner[SETTING_CARVEOUT];
    const struct setting_rule *block = settings->winner[SETTING_BLOCK_SIZE];
    return (struct launch){
        .dynamic_smem = setting_amount(settings, SETTING_DYNAMIC_SMEM),
        .block_size = setting_amount(settings, SETTING_BLOCK_SIZE),
        .carveout = setting_amount(settings, SETTING_CARVEOUT),
        .block = block ? block->values[SETTING_BLOCK_SIZE].shape : (struct shape){0},
        .max_dynamic_smem = UNKNOWN,
        .carveout_is_percent = carveout && carveout->values[SETTING_CARVEOUT].is_percent,
        .opt_in = setting_amount(settings, SETTING_OPT_IN) == 1,
    };
}

static bool sets_a_launch(const struct settings *settings)
{
    return settings->winner[SETTING_DYNAMIC_SMEM] || settings->winner[SETTING_OPT_IN] ||
           settings->winner[SETTING_BLOCK_SIZE] || settings->winner[SETTING_CARVEOUT];
}

/* A program that sizes its launches by the GPU does the same on all with one limit. */
static bool speaks_for(struct recording_gpu recorded, const struct arch *gpu)
{
    int seen_as = recorded.acted_as ? recorded.acted_as : recorded.ran_on;
    return recorded.ran_on == gpu->number ||
           arch_of((struct target){seen_as, 0})->smem_opt_in == gpu->smem_opt_in;
}

/* What the recordings say of one kernel on one GPU. */
struct coverage {
    bool has_own_runs; /* some ran on it, acted as it or saw its limit; with none, all runs count */
    bool has_launch;   /* the runs that count launched this kernel */
    bool has_namesake; /* its own runs launched a kernel of this name, perhaps another */
    bool is_binding;   /* it ran, was acted or is named, so a launch that cannot fit is an error */
};

static bool counts(const struct launch *launch, struct coverage coverage, const struct arch *gpu)
{
    return !coverage.has_own_runs ||
           speaks_for((struct recording_gpu){launch->ran_on, launch->acted_as}, gpu);
}

static struct coverage coverage_of(const struct launch_query *query)
{
    struct coverage coverage = {.is_binding = has_gpu_of(&query->policy->gpus, query->gpu)};
    const struct recordings *recordings = &query->program->recordings;
    size_t name = query->entry->name->id;
    uint64_t launchers =
        name < recordings->gpus_of_name.count ? recordings->gpus_of_name.items[name] : 0;
    FOR_EACH (const struct recording_gpu, recorded, recordings->gpus) {
        bool is_own = speaks_for(*recorded, query->gpu);
        coverage.has_own_runs |= is_own;
        coverage.has_namesake |= is_own && launchers & 1;
        launchers >>= 1;
        coverage.is_binding |= recorded->ran_on == query->gpu->number ||
                               recorded->acted_as == query->gpu->number ||
                               !arch_numbered(recorded->ran_on);
    }
    struct launch_list own = launches_of(query->program, query->entry);
    FOR_EACH (const struct launch, launch, own)
        coverage.has_launch |=
            launch->origin == LAUNCH_RECORDED && counts(launch, coverage, query->gpu);
    return coverage;
}

static bool is_kept_to_other_gpus(const struct launch_query *query)
{
    const struct gpu_list *only_on = query->settings->only_on;
    return only_on && query->gpu->number > 0 && !has_gpu_of(only_on, query->gpu);
}

/* An autotuner tries several kernels of one name. The GPU's own runs show which it takes there. */
static bool was_passed_over(const struct launch_query *query, struct coverage coverage)
{
    return query->entry->is_for_every_gpu && query->gpu != query->entry->usage->arch &&
           coverage.has_namesake && !coverage.has_launch;
}

bool runs_on_gpu(const struct launch_query *query)
{
    if (is_kept_to_other_gpus(query))
        return false;
    struct launch_list own = launches_of(query->program, query->entry);
    if (own.count > 0 && was_passed_over(query, coverage_of(query)))
        return false;
    /* A build holds the kernel for other GPUs too, whatever its library picked on one. */
    bool has_build = !query->program->recordings.are_the_input;
    FOR_EACH (const struct launch, launch, own)
        if (launch_is_meant_for(launch, query->gpu) || (launch->is_for_its_gpu_alone && has_build))
            return true;
    return own.count == 0;
}

static bool is_listed(const struct launch *launch, struct coverage coverage,
                      const struct launch_query *query)
{
    bool gives_way = launch->origin == LAUNCH_RECORDED && coverage.has_launch &&
                     !counts(launch, coverage, query->gpu);
    if (launch->failure && launch->ran_on == query->gpu->number) /* whatever "only_on" claims */
        return true;
    return launch_is_meant_for(launch, query->gpu) && !gives_way &&
           !was_passed_over(query, coverage) && !is_kept_to_other_gpus(query);
}

static void list_own_launches(struct launch_list *list, const struct launch_query *query)
{
    struct launch_list own = launches_of(query->program, query->entry);
    struct coverage coverage = coverage_of(query);
    FOR_EACH (const struct launch, launch, own) {
        if (!is_listed(launch, coverage, query))
            continue;
        APPEND(*list, *launch);
        LAST(*list).is_advisory =
            launch->origin == LAUNCH_RECORDED && !(coverage.is_binding && coverage.has_launch);
    }
}

void list_launches(struct launch_list *list, const struct launch_query *query)
{
    list->count = 0;
    if (query->entry->launch_count == 0 && !sets_a_launch(query->settings)) {
        APPEND(*list, NO_LAUNCH);
        return;
    }
    struct launch by_settings =
        is_kept_to_other_gpus(query) ? NO_LAUNCH : launch_of_settings(query->settings);
    if (query->entry->launch_count > 0)
        list_own_launches(list, query);
    FOR_EACH (struct launch, launch, *list) {
        launch->carveout = by_settings.carveout;
        launch->carveout_is_percent = by_settings.carveout_is_percent;
        if (launch->block_size == UNKNOWN) {
            launch->block_size = by_settings.block_size;
            launch->block = by_settings.block;
        }
    }
    if (list->count == 0 || launch_says_anything(&by_settings))
        APPEND(*list, by_settings);
}

const struct launch *largest_of(struct launch_list launches)
{
    assert(launches.count > 0);
    const struct launch *largest = launches.items;
    FOR_EACH (const struct launch, launch, launches)
        if (launch->dynamic_smem > largest->dynamic_smem ||
            (launch->dynamic_smem == largest->dynamic_smem &&
             launch->block_size > largest->block_size))
            largest = launch;
    return largest;
}

const struct launch_set *keep_launches(struct pool *pool, struct launch_list *list,
                                       const struct launch_query *query)
{
    struct launch *largest = list->items + (largest_of(*list) - list->items), shown = *largest;
    memmove(list->items + 1, list->items, (size_t)(largest - list->items) * sizeof shown);
    list->items[0] = shown;
    struct launch_list own = launches_of(query->program, query->entry);
    if (own.count == 0 && !launch_says_anything(&shown))
        return NULL;
    struct coverage coverage = coverage_of(query);
    FOR_EACH (const struct launch, launch, own)
        if (!is_listed(launch, coverage, query))
            APPEND(*list, *launch);
    return pool_array(pool, list->items, list->count, sizeof *list->items);
}
