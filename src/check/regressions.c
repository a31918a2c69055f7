/* What became worse since the baseline. An ambiguous kernel is judged by the best of its
 * candidates, so that an unchanged tree never regresses by how its lines happened to mix. */
#include "checker.h"

#include <string.h>

struct placement placement_before(const struct subject *subject, const struct placement *now)
{
    struct placement before = {subject->before->usage, now->gpu, now->launch};
    const struct launch *then = subject->before->launch, *largest = subject->kernel->launch;
    /* An entry keeps only its largest launch. */
    if (then && then->dynamic_smem != UNKNOWN && largest &&
        now->launch.dynamic_smem == largest->dynamic_smem) {
        before.launch.dynamic_smem = then->dynamic_smem;
        before.launch.opt_in |= then->opt_in;
    }
    return before;
}

static struct finding *report_regression(struct checker *checker, const struct subject *subject,
                                         enum status severity, enum resource resource, int64_t now,
                                         int64_t before)
{
    struct finding *finding = add_finding(checker, subject->kernel, RULE_REGRESSION, severity);
    set_amounts(finding, resource, now, before);
    finding->help = rule_info(RULE_REGRESSION)->cures[0];
    struct buffer differences = {0};
    append_differences(&differences,
                       &(struct change){CHANGE_CHANGED, subject->before, subject->kernel, NULL},
                       "->");
    finding->detail = differences.length > 0 ? say(checker, "%s", differences.text) : NULL;
    free(differences.text);
    return finding;
}

static void check_occupancy_regression(struct checker *checker, const struct subject *subject,
                                       const struct usage *usage)
{
    struct placement now = placement_of(subject->kernel);
    now.usage = usage;
    struct placement before = placement_before(subject, &now);
    struct usage comparable = *before.usage;
    if (comparable.barriers == UNKNOWN) /* toolkits before 12.5 print none */
        comparable.barriers = usage->barriers;
    before.usage = &comparable;
    if (usage->registers == UNKNOWN || comparable.registers == UNKNOWN ||
        (usage->registers <= comparable.registers && usage->barriers <= comparable.barriers &&
         smem_needed(&now) <= smem_needed(&before)))
        return;
    if (now.launch.block_size != UNKNOWN) {
        int blocks = occupancy_of(&now).blocks_per_sm,
            blocks_before = occupancy_of(&before).blocks_per_sm;
        if (blocks < blocks_before)
            report_regression(checker, subject, STATUS_ERROR, RESOURCE_OCCUPANCY, blocks,
                              blocks_before)
                ->problem =
                say(checker, "fits %s of %d threads on an SM; in the baseline it fitted %d",
                    counted(blocks, "block").text, now.launch.block_size, blocks_before);
        return;
    }
    int largest = largest_block(usage, now.gpu),
        largest_before = largest_block(&comparable, now.gpu);
    int best = best_occupancy(&now), best_before = best_occupancy(&before);
    if (largest < largest_before)
        report_regression(checker, subject, STATUS_WARNING, RESOURCE_REGISTERS, largest,
                          largest_before)
            ->problem =
            say(checker, "launches with at most %s threads a block; in the baseline with %s",
                grouped(largest).text, grouped(largest_before).text);
    else if (best < best_before)
        report_regression(checker, subject, STATUS_WARNING, RESOURCE_OCCUPANCY, best, best_before)
            ->problem =
            say(checker, "reaches at most %d%% occupancy; in the baseline %d%%", best, best_before);
}

void check_regressions(struct checker *checker, const struct subject *subject)
{
    const struct kernel *kernel = subject->kernel, *before = subject->before;
    if (!before)
        return;
    const struct usage *usage = kernel->least ? kernel->least : kernel->usage;
    int32_t spill = usage_spill(usage), spill_before = usage_spill(before->usage);
    if (spill_before != UNKNOWN && spill > spill_before)
        report_regression(checker, subject, STATUS_ERROR, RESOURCE_SPILL, spill, spill_before)
            ->problem = say(checker, "spills %s; in the baseline it spilled %s",
                            counted(spill, "byte").text, grouped(spill_before).text);
    if (before->usage->performance_notes != UNKNOWN &&
        usage->performance_notes > before->usage->performance_notes)
        report_regression(checker, subject, STATUS_ERROR, RESOURCE_NONE, UNKNOWN, UNKNOWN)
            ->problem = "has a performance-loss note that it did not have in the baseline";
    if (!kernel->is_function && kernel->is_final == before->is_final)
        check_occupancy_regression(checker, subject, usage);
}

void check_file_notes(struct checker *checker)
{
    struct pool *known = pool_create();
    FOR_EACH (const char *, note, checker->baseline->file_notes)
        pool_add(known, *note, strlen(*note));
    FOR_EACH (const char *, note, checker->outcome->file_notes) {
        if (!pool_add(known, *note, strlen(*note)))
            continue;
        struct finding *finding = add_finding(checker, NULL, RULE_REGRESSION, STATUS_ERROR);
        finding->problem = say(checker, "the baseline did not have this note: %s", *note);
        finding->help = rule_info(RULE_REGRESSION)->cures[0];
    }
    pool_destroy(known);
}
