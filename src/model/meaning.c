#include "model/meaning.h"

#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "gpu/arch.h"
#include "gpu/banks.h"
#include "gpu/target.h"
#include "gpu/usage.h"
#include "input/batch.h"
#include "model/links.h"
#include "names/demangle.h"
#include "names/signature.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

enum { SM_1X_SYSTEM_BYTES = 16, SM_1X_SMEM_LIMIT = 16 * KIB };

struct known_target {
    const struct atom *label;
    const struct arch *arch;
};

struct interpreter {
    const struct links *links;
    const bool *prints_early_pairs;
    struct pool *values;
    struct demangler demangler;
    struct known_target known_targets[64];
};

/* The record whose figures count, and what is known around it. */
struct reading {
    struct interpreter *interpreter;
    const struct record *record;
    const struct run *run;
    const struct figures *figures;  /* NULL if missing */
    const struct diagnostic *error; /* about its shared memory, or NULL */
};

static bool is_certainly_early(const struct run *run, const struct figures *figures)
{
    return !run->target && figures->smem_second > 0 && figures->smem_second != SM_1X_SYSTEM_BYTES;
}

bool *find_early_pairs(const struct batch *batch)
{
    bool *prints_them = allocate(batch->runs.count, sizeof *prints_them), any_could = false;
    FOR_EACH (const struct run, run, batch->runs)
        any_could |= !run->target;
    for (size_t i = 0; any_could && i < batch->records.count; i++) {
        const struct record *record = &batch->records.items[i];
        if (record->figures && is_certainly_early(run_of(batch, record), record->figures))
            prints_them[record->run] = true;
    }
    return prints_them;
}

struct interpreter *interpreter_create(const struct links *links, const bool *prints_early_pairs,
                                       struct pool *values)
{
    struct interpreter *interpreter = allocate(1, sizeof *interpreter);
    interpreter->links = links;
    interpreter->prints_early_pairs = prints_early_pairs;
    interpreter->values = values;
    return interpreter;
}

void interpreter_destroy(struct interpreter *interpreter)
{
    demangler_release(&interpreter->demangler);
    free(interpreter);
}

const struct record *deciding_record(const struct evidence *evidence)
{
    assert(evidence->linked || evidence->compiled);
    return evidence->linked ? evidence->linked : evidence->compiled;
}

static bool has_two_parameters(const struct reading *reading)
{
    struct slice demangled = demangle(&reading->interpreter->demangler, reading->record->name);
    struct slice list = signature_of(demangled).parameters, first;
    return take_list_item(&list, &first) && list.length > 0;
}

/* `N+M bytes smem`. In the early form M is where the arguments end, so with two arguments it
 * would not be 16. */
static enum smem_form form_of_pair(const struct reading *reading)
{
    const struct figures *figures = reading->figures;
    const struct diagnostic *error = reading->error;
    if (reading->run->target || figures->smem_second == 0)
        return SMEM_LATER_PAIR;
    if (is_certainly_early(reading->run, figures))
        return SMEM_EARLY_PAIR;
    if (error && error->system != UNKNOWN &&
        (figures->smem == error->used || figures->smem == error->used + error->system))
        return figures->smem == error->used ? SMEM_LATER_PAIR : SMEM_EARLY_PAIR;
    if (reading->interpreter->prints_early_pairs[reading->record->run])
        return SMEM_EARLY_PAIR;
    return figures->smem < SM_1X_SYSTEM_BYTES || has_two_parameters(reading) ? SMEM_LATER_PAIR
                                                                             : SMEM_UNDECIDED_PAIR;
}

/* Linkers count the 1,024 system bytes on some targets, unless the kernel has no shared memory. */
static enum smem_form form_of_number(const struct reading *reading, const struct usage *usage)
{
    bool is_nvlink = reading->run->tool == TOOL_NVLINK;
    if (arch_is_sm_1x(usage->arch))
        return SMEM_WITH_SYSTEM;
    if (reading->run->tool == TOOL_BINARY || reading->figures->smem < KIB ||
        !is_linked_record(reading->interpreter->links, reading->record))
        return SMEM_PLAIN;
    int number = usage_target(usage).number;
    if (number == 0)
        return SMEM_MAYBE_SYSTEM;
    bool counts_system = is_nvlink ? number == 90 : number >= 90;
    return counts_system ? SMEM_WITH_SYSTEM : SMEM_PLAIN;
}

static const struct arch *era_of(const struct reading *reading)
{
    const struct diagnostic *error = reading->error;
    int32_t second = reading->figures ? reading->figures->smem_second : UNKNOWN;
    if (second > 0 || (error && (error->system != UNKNOWN || error->limit == SM_1X_SMEM_LIMIT)))
        return arch_of_era(ERA_SM_1X);
    return arch_of_era(second == 0 ? ERA_SM_2X : ERA_UNKNOWN);
}

/* An input has few targets, so a small cache saves parsing one for each record. */
static const struct arch *arch_of_label(struct interpreter *interpreter, const struct atom *target)
{
    struct known_target *known =
        &interpreter->known_targets[target->id % COUNT(interpreter->known_targets)];
    if (known->label != target)
        *known = (struct known_target){target, arch_of(target_parse(target->text))};
    return known->arch;
}

