#include "check/visits.h"

#include "base/memory.h"
#include "base/pool.h"
#include "check/findings.h"
#include "check/outcome.h"
#include "check/rules/budgets.h"
#include "check/rules/fixed_limits.h"
#include "check/rules/gpus.h"
#include "check/rules/launches.h"
#include "check/rules/regressions.h"
#include "check/subject.h"
#include "gpu/arch.h"
#include "gpu/gpu.h"
#include "gpu/launch.h"
#include "gpu/target.h"
#include "gpu/usage.h"
#include "model/builds.h"
#include "model/program.h"
#include "policy/launches.h"
#include "policy/plan.h"
#include "policy/policy.h"

#include <stdlib.h>

/* The GPUs of --run-on that load some kernel of one target. */
struct target_gpus {
    const struct atom *target;
    gpu_set gpus;
};

struct visitor {
    struct findings *findings;
    struct builds *builds;
    struct launch_list launches;
    ARRAY(struct target_gpus) targets; /* filled when a device function first needs it */
    bool has_surveyed_targets;
};

struct visitor *visitor_create(struct findings *findings)
{
    struct visitor *visitor = allocate(1, sizeof *visitor);
    *visitor = (struct visitor){.findings = findings,
                                .builds = builds_create(findings->outcome->plan->program)};
    return visitor;
}

void visitor_destroy(struct visitor *visitor)
{
    builds_destroy(visitor->builds);
    free(visitor->launches.items);
    free(visitor->targets.items);
    free(visitor);
}

static bool has_target(const struct entry *entry)
{
    return usage_target(entry->usage).number > 0;
}

/* A kernel with no target is held to every GPU's limits, as any of them may load it. */
static struct load load_for(struct visitor *visitor, size_t index, const struct arch *gpu)
{
    if (!has_target(&visitor->findings->outcome->plan->program->entries.items[index]))
        return (struct load){LOADS_MACHINE_CODE, NULL};
    return load_of(visitor->builds, index, gpu);
}

static bool has_figures(enum load_kind kind)
{
    return kind == LOADS_MACHINE_CODE || kind == LOADS_ASSEMBLED_PTX || kind == LOADS_PTX;
}

static gpu_set gpus_of_arch(const struct gpu_list *named, const struct arch *arch)
{
    gpu_set gpus = 0;
    for (size_t i = 0; i < named->count; i++)
        gpus |= (gpu_set)(named->items[i].arch == arch) << i;
    return gpus;
}

static gpu_set gpus_of_kernel(struct visitor *visitor, size_t index)
{
    const struct gpu_list *named = &visitor->findings->outcome->plan->policy->gpus;
    gpu_set gpus = 0;
    for (size_t i = 0; i < named->count; i++)
        gpus |= (gpu_set)has_figures(load_for(visitor, index, named->items[i].arch).kind) << i;
    return gpus;
}

static struct target_gpus *find_target(struct visitor *visitor, const struct atom *target)
{
    FOR_EACH (struct target_gpus, known, visitor->targets)
        if (known->target == target)
            return known;
    return NULL;
}

static void survey_targets(struct visitor *visitor)
{
    const struct entry_list *entries = &visitor->findings->outcome->plan->program->entries;
    for (size_t i = 0; i < entries->count; i++) {
        const struct entry *entry = &entries->items[i];
        if (entry->is_function)
            continue;
        if (!find_target(visitor, entry->usage->target))
            APPEND(visitor->targets, (struct target_gpus){entry->usage->target, 0});
        find_target(visitor, entry->usage->target)->gpus |= gpus_of_kernel(visitor, i);
    }
    visitor->has_surveyed_targets = true;
}

/* A device function runs wherever the kernels of its target do. With no such kernel, that may be
 * anywhere. */
gpu_set gpus_that_load(struct visitor *visitor, const struct subject *home)
{
    if (home->plan->policy->gpus.count == 0)
        return 0;
    if (!home->entry->is_function)
        return gpus_of_kernel(visitor, home->index);
    if (!visitor->has_surveyed_targets)
        survey_targets(visitor);
    const struct target_gpus *known = find_target(visitor, home->entry->usage->target);
    return known ? known->gpus : EVERY_GPU;
}

static struct subject subject_on(struct visitor *visitor, const struct subject *home,
                                 const struct arch *gpu)
{
    struct subject away = *home;
    away.gpu = gpu;
    away.is_away = gpu != home->gpu;
    away.gpus = gpus_of_arch(&home->plan->policy->gpus, gpu);
    away.settings = plan_settings(home->plan, home->entry, away.is_away ? gpu : NULL);
    struct launch_query query = launch_query_of(&away);
    list_launches(&visitor->launches, &query);
    away.launches = visitor->launches;
    return away;
}

static void count_kernel(struct gpu_verdict *verdict, const struct entry *entry,
                         enum load_kind kind)
{
    if (!has_figures(kind) || !has_target(entry))
        verdict->neither++;
    else if (kind == LOADS_MACHINE_CODE)
        verdict->machine_code++;
    else
        verdict->ptx++;
}

/* All that depends on the GPU. At home, budgets are among the entry's own rules. */
static void check_on_gpu(struct visitor *visitor, const struct subject *subject,
                         const struct subject *home)
{
    if (!subject->entry->is_function) {
        check_launches(visitor->findings, subject);
        check_occupancy_regressions(visitor->findings, subject);
    }
    if (subject->is_away)
        check_budgets_away(visitor->findings, subject, home);
}

