#include "check/check.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/relay.h"
#include "baseline/comparison.h"
#include "check/findings.h"
#include "check/outcome.h"
#include "check/rules/budgets.h"
#include "check/rules/fixed_limits.h"
#include "check/rules/regressions.h"
#include "check/rules/shared_memory.h"
#include "check/rules/spills.h"
#include "check/rules/toolchain.h"
#include "check/rules/trust.h"
#include "check/rules/unused.h"
#include "check/subject.h"
#include "check/verdict.h"
#include "check/visits.h"
#include "gpu/gpu.h"
#include "gpu/launch.h"
#include "model/program.h"
#include "model/status.h"
#include "policy/launches.h"
#include "policy/plan.h"

#include <stdint.h>
#include <stdlib.h>

/* Threads check stretches of entries, each into an outcome of its own that shares only the results.
 * Those parts are added to the whole in order. */
enum { ENTRIES_PER_TURN = 2048 };

struct checker {
    struct outcome part;
    struct findings findings;
    struct visitor *visitor;
    struct launch_list launches;
};

/* The rules that no launch and no other GPU changes. Device functions get only the second list.
 * check_trust comes after all that call add_breach(), as it adds what those have not said. */
static rule_function *const kernel_rules[] = {check_static_smem_portability, check_fixed_limits};
static rule_function *const common_rules[] = {check_budgets, check_spills, check_trust,
                                              check_regressions};

static void start_outcome(struct outcome *outcome, const struct plan *plan,
                          const struct comparison *comparison)
{
    *outcome = (struct outcome){.plan = plan, .comparison = comparison, .values = pool_create()};
    FOR_EACH (const struct gpu, gpu, plan->policy->gpus)
        APPEND(outcome->gpus, (struct gpu_verdict){.gpu = gpu});
}

static void start_result(struct outcome *outcome, size_t index)
{
    const struct plan *plan = outcome->plan;
    const struct entry *entry = &plan->program->entries.items[index];
    if (outcome->comparison && outcome->comparison->partners[index].completed)
        entry = outcome->comparison->partners[index].completed;
    outcome->results.items[index] =
        (struct result){.entry = entry,
                        .launches = plan->launches[index],
                        .status = entry->refused ? STATUS_ERROR : STATUS_OK,
                        .is_selected = plan_selects(plan, entry),
                        .is_function = entry->is_function};
}

static void check_entry(struct checker *checker, size_t index)
{
    struct outcome *outcome = &checker->part;
    struct result *result = &outcome->results.items[index];
    const struct entry *entry = result->entry;
    struct subject subject = {.plan = outcome->plan,
                              .result = result,
                              .entry = entry,
                              .index = index,
                              .first_finding = outcome->findings.count,
                              .gpu = entry->usage->arch,
                              .settings = plan_settings(outcome->plan, entry, NULL)};
    if (outcome->comparison && outcome->comparison->partners[index].before.entry)
        subject.partner = &outcome->comparison->partners[index];
    struct launch_query query = launch_query_of(&subject);
    list_launches(&checker->launches, &query);
    subject.launches = checker->launches;
    subject.gpus = gpus_that_load(checker->visitor, &subject);

    result->first_visit = (uint32_t)outcome->visits.count;
    visit_gpus(checker->visitor, &subject);
    result->visit_count = (uint8_t)(outcome->visits.count - result->first_visit);
    if (!entry->is_function) {
        count_into_summary(&outcome->summary, &subject);
        for (size_t i = 0; i < COUNT(kernel_rules); i++)
            kernel_rules[i](&checker->findings, &subject);
    }
    for (size_t i = 0; i < COUNT(common_rules); i++)
        common_rules[i](&checker->findings, &subject);
}

static void start_checker(void *context, void *desk)
{
    const struct outcome *whole = context;
    struct checker *checker = desk;
    start_outcome(&checker->part, whole->plan, whole->comparison);
    checker->part.results.items = whole->results.items;
    checker->findings.outcome = &checker->part;
    checker->visitor = visitor_create(&checker->findings);
}

/* The whole points into the part's pool, so it takes that over. */
static void release_checker(void *context, void *desk)
{
    struct outcome *whole = context;
    struct checker *checker = desk;
    APPEND(whole->values_of_parts, checker->part.values);
    checker->part.values = NULL;
    checker->part.results.items = NULL;
    outcome_release(&checker->part);
    findings_release(&checker->findings);
    visitor_destroy(checker->visitor);
    free(checker->launches.items);
}

static void check_part(void *context, struct turn turn)
{
    (void)context;
    struct checker *checker = turn.desk;
    struct result *results = checker->part.results.items;
    prefaulted(&results[turn.first], (turn.end - turn.first) * sizeof *results);
    for (size_t i = turn.first; i < turn.end; i++) {
        start_result(&checker->part, i);
        if (results[i].is_selected)
            check_entry(checker, i);
    }
}

/* Leaves the part empty for its next turn. */
static void add_part(void *context, struct turn turn)
{
    struct outcome *whole = context, *part = &((struct checker *)turn.desk)->part;
    for (size_t i = turn.first; part->visits.count > 0 && i < turn.end; i++)
        whole->results.items[i].first_visit += (uint32_t)whole->visits.count;
    FOR_EACH (const struct result, visit, part->visits)
        APPEND(whole->visits, *visit);
    FOR_EACH (const struct finding, finding, part->findings)
        APPEND(whole->findings, *finding);
    part->visits.count = part->findings.count = 0;
    if (!whole->obstacle.cause)
        whole->obstacle = part->obstacle;
    move_counts(whole, part);
}

void check_program(struct outcome *outcome, const struct plan *plan,
                   const struct comparison *comparison)
{
    start_outcome(outcome, plan, comparison);
    size_t count = plan->program->entries.count;
    outcome->results = (struct result_list){allocate(count, sizeof(struct result)), count, count};
    struct findings *findings = &(struct findings){.outcome = outcome};
    if (plan->failure.text[0] != '\0')
        give_up(findings, plan->failure.text, NULL);
    if (comparison && comparison->failure.text[0] != '\0')
        give_up(findings, comparison->failure.text, NULL);
    /* The findings about notes come first, and read their entries' results. Those are started again
     * below, which loses nothing: no finding changes a result before sum_up(). */
    FOR_EACH (const struct note, note, plan->program->notes)
        if (note->entry != NO_INDEX)
            start_result(outcome, note->entry);
    check_notes(findings, plan);
    run_relay_on(plan->policy->threads,
                 (struct relay){count, ENTRIES_PER_TURN, outcome, sizeof(struct checker),
                                start_checker, .work = check_part, .use = add_part,
                                .clear_up = release_checker});
    check_unjoined_launches(findings, plan);
    if (comparison) {
        check_new_file_notes(findings, comparison);
        outcome->summary.not_rebuilt = comparison->not_rebuilt;
    }
    if ((outcome->summary.kernels > 0 || plan->policy->allow_empty) && !outcome->obstacle.cause)
        check_unused_settings(findings, plan);
    sum_up(findings);
    findings_release(findings);
}

void check_nothing(struct outcome *outcome, const struct plan *empty, const char *cause)
{
    start_outcome(outcome, empty, NULL);
    outcome->obstacle.cause = cause;
    outcome->summary.exit_status = EXIT_UNUSABLE;
}
