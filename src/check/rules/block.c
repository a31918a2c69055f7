#include "check/rules/block.h"

#include "base/figure.h"
#include "base/wording.h"
#include "check/breach.h"
#include "check/catalogue.h"
#include "check/findings.h"
#include "check/outcome.h"
#include "check/subject.h"
#include "gpu/bounds.h"
#include "gpu/launch.h"
#include "gpu/occupancy.h"
#include "gpu/placement.h"
#include "gpu/usage.h"

static int most_registers_for(const struct placement *placement)
{
    struct usage leaner = *placement->usage;
    while (leaner.registers > 1 &&
           largest_block_by_registers(&leaner, placement->gpu) < placement->launch.block_size)
        leaner.registers--;
    return leaner.registers;
}

static bool is_too_large(struct placement placement)
{
    if (placement.launch.block_size == UNKNOWN)
        return false;
    int largest = largest_block_by_registers(placement.usage, placement.gpu);
    return largest != UNKNOWN && placement.launch.block_size > largest;
}

static void report_bounds(struct findings *findings, const struct subject *subject,
                          const struct placement *placement)
{
    const struct launch *launch = &placement->launch;
    struct shape required = placement->usage->bounds->required_block;
    struct finding finding =
        finding_with(RULE_LAUNCH_BOUNDS, RESOURCE_NONE, launch->block_size, bound_of(placement));
    struct number_text block =
        shape_size(launch->block) > 0 ? shape_text(launch->block) : grouped(launch->block_size);
    if (shape_size(required) > 0) {
        finding.problem = say(findings, "is launched with %s threads; it requires a block of %s",
                              block.text, shape_text(required).text);
        finding.help =
            say(findings, "launch it with a block of exactly %s", shape_text(required).text);
    } else {
        finding.problem =
            say(findings, "is launched with %s threads; its __launch_bounds__ allow %s", block.text,
                grouped(finding.limit).text);
        finding.help = say(findings, "launch with at most %s threads, or raise the bound",
                           grouped(finding.limit).text);
    }
    add_launch_breach(findings, subject, launch, finding, true);
}

bool check_block(struct findings *findings, const struct subject *subject,
                 const struct placement *placement)
{
    if (breaks_bounds(placement)) {
        report_bounds(findings, subject, placement);
        return true;
    }
    if (!is_too_large(*placement))
        return false;
    int threads = placement->launch.block_size,
        largest = largest_block_by_registers(placement->usage, placement->gpu);
    struct finding finding =
        finding_with(RULE_REGISTER_OVERRUN, RESOURCE_REGISTERS, threads, largest);
    if (threads > placement->gpu->max_block_size) {
        finding.problem =
            say(findings, "is launched with %s threads; no block there can have more than %s",
                grouped(threads).text, grouped(placement->gpu->max_block_size).text);
        finding.help = say(findings, "launch with at most %s threads", grouped(largest).text);
    } else {
        finding.problem =
            say(findings, "is launched with %s threads; its %d registers a thread allow %s",
                grouped(threads).text, placement->usage->registers, grouped(largest).text);
        finding.help = say(findings,
                           "launch with at most %s threads, or add __launch_bounds__(%d), which "
                           "holds it to %d registers",
                           grouped(largest).text, threads, most_registers_for(placement));
    }
    add_launch_breach(findings, subject, &placement->launch, finding,
                      is_too_large(at_best(subject, *placement)));
    return true;
}