static void read_smem(struct usage *usage, const struct reading *reading)
{
    const struct figures *figures = reading->figures;
    const struct diagnostic *error = reading->error;
    /* Without -Xnvlink -v, the linker's error is the only final figure. */
    bool error_is_later = error && error->tool == TOOL_NVLINK && reading->run->tool != TOOL_NVLINK;
    if (error && error->used != UNKNOWN && error->used <= LARGEST_FIGURE &&
        (!figures || error_is_later)) {
        usage->smem_form = SMEM_FROM_ERROR;
        usage->printed_smem = (int32_t)error->used;
        usage->smem_user = MAX(usage->printed_smem -
                                   (error->system == UNKNOWN ? arch_smem_overhead(usage->arch) : 0),
                               0);
    } else if (figures) {
        enum smem_form form = figures->smem_second == UNKNOWN ? form_of_number(reading, usage)
                                                              : form_of_pair(reading);
        int32_t included = 0;
        if (form == SMEM_EARLY_PAIR)
            included = SM_1X_SYSTEM_BYTES;
        else if (form == SMEM_WITH_SYSTEM)
            included = usage->arch->smem_system;
        usage->smem_form = (uint16_t)form;
        usage->printed_smem = figures->smem;
        usage->printed_smem_second = figures->smem_second;
        usage->smem_user = MAX(figures->smem - included, 0);
    }
}

/* A bank that a line leaves out is empty, unless that tool prints no banks for the target. */
static int32_t bank_size(const struct banks *banks, int number, bool omits_only_empty)
{
    int32_t bytes = banks_get(banks, number);
    return bytes == UNKNOWN && omits_only_empty && number != NO_BANK ? 0 : bytes;
}

/* From CUDA 5.0 a file's banks stand in the run's header; before, on every kernel's line. */
static int32_t file_bank_size(const struct reading *reading, int number, bool omits_only_empty)
{
    const struct run *run = reading->run;
    int32_t on_own_line = banks_get(reading->figures->banks, number);
    if (on_own_line != UNKNOWN || run->tangled)
        return on_own_line;
    if (run->has_header)
        return bank_size(&run->banks, number, omits_only_empty);
    return reading->figures->smem_second != UNKNOWN ? 0 : UNKNOWN;
}

static void read_cmem(struct usage *usage, const struct reading *reading)
{
    const struct bank_layout *layout = usage->arch->banks;
    usage->banks = reading->figures->banks;
    int32_t params = layout->params == NO_BANK ? 0 : banks_get(usage->banks, layout->params);
    if (layout->system_bytes != UNKNOWN && params >= layout->system_bytes) {
        usage->cmem_system = layout->system_bytes;
        usage->cmem_params = params - layout->system_bytes;
    }
    bool prints_banks = params != UNKNOWN;
    usage->cmem_user = file_bank_size(reading, layout->user, prints_banks);
    int32_t constants = bank_size(usage->banks, layout->compiler, prints_banks);
    int32_t addresses = file_bank_size(reading, layout->addresses, prints_banks);
    if (constants != UNKNOWN || addresses != UNKNOWN)
        usage->cmem_compiler = MAX(constants, 0) + MAX(addresses, 0);
}

static void read_frame(struct usage *usage, const struct record *compiled, bool least)
{
    struct frame frame = least && compiled->frame_ambiguous ? (struct frame){0} : compiled->frame;
    usage->stack = usage->stack_frame = frame.size;
    usage->spill_stores = frame.spill_stores;
    usage->spill_loads = frame.spill_loads;
}

/* A compiled file's own spills count where it shows them, and else those of its log. */
static const struct record *frame_owner(const struct evidence *evidence)
{
    const struct record *linked = evidence->linked;
    return !evidence->compiled || (linked && linked->frame.spill_stores != UNKNOWN)
               ? linked
               : evidence->compiled;
}

static void read_traits(struct usage *usage, const struct traits *traits, struct pool *values)
{
    usage->is_compiled = true;
    usage->bounds = pool_value(values, &traits->bounds, sizeof traits->bounds);
    usage->has_no_dynamic_smem = !traits->may_use_dynamic_smem;
}

void interpret(struct usage *usage, struct interpreter *interpreter,
               const struct evidence *evidence, bool least)
{
    const struct record *record = deciding_record(evidence);
    const struct reading reading = {interpreter, record,
                                    run_of(interpreter->links->index->batch, record),
                                    least ? record->least : record->figures, evidence->smem_error};
    const struct figures *figures = reading.figures;
    const struct atom *target = target_of(interpreter->links, record);
    *usage =
        usage_for_target(target, target ? arch_of_label(interpreter, target) : era_of(&reading));
    usage->smem_refused = reading.error && reading.error->is_error;
    usage->performance_notes = evidence->performance_notes;
    read_frame(usage, frame_owner(evidence), least);
    if (record->traits)
        read_traits(usage, record->traits, interpreter->values);
    if (figures) {
        usage->registers = figures->registers;
        usage->barriers = figures->barriers;
        usage->lmem = figures->lmem;
        usage->stack = MAX(figures->stack, usage->stack);
    }
    if (usage->barriers == UNKNOWN && evidence->compiled && evidence->compiled->figures)
        usage->barriers = evidence->compiled->figures->barriers;

    if (record->is_kernel)
        read_smem(usage, &reading);
    if (record->is_kernel && figures && reading.run->tool != TOOL_DRIVER)
        read_cmem(usage, &reading);
}
