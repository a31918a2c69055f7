#include "baseline/comparison.h"

#include "base/error.h"
#include "base/figure.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "baseline/baseline.h"
#include "baseline/differences.h"
#include "baseline/file_notes.h"
#include "baseline/pairing.h"
#include "baseline/sources.h"
#include "gpu/launch.h"
#include "gpu/target.h"
#include "gpu/usage.h"
#include "model/program.h"
#include "policy/launches.h"
#include "policy/plan.h"
#include "policy/policy.h"

#include <stdlib.h>

/* The targets and the kinds of input, log or compiled file, that one side has. */
struct kinds {
    struct pool *targets; /* their ranks */
    bool has_logged, has_compiled;
};

struct comparer {
    struct comparison *comparison;
    const struct plan *plan;
    struct plan selection; /* of the baseline */
    struct sources sources;
    struct pairs pairs;
    bool *is_paired, *is_settled; /* by entry of the baseline; a guess settles nothing */
    struct kinds kinds_before, kinds_after;
    struct launch_list launches;
};

const char *change_kind_name(enum change_kind kind)
{
    static const char *const names[] = {
        [CHANGE_ADDED] = "added", [CHANGE_REMOVED] = "removed", [CHANGE_CHANGED] = "changed"};
    return names[kind];
}

const struct entry *change_subject(const struct change *change)
{
    return change->after.entry ? change->after.entry : change->before.entry;
}

static struct version stored_version(const struct baseline *baseline, size_t index)
{
    struct stored_facts facts = stored_facts_of(baseline, index);
    return (struct version){&baseline->program.entries.items[index], facts.launches, facts.status};
}

static const struct launch_set *launches_under(struct comparer *comparer,
                                               const struct entry *before,
                                               const struct settings *settings)
{
    struct launch_query query = {comparer->plan->policy, &comparer->comparison->baseline->program,
                                 before, settings, before->usage->arch};
    list_launches(&comparer->launches, &query);
    return keep_launches(comparer->comparison->values, &comparer->launches, &query);
}

static const struct launch_set *own_launches(struct comparer *comparer, const struct pair *pair)
{
    struct version before = stored_version(comparer->comparison->baseline, pair->before);
    return before.entry->launch_count > 0
               ? launches_under(comparer, before.entry, &(struct settings){0})
               : before.launches;
}

/* A baseline that is no report has no settings of its own, so it is shown with its partner's. */
static struct version version_before(struct comparer *comparer, const struct pair *pair)
{
    const struct baseline *baseline = comparer->comparison->baseline;
    const struct entry *after = &comparer->plan->program->entries.items[pair->after];
    struct version before = stored_version(baseline, pair->before);
    if (!baseline->is_report && !after->is_function &&
        (before.entry->launch_count > 0 || plan_may_launch(comparer->plan, after))) {
        struct settings settings = plan_settings(comparer->plan, after, NULL);
        before.launches = launches_under(comparer, before.entry, &settings);
    }
    return before;
}

static struct version version_after(const struct comparer *comparer, size_t index)
{
    const struct entry *completed = comparer->comparison->partners[index].completed;
    return (struct version){.entry = completed ? completed
                                               : &comparer->plan->program->entries.items[index],
                            .launches = comparer->plan->launches[index]};
}

static struct entry *copy_entry(struct comparison *comparison, const struct entry *entry)
{
    APPEND(comparison->copies, allocate(1, sizeof *entry));
    *LAST(comparison->copies) = *entry;
    return LAST(comparison->copies);
}

/* An incremental build links again what it did not compile again. If the linker's figures are the
 * baseline's, so are the spills, which only the compiler prints. */
static const struct entry *complete(struct comparison *comparison, const struct entry *linked,
                                    const struct entry *before)
{
    struct usage usage = *linked->usage;
    if (usage.registers != before->usage->registers || usage.stack != before->usage->stack)
        return NULL;
    usage.stack_frame = before->usage->stack_frame;
    usage.spill_stores = before->usage->spill_stores;
    usage.spill_loads = before->usage->spill_loads;
    usage.performance_notes = before->usage->performance_notes;
    struct entry *completed = copy_entry(comparison, linked);
    completed->lacks_notes = before->lacks_notes;
    completed->usage = pool_value(comparison->values, &usage, sizeof usage);
    completed->sources = before->sources;
    return completed;
}

/* Spills that are not known are not none, so a partner that shows them is the stricter. */
static bool is_stricter(const struct entry *one, const struct entry *other)
{
    int32_t spill = usage_spill(one->usage), other_spill = usage_spill(other->usage);
    return spill != UNKNOWN && (other_spill == UNKNOWN || spill < other_spill);
}