static void check_away(struct visitor *visitor, const struct subject *away,
                       const struct subject *home, struct load load)
{
    check_code_for_gpu(visitor->findings, away, load);
    if (away->is_away && has_figures(load.kind))
        check_on_gpu(visitor, away, home);
}

/* Models of one architecture differ only in their memory, so the first of them gets the findings
 * for all. */
static bool is_first_of_its_arch(const struct subject *away, size_t index)
{
    return (away->gpus & (((gpu_set)1 << index) - 1)) == 0;
}

static void visit_named_gpu(struct visitor *visitor, const struct subject *home, size_t index)
{
    struct outcome *outcome = visitor->findings->outcome;
    const struct gpu *gpu = outcome->gpus.items[index].gpu;
    struct load load = load_for(visitor, home->index, gpu->arch);
    if (load.kind == LOADS_ANOTHER_BUILD)
        return;
    struct subject away = subject_on(visitor, home, gpu->arch);
    struct launch_query query = launch_query_of(&away);
    bool is_launched_there = runs_on_gpu(&query);
    if (!is_launched_there &&
        (!has_figures(load.kind) || !launch_says_anything(largest_of(away.launches))))
        return;
    count_kernel(&outcome->gpus.items[index], home->entry, load.kind);
    if (is_first_of_its_arch(&away, index))
        check_away(visitor, &away, home, load);
    if (!has_figures(load.kind))
        return;
    check_stack_memory(visitor->findings, &away, gpu, (gpu_set)1 << index);
    APPEND(outcome->visits,
           (struct result){.entry = home->entry,
                           .launches = keep_launches(outcome->values, &visitor->launches, &query),
                           .gpu = gpu,
                           .is_selected = true,
                           .stands_in = load.kind == LOADS_PTX});
}

/* Nobody asked whether it has code for this GPU, so only the launches recorded for it count. */
static void visit_recording_gpu(struct visitor *visitor, const struct subject *home,
                                const struct arch *gpu)
{
    if (load_for(visitor, home->index, gpu).kind == LOADS_ANOTHER_BUILD)
        return;
    struct subject away = subject_on(visitor, home, gpu);
    away.launches.count = 0;
    FOR_EACH (const struct launch, launch, visitor->launches)
        if (launch->origin == LAUNCH_RECORDED)
            away.launches.items[away.launches.count++] = *launch;
    if (away.launches.count > 0)
        check_on_gpu(visitor, &away, home);
}

static bool has_recording(const struct recordings *recordings, const struct arch *gpu)
{
    FOR_EACH (const struct recording_gpu, recorded, recordings->gpus)
        if (recorded->ran_on == gpu->number || recorded->acted_as == gpu->number)
            return true;
    return false;
}

/* With no --run-on, a kernel that is kept to some GPUs must still be checked on those. */
static void visit_unnamed_gpus(struct visitor *visitor, const struct subject *home)
{
    const struct gpu_list *named = &home->plan->policy->gpus,
                          *only_on = named->count == 0 ? home->settings.only_on : NULL;
    if (!only_on && home->entry->launch_count == 0)
        return;
    size_t count;
    const struct arch *table = arch_table(&count);
    for (const struct arch *gpu = table; gpu < table + count; gpu++) {
        if (gpu == home->gpu || has_gpu_of(named, gpu))
            continue;
        if (only_on && has_gpu_of(only_on, gpu)) {
            struct load load = load_for(visitor, home->index, gpu);
            struct subject away = subject_on(visitor, home, gpu);
            if (load.kind != LOADS_ANOTHER_BUILD)
                check_away(visitor, &away, home, load);
        } else if (has_recording(&home->plan->program->recordings, gpu)) {
            visit_recording_gpu(visitor, home, gpu);
        }
    }
}

/* Only its budgets can differ from one GPU to the next. */
static void visit_function(struct visitor *visitor, const struct subject *home)
{
    const struct gpu_list *named = &home->plan->policy->gpus;
    for (size_t i = 0; i < named->count; i++) {
        if (!(home->gpus >> i & 1))
            continue;
        struct subject away = subject_on(visitor, home, named->items[i].arch);
        if (is_first_of_its_arch(&away, i))
            check_on_gpu(visitor, &away, home);
    }
}

/* Of the GPUs that load it, only those of its own target count here. With none, no copy is needed.
 */
static void visit_home(struct visitor *visitor, const struct subject *home)
{
    if (home->gpus == 0) {
        check_on_gpu(visitor, home, home);
        return;
    }
    struct subject at_home = *home;
    at_home.gpus &= gpus_of_arch(&home->plan->policy->gpus, home->gpu);
    check_on_gpu(visitor, &at_home, home);
}

void visit_gpus(struct visitor *visitor, const struct subject *home)
{
    if (home->entry->is_function) {
        visit_function(visitor, home);
        return;
    }
    visit_home(visitor, home);
    if (!home->entry->is_dropped) {
        for (size_t i = 0; i < home->plan->policy->gpus.count; i++)
            visit_named_gpu(visitor, home, i);
        visit_unnamed_gpus(visitor, home);
    }
    check_compatible_gpus(visitor->findings, home, visitor->builds);
}
