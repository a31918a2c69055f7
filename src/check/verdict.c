#include "check/verdict.h"

#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "check/catalogue.h"
#include "check/findings.h"
#include "check/outcome.h"
#include "check/subject.h"
#include "gpu/launch.h"
#include "gpu/occupancy.h"
#include "gpu/placement.h"
#include "gpu/usage.h"
#include "model/program.h"
#include "model/status.h"
#include "policy/plan.h"
#include "policy/policy.h"

#include <stdint.h>

/* A compiled kernel whose registers forbid the largest block fails if some launch asks for one. */
static bool is_narrow(const struct subject *subject, const struct launch *launch)
{
    const struct usage *usage = subject->entry->usage;
    if (!usage->is_compiled)
        return false;
    struct placement placement = placement_with(subject, launch);
    int largest = largest_block_at_home(usage);
    return block_size_of(&placement) == UNKNOWN && subject->entry->launch_count == 0 &&
           largest != UNKNOWN && largest < usage->arch->max_block_size;
}

static void name_narrow(struct summary *summary, const struct atom *name)
{
    size_t place = 0;
    while (place < COUNT(summary->narrow_names) && summary->narrow_names[place] &&
           summary->narrow_names[place] != name)
        place++;
    if (place < COUNT(summary->narrow_names))
        summary->narrow_names[place] = name;
}

static bool is_picked_for_another_gpu(const struct subject *subject)
{
    struct launch_list own = launches_of(subject->plan->program, subject->entry);
    FOR_EACH (const struct launch, launch, own)
        FOR_EACH (const struct gpu, gpu, subject->plan->policy->gpus)
            if (launch->is_for_its_gpu_alone && !launch_is_meant_for(launch, gpu->arch))
                return true;
    return false;
}

void count_into_summary(struct summary *summary, const struct subject *subject)
{
    const struct entry *entry = subject->entry;
    const struct launch *launch = shown_launch(subject->result->launches);
    bool has_size = launch && launch->dynamic_smem != UNKNOWN;
    summary->kernels++;
    summary->dropped += entry->is_dropped;
    summary->launched += has_size;
    summary->picked += is_picked_for_another_gpu(subject);
    summary->static_only += !has_size && !entry->usage->has_no_dynamic_smem;
    summary->assumed_whole +=
        entry->is_assumed_whole && (launch || has_budget_on_final_figures(subject));
    if (is_narrow(subject, launch)) {
        summary->narrow++;
        name_narrow(summary, entry->name);
    }
}

void move_counts(struct outcome *whole, struct outcome *part)
{
    struct summary *sum = &whole->summary;
    const struct summary *more = &part->summary;
    sum->kernels += more->kernels;
    sum->dropped += more->dropped;
    sum->launched += more->launched;
    sum->picked += more->picked;
    sum->static_only += more->static_only;
    sum->assumed_whole += more->assumed_whole;
    sum->narrow += more->narrow;
    for (size_t i = 0; i < COUNT(more->narrow_names) && more->narrow_names[i]; i++)
        name_narrow(sum, more->narrow_names[i]);
    part->summary = (struct summary){0};
    for (size_t i = 0; i < part->gpus.count; i++) {
        struct gpu_verdict *verdict = &whole->gpus.items[i], *its_part = &part->gpus.items[i];
        verdict->machine_code += its_part->machine_code;
        verdict->ptx += its_part->ptx;
        verdict->neither += its_part->neither;
        *its_part = (struct gpu_verdict){.gpu = its_part->gpu};
    }
}

static struct obstacle explain_selection(const struct policy *policy)
{
    const char *cause = "--only and --exclude leave no kernel to check";
    if (policy->exclude.count == 0)
        cause = "--only leaves no kernel to check";
    else if (policy->only.count == 0)
        cause = "--exclude leaves no kernel to check";
    return (struct obstacle){
        cause, "patterns are searched in the demangled and the mangled name, and case matters"};
}