/* The baseline has its entries in another order, so each would wait for memory. */
static void prefetch_pairs(const struct comparer *comparer, const struct pair *pair)
{
    enum { STEP = 8 };
    const struct baseline *baseline = comparer->comparison->baseline;
    if (&LAST(comparer->pairs) - pair < 2 * STEP)
        return;
    __builtin_prefetch(&baseline->program.entries.items[pair[2 * STEP].before]);
    if (baseline->is_report)
        __builtin_prefetch(&baseline->stored.items[pair[2 * STEP].before]);
    prefetch_usage(&baseline->program.entries.items[pair[STEP].before]);
}

/* Where one entry stands for several of the baseline, it is held to the one that spilled least. */
static void choose_partners(struct comparer *comparer)
{
    struct comparison *comparison = comparer->comparison;
    FOR_EACH (const struct pair, pair, comparer->pairs) {
        prefetch_pairs(comparer, pair);
        struct partner *partner = &comparison->partners[pair->after];
        struct version before = version_before(comparer, pair);
        if (!partner->before.entry || is_stricter(before.entry, partner->before.entry))
            *partner = (struct partner){before, own_launches(comparer, pair), pair->guess, NULL};
    }
    for (size_t i = 0; i < comparer->plan->program->entries.count; i++) {
        struct partner *partner = &comparison->partners[i];
        const struct entry *entry = &comparer->plan->program->entries.items[i];
        if (partner->before.entry && entry->is_only_linked && !partner->guess)
            partner->completed = complete(comparison, entry, partner->before.entry);
    }
}

static struct kinds kinds_of(const struct plan *plan)
{
    struct kinds kinds = {.targets = pool_create()};
    const struct atom *latest = NULL;
    FOR_EACH (const struct entry, entry, plan->program->entries) {
        kinds.has_compiled |= entry->usage->is_compiled;
        kinds.has_logged |= !entry->lacks_notes || !entry->usage->is_compiled;
        if (entry->is_function || (latest && entry->usage->target == latest))
            continue;
        int rank = target_rank(usage_target(entry->usage));
        pool_add(kinds.targets, &rank, sizeof rank);
        latest = entry->usage->target;
    }
    return kinds;
}

static bool has_target_of(const struct kinds *kinds, const struct entry *entry)
{
    int rank = target_rank(usage_target(entry->usage));
    return pool_find(kinds->targets, (struct slice){(const char *)&rank, sizeof rank});
}

/* A log and a compiled file list different device functions. */
static bool could_show(const struct kinds *kinds, const struct entry *entry)
{
    return !entry->is_function ||
           (entry->usage->is_compiled ? kinds->has_compiled : kinds->has_logged);
}

/* Most device functions are the toolkit's own, and come and go with no cost to report. */
static bool is_worth_listing(const struct entry *entry, const struct kinds *other_side)
{
    return could_show(other_side, entry) &&
           (!entry->is_function || entry->usage->stack > 0 || usage_spill(entry->usage) > 0);
}

static void list_changed(struct comparer *comparer)
{
    FOR_EACH (const struct pair, pair, comparer->pairs) {
        prefetch_pairs(comparer, pair);
        struct change change = {CHANGE_CHANGED, pair->after, version_before(comparer, pair),
                                version_after(comparer, pair->after), pair->guess};
        struct differences differences;
        find_differences(&differences, &change.before, &change.after);
        if (differences.count > 0)
            APPEND(comparer->comparison->changes, change);
        comparer->is_paired[pair->before] = true;
        comparer->is_settled[pair->before] |= !pair->guess || pair->has_same_figures;
    }
}

static void list_added(struct comparer *comparer)
{
    const struct entry_list *entries = &comparer->plan->program->entries;
    for (uint32_t i = 0; i < entries->count; i++)
        if (!comparer->comparison->partners[i].before.entry &&
            plan_selects(comparer->plan, &entries->items[i]) &&
            is_worth_listing(&entries->items[i], &comparer->kinds_before))
            APPEND(comparer->comparison->changes,
                   (struct change){
                       .kind = CHANGE_ADDED, .index = i, .after = version_after(comparer, i)});
}

static void list_removed(struct comparer *comparer)
{
    struct comparison *comparison = comparer->comparison;
    const struct entry_list *entries = &comparison->baseline->program.entries;
    for (size_t i = 0; i < entries->count; i++) {
        const struct entry *entry = &entries->items[i];
        if (comparer->is_paired[i] || !plan_selects(&comparer->selection, entry))
            continue;
        bool is_proven = entry->sources && comparer->sources.are_known;
        bool is_gone = may_be_rebuilt(&comparer->sources, entry) &&
                       comparer->plan->program->entries.count > 0 &&
                       (is_proven || !stored_facts_of(comparison->baseline, i).is_carried);
        if (is_gone && is_worth_listing(entry, &comparer->kinds_after))
            APPEND(comparison->changes,
                   (struct change){.kind = CHANGE_REMOVED,
                                   .index = NO_INDEX,
                                   .before = stored_version(comparison->baseline, i)});
        comparison->not_rebuilt += !is_gone && !entry->is_function;
    }
}

