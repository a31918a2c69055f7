#include "report/report.h"

#include "base/memory.h"
#include "baseline/comparison.h"
#include "check/outcome.h"
#include "names/demangle.h"
#include "report/order.h"

#include <stdint.h>
#include <stdlib.h>

struct report *report_create(const struct outcome *outcome)
{
    struct report *report = allocate(1, sizeof *report);
    report->outcome = outcome;
    report->repository = repository_create();
    return report;
}

void report_destroy(struct report *report)
{
    demangler_release(&report->demangler);
    repository_destroy(report->repository);
    free(report->ordered.results.items);
    free(report->ordered.findings.items);
    free(report->ordered.changes.items);
    free(report);
}

struct report report_for_thread(const struct report *report)
{
    struct report copy = *report;
    copy.demangler = (struct demangler){0};
    return copy;
}

size_t report_threads(const struct report *report)
{
    return report->outcome->plan->policy->threads;
}

/* Each step follows a pointer that an earlier call has fetched. */
void prefetch_results(const struct result_refs *results, size_t index)
{
    enum { STEP = 4, LINE = 64 };
    if (index + 3 * STEP >= results->count)
        return;
    const struct result *const *ahead = results->items + index;
    __builtin_prefetch(ahead[3 * STEP]);
    __builtin_prefetch(ahead[2 * STEP]->entry);
    __builtin_prefetch(&ahead[2 * STEP]->entry->refused);
    prefetch_usage(ahead[STEP]->entry);
    __builtin_prefetch(ahead[STEP]->entry->name);
    __builtin_prefetch(atom_slice(ahead[STEP / 2]->entry->name).text +
                       MIN(LINE, ahead[STEP / 2]->entry->name->length));
}

bool is_shown(const struct result *result)
{
    return result->is_selected && !result->is_function;
}

struct ranked {
    size_t rank;
    const void *item; /* within one array, so its address is its order there */
};

static int by_rank(const void *a, const void *b)
{
    const struct ranked *one = a, *other = b;
    return one->rank != other->rank ? ORDER(one->rank, other->rank) : ORDER(one->item, other->item);
}

static void order_by_entry(struct report *report, const uint32_t *rank_of)
{
    const struct outcome *outcome = report->outcome;
    const struct result *results = outcome->results.items;
    ARRAY(struct ranked) ranked = {0};
    FOR_EACH (const struct finding, finding, outcome->findings)
        APPEND(ranked,
               (struct ranked){finding->result ? rank_of[finding->result - results] : 0, finding});
    SORT(ranked, by_rank);
    FOR_EACH (const struct ranked, finding, ranked)
        APPEND(report->ordered.findings, finding->item);
    ranked.count = 0;
    for (size_t i = 0; outcome->comparison && i < outcome->comparison->changes.count; i++) {
        const struct change *change = &outcome->comparison->changes.items[i];
        APPEND(ranked, (struct ranked){
                           change->index != NO_INDEX ? rank_of[change->index] : SIZE_MAX, change});
    }
    SORT(ranked, by_rank);
    FOR_EACH (const struct ranked, change, ranked)
        APPEND(report->ordered.changes, change->item);
    free(ranked.items);
}

const struct ordered *in_order(struct report *report)
{
    if (report->is_ordered)
        return &report->ordered;
    const struct outcome *outcome = report->outcome;
    struct result_refs *kept = &report->ordered.results;
    uint32_t *rank_of = allocate(outcome->results.count, sizeof *rank_of);
    kept->items = results_in_order(outcome);
    for (size_t i = 0; i < outcome->results.count; i++) {
        rank_of[kept->items[i] - outcome->results.items] = (uint32_t)i + 1;
        if (kept->items[i]->is_selected)
            kept->items[kept->count++] = kept->items[i];
    }
    order_by_entry(report, rank_of);
    free(rank_of);
    report->is_ordered = true;
    return &report->ordered;
}