static struct obstacle explain_emptiness(struct findings *findings)
{
    const struct plan *plan = findings->outcome->plan;
    const struct program *program = plan->program;
    FOR_EACH (const struct entry, entry, program->entries)
        if (!entry->is_function && !plan_selects_name(plan, entry->name))
            return explain_selection(plan->policy);
    if (plan->policy->only_targets.count > 0)
        return (struct obstacle){"no kernel was built for a target of --only-arch",
                                 "leave it out to see the targets, or pass --allow-empty"};
    if (!program->saw_text && !program->is_from_command && !program->has_compiled_file)
        return (struct obstacle){
            "the input is empty",
            "compile with -Xptxas -v and add 2>&1, as ptxas writes to standard error"};
    FOR_EACH (const struct note, note, program->notes)
        if (note->diagnostic.file && note->diagnostic.help)
            return (struct obstacle){say(findings, "no kernel found: %s %s",
                                         note->diagnostic.file->text, note->diagnostic.text->text),
                                     note->diagnostic.help};
    if (program->has_compiled_file)
        return (struct obstacle){"the compiled files hold no kernel's machine code",
                                 "for PTX pass --assemble, or else pass --allow-empty"};
    if (program->is_from_command)
        return (struct obstacle){"the command compiled no kernel for a real GPU",
                                 "name its compiled files before the --, rebuild what is up to "
                                 "date, give clang -Xcuda-ptxas -v, or pass --allow-empty"};
    return (struct obstacle){"no kernel found",
                             "compile with -Xptxas -v (with clang, -Xcuda-ptxas -v) and add 2>&1, "
                             "rebuild what is up to date, or pass --allow-empty"};
}

/* A library's recorded launches hold only for the GPU that ran them, and --only-arch may leave out
 * the build that a GPU loads. So there may be nothing left to check it on. */
static void check_each_gpu_was_checked(struct findings *findings)
{
    const struct outcome *outcome = findings->outcome;
    bool is_recorded = outcome->plan->program->recordings.are_the_input;
    if (outcome->summary.kernels == 0 ||
        (!is_recorded && outcome->plan->policy->only_targets.count == 0))
        return;
    for (size_t i = 0; i < outcome->gpus.count; i++) {
        const struct gpu_verdict *verdict = &outcome->gpus.items[i];
        if (verdict->machine_code + verdict->ptx + verdict->neither > 0)
            continue;
        struct finding finding = finding_of(RULE_UNCHECKED_CODE);
        finding.gpus = (gpu_set)1 << i;
        finding.problem = say(
            findings, "%s was not checked: %s", verdict->gpu->name,
            is_recorded ? "every launch is of a library that picks its kernels by the GPU's model"
                        : "--only-arch leaves out the builds that it would load");
        finding.help = is_recorded ? "record a run on that GPU" : "add its target to --only-arch";
        add_finding(findings, finding);
    }
}

static void raise_status(struct result *result, enum status severity)
{
    result->status = (uint8_t)MAX(result->status, severity);
}

static void count_finding(struct outcome *outcome, const struct finding *finding)
{
    outcome->summary.errors += finding->severity == STATUS_ERROR;
    outcome->summary.warnings += finding->severity == STATUS_WARNING;
    for (size_t i = 0; i < outcome->gpus.count; i++) {
        bool counts = finding->gpus >> i & 1;
        outcome->gpus.items[i].errors += counts && finding->severity == STATUS_ERROR;
        outcome->gpus.items[i].warnings += counts && finding->severity == STATUS_WARNING;
    }
    if (!finding->result)
        return;
    raise_status(&outcome->results.items[finding->result - outcome->results.items],
                 finding->severity);
    struct result_list visits = visits_of(outcome, finding->result);
    FOR_EACH (struct result, visit, visits)
        if (finding->gpus >> (visit->gpu - outcome->plan->policy->gpus.items) & 1)
            raise_status(visit, finding->severity);
}

void sum_up(struct findings *findings)
{
    struct outcome *outcome = findings->outcome;
    const struct policy *policy = outcome->plan->policy;
    struct summary *summary = &outcome->summary;
    check_each_gpu_was_checked(findings);
    FOR_EACH (const struct finding, finding, outcome->findings)
        count_finding(outcome, finding);
    if (summary->kernels == 0 && !policy->allow_empty && summary->errors == 0 &&
        !outcome->obstacle.cause)
        outcome->obstacle = explain_emptiness(findings);
    if (summary->errors == 0 && outcome->obstacle.cause)
        summary->exit_status = EXIT_UNUSABLE;
    else if (summary->errors > 0 || (policy->strict && summary->warnings > 0))
        summary->exit_status = EXIT_FAILED;
    FOR_EACH (struct gpu_verdict, gpu, outcome->gpus)
        gpu->passed =
            !outcome->obstacle.cause && gpu->errors == 0 && !(policy->strict && gpu->warnings > 0);
}