/* Only its very source, compiled again for its target, proves that a kernel is gone. One that has
 * a partner is replaced in each source that was compiled. */
static bool is_replaced_in(const struct comparer *comparer, size_t index, const struct atom *source)
{
    const struct entry *entry = &comparer->comparison->baseline->program.entries.items[index];
    enum source_state state = state_of_source(&comparer->sources, source);
    if (comparer->is_paired[index])
        return state != SOURCE_UNTOUCHED;
    return state == SOURCE_REBUILT && plan_selects(&comparer->selection, entry) &&
           could_show(&comparer->kinds_after, entry) &&
           has_target_of(&comparer->kinds_after, entry);
}

static void list_unseen(struct comparer *comparer)
{
    struct comparison *comparison = comparer->comparison;
    struct label_list left = {0};
    for (size_t i = 0; i < comparison->baseline->program.entries.count; i++) {
        struct version version = stored_version(comparison->baseline, i);
        const struct labels *sources = version.entry->sources;
        bool is_proven = sources && comparer->sources.are_known;
        for (size_t j = 0; is_proven && j < sources->count; j++)
            if (!is_replaced_in(comparer, i, sources->items[j]))
                APPEND(left, sources->items[j]);
        if (is_proven ? left.count == 0 : comparer->is_settled[i])
            continue;
        if (is_proven && left.count < sources->count) {
            struct entry *rest = copy_entry(comparison, version.entry);
            rest->sources = labels_keep(comparison->values, &left);
            version.entry = rest;
        }
        left.count = 0;
        APPEND(comparison->unseen, version);
    }
    free(left.items);
}

static bool share_a_target(const struct kinds *one, const struct kinds *other)
{
    for (size_t id = 0; id < pool_count(one->targets); id++)
        if (pool_find(other->targets, atom_slice(pool_at(one->targets, id))))
            return true;
    return false;
}

#define WRITE_ANOTHER "write a new one from a full build, with `--no-baseline --report json=FILE`"

/* Against such a baseline every kernel would look new, and nothing would be compared. */
static void check_baseline_is_of_use(struct comparer *comparer)
{
    struct error *failure = &comparer->comparison->failure;
    if (pool_count(comparer->kinds_after.targets) == 0)
        return;
    if (comparer->comparison->baseline->is_of_failed_build)
        fail(failure, "the baseline is from a build that failed or was cut off, so it lacks "
                      "kernels; " WRITE_ANOTHER);
    else if (pool_count(comparer->kinds_before.targets) == 0)
        fail(failure, "the baseline has no kernels, so nothing was compared; " WRITE_ANOTHER);
    else if (!share_a_target(&comparer->kinds_before, &comparer->kinds_after))
        fail(failure, "the baseline has no target in common with this build, so nothing was "
                      "compared; " WRITE_ANOTHER);
}

void compare(struct comparison *comparison, const struct plan *plan,
             const struct baseline *baseline)
{
    *comparison = (struct comparison){
        .baseline = baseline,
        .partners = allocate(plan->program->entries.count, sizeof *comparison->partners),
        .values = pool_create()};
    struct comparer comparer = {
        .comparison = comparison,
        .plan = plan,
        .sources = sources_create(&baseline->program, plan->program),
        .is_paired = allocate(baseline->program.entries.count, sizeof(bool)),
        .is_settled = allocate(baseline->program.entries.count, sizeof(bool)),
        .kinds_after = kinds_of(plan),
    };
    /* The baseline gets a plan of its own, so that a pattern does not count as used when it matches
     * only kernels that are gone. */
    plan_create_selection(&comparer.selection, plan->policy, &baseline->program);
    comparer.kinds_before = kinds_of(&comparer.selection);
    comparison->failure = comparer.selection.failure;
    check_baseline_is_of_use(&comparer);
    if (pair_entries(&comparer.pairs, baseline, &comparer.selection, plan, &comparer.sources,
                     &comparison->failure)) {
        choose_partners(&comparer);
        list_changed(&comparer);
        list_added(&comparer);
        list_removed(&comparer);
    }
    list_unseen(&comparer);
    if (comparer.kinds_before.has_logged)
        list_new_file_notes(&comparison->new_file_notes, plan, &baseline->program);

    plan_release(&comparer.selection);
    sources_release(&comparer.sources);
    free(comparer.pairs.items);
    free(comparer.is_paired);
    free(comparer.is_settled);
    pool_destroy(comparer.kinds_before.targets);
    pool_destroy(comparer.kinds_after.targets);
    free(comparer.launches.items);
}

void comparison_release(struct comparison *comparison)
{
    FOR_EACH (struct entry *, copy, comparison->copies)
        free(*copy);
    free(comparison->copies.items);
    free(comparison->partners);
    free(comparison->changes.items);
    free(comparison->unseen.items);
    free(comparison->new_file_notes.items);
    pool_destroy(comparison->values);
}
