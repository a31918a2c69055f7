#include "model/drafts.h"

#include "base/chains.h"
#include "base/figure.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/store.h"
#include "gpu/usage.h"
#include "input/batch.h"
#include "model/finality.h"
#include "model/function_lines.h"
#include "model/links.h"
#include "model/meaning.h"
#include "model/program.h"
#include "model/record_index.h"

#include <stdint.h>
#include <stdlib.h>

/* The most that a log shows a device function to spill, on one target. */
struct logged_spills {
    int target;
    int32_t most;
};

struct drafter {
    const struct model_steps *steps;
    const struct record_index *index;
    const struct batch *batch;
    struct usage_store store;
    struct interpreter *interpreter;
    struct drafts drafts;
    ARRAY(struct logged_spills) logged; /* of the name at hand */
    struct label_list codes;
};

struct drafter *drafter_create(const struct model_steps *steps)
{
    struct drafter *drafter = allocate(1, sizeof *drafter);
    struct pool *values = pool_create();
    *drafter = (struct drafter){
        .steps = steps,
        .index = steps->links->index,
        .batch = steps->links->index->batch,
        .store.values = values,
        .interpreter = interpreter_create(steps->links, steps->prints_early_pairs, values),
    };
    return drafter;
}

void drafter_destroy(struct drafter *drafter, struct program *program)
{
    APPEND(program->usage_stores, drafter->store);
    interpreter_destroy(drafter->interpreter);
    free(drafter->drafts.items);
    free(drafter->logged.items);
    free(drafter->codes.items);
    free(drafter);
}

static bool is_about_a_limit(enum diagnostic_kind kind)
{
    return kind == DIAGNOSTIC_SMEM || kind == DIAGNOSTIC_CMEM || kind == DIAGNOSTIC_LMEM ||
           kind == DIAGNOSTIC_PARAMS || kind == DIAGNOSTIC_REGISTERS;
}

static void apply_diagnostics(struct drafter *drafter, struct draft *draft,
                              const struct record *record)
{
    if (!record)
        return;
    FOR_CHAIN (each, &drafter->steps->attribution->of_record,
               record_number(drafter->index, record)) {
        const struct diagnostic *diagnostic = &drafter->batch->diagnostics.items[each->value];
        if (diagnostic->is_error && is_about_a_limit(diagnostic->kind))
            draft->entry.refused |= (uint16_t)(1U << diagnostic->kind);
        if (diagnostic->kind == DIAGNOSTIC_SMEM)
            draft->evidence.smem_error = diagnostic;
        if (diagnostic->kind == DIAGNOSTIC_PERFORMANCE_LOSS)
            APPEND(drafter->codes, diagnostic->code);
        draft->entry.has_unbounded_stack |= diagnostic->kind == DIAGNOSTIC_UNBOUNDED_STACK;
    }
}

static const struct usage *keep_usage(struct drafter *drafter, const struct evidence *evidence,
                                      bool least)
{
    struct usage usage;
    interpret(&usage, drafter->interpreter, evidence, least);
    return store_keep(&drafter->store.usages, &usage, sizeof usage);
}

static void fill_draft(struct drafter *drafter, struct draft *draft)
{
    struct evidence *evidence = &draft->evidence;
    struct entry *entry = &draft->entry;
    const struct record *record = deciding_record(evidence);
    apply_diagnostics(drafter, draft, evidence->compiled);
    apply_diagnostics(drafter, draft, evidence->linked);
    evidence->performance_notes = labels_keep(drafter->store.values, &drafter->codes);
    enum fate fate = fate_of(drafter->steps->survey, record);
    entry->name = record->name;
    entry->usage = keep_usage(drafter, evidence, false);
    entry->least = record->least ? keep_usage(drafter, evidence, true) : NULL;
    entry->is_function = !record->is_kernel;
    entry->is_final = fate == FATE_FINAL || fate == FATE_ASSUMED_FINAL;
    entry->is_assumed_whole = fate == FATE_ASSUMED_FINAL;
    entry->is_dropped = fate == FATE_DROPPED && !entry->refused;
    entry->is_only_linked =
        !evidence->compiled && run_of(drafter->batch, record)->tool == TOOL_NVLINK;
    entry->is_cut_off = record->cut_off || (evidence->compiled && evidence->compiled->cut_off);
    entry->traits = record->traits;
    entry->lacks_notes = !evidence->compiled || evidence->compiled->traits ||
                         run_of(drafter->batch, evidence->compiled)->tool == TOOL_DRIVER;
    entry->has_unbounded_stack |= record->traits && record->traits->has_unbounded_stack;
    entry->is_for_every_gpu = run_of(drafter->batch, record)->tool == TOOL_DRIVER;
    if (drafter->steps->attribution->cmem_is_refused[record->run])
        entry->refused |= 1U << DIAGNOSTIC_CMEM;
}

static int32_t spills_of(const struct record *record)
{
    return MAX(record->frame.spill_stores, record->frame.spill_loads);
}

/* Two builds of a kernel can agree in registers and shared memory, by which they were paired. */
static bool is_of_another_build(const struct batch *batch, const struct evidence *evidence)
{
    const struct record *logged = evidence->compiled, *held = evidence->linked;
    if (!logged || !held || !run_of(batch, held)->is_as_compiled ||
        logged->finality == FINALITY_NOT_FINAL || !logged->figures || logged->least ||
        logged->frame_ambiguous)
        return false;
    int32_t stack = MAX(logged->frame.size, logged->figures->stack);
    return (spills_of(held) != UNKNOWN && spills_of(logged) > spills_of(held)) ||
           (held->figures->stack != UNKNOWN && stack > MAX(held->figures->stack, held->frame.size));
}

static void add_draft_of(struct drafter *drafter, const struct record *compiled,
                         const struct record *linked)
{
    APPEND(drafter->drafts, (struct draft){.evidence = {.compiled = compiled, .linked = linked}});
    fill_draft(drafter, &LAST(drafter->drafts));
}

static void add_draft(struct drafter *drafter, const struct record *record)
{
    struct record_link link = link_of(drafter->steps->links, record);
    if (link.is_claimed || link.original) /* its compile makes the draft, or a compiled file */
        return;
    struct evidence evidence = {.compiled = record, .linked = link.counterpart};
    if (is_linked_record(drafter->steps->links, record))
        evidence = (struct evidence){.compiled = link.counterpart, .linked = record};
    if (is_of_another_build(drafter->batch, &evidence)) {
        add_draft_of(drafter, evidence.compiled, NULL);
        evidence.compiled = NULL;
    }
    add_draft_of(drafter, evidence.compiled, evidence.linked);
}

static void note_logged_spills(struct drafter *drafter, const struct record *record)
{
    if (record->is_kernel || record->traits || record->frame.size == UNKNOWN)
        return;
    struct logged_spills own = {target_number_of(drafter->steps->links, record), spills_of(record)};
    FOR_EACH (struct logged_spills, known, drafter->logged) {
        if (known->target == own.target) {
            known->most = MAX(known->most, own.most);
            return;
        }
    }
    APPEND(drafter->logged, own);
}

/* A compiled file leaves out the registers that a function saves on entry, so the log's record is
 * the better one. But one with fewer spills is of another compile, and cannot stand for it. */
static bool is_covered_by_log(const struct drafter *drafter, const struct record *record)
{
    if (record->is_kernel || !record->traits)
        return false;
    FOR_EACH (const struct logged_spills, logged, drafter->logged)
        if ((logged->target == 0 ||
             logged->target == target_number_of(drafter->steps->links, record)) &&
            logged->most >= spills_of(record))
            return true;
    return false;
}

static int state_of(const struct entry *entry)
{
    return entry->is_function << 3 | entry->is_final << 2 | entry->is_dropped << 1 |
           entry->is_cut_off;
}

/* Drafts that agree in all of this are one entry. */
static int by_identity(const void *a, const void *b)
{
    const struct entry *one = &((const struct draft *)a)->entry,
                       *other = &((const struct draft *)b)->entry;
    int order = one->usage == other->usage ? 0 : usage_order(one->usage, other->usage);
    return order != 0 ? order : ORDER(state_of(one), state_of(other));
}

/* False if they are not in order, so that a repeat may have been missed. */
static bool mark_repeats(struct drafts namesakes)
{
    bool are_in_order = true;
    FOR_EACH (struct draft, draft, namesakes) {
        int order = draft == namesakes.items ? -1 : by_identity(draft - 1, draft);
        draft->is_repeat = order == 0;
        are_in_order &= order <= 0;
    }
    return are_in_order;
}

static int by_place(const void *a, const void *b)
{
    const struct draft *one = a, *other = b;
    return one->place != other->place ? ORDER(one->place, other->place)
                                      : ORDER(one->is_repeat, other->is_repeat);
}

static int by_identity_and_place(const void *a, const void *b)
{
    int order = by_identity(a, b);
    return order != 0 ? order : by_place(a, b);
}

/* Each repeat moves up to the draft that it repeats. The others keep the order of the input. */
static void gather_repeats(struct drafts namesakes)
{
    if (mark_repeats(namesakes))
        return;
    FOR_EACH (struct draft, draft, namesakes)
        draft->place = (uint32_t)(draft - namesakes.items);
    SORT(namesakes, by_identity_and_place);
    mark_repeats(namesakes);
    FOR_EACH (struct draft, draft, namesakes)
        if (draft->is_repeat)
            draft->place = draft[-1].place;
    SORT(namesakes, by_place);
}

static void draft_namesakes(struct drafter *drafter, size_t name_id)
{
    const struct drafts *drafts = &drafter->drafts;
    bool is_marker = drafter->steps->join->is_marker[name_id];
    struct record_range records = records_named(drafter->index, name_id);
    size_t first = drafts->count;
    drafter->logged.count = 0;
    FOR_EACH (const struct record *const, record, records)
        note_logged_spills(drafter, *record);
    bool has_lines = false;
    FOR_EACH (const struct record *const, record, records) {
        has_lines |= (*record)->traits && (*record)->traits->spill_sites;
        if (!is_covered_by_log(drafter, *record) && (!is_marker || (*record)->cut_off))
            add_draft(drafter, *record);
    }
    if (drafts->count == first)
        return;
    struct drafts namesakes = {.items = drafts->items + first, .count = drafts->count - first};
    gather_repeats(namesakes);
    FOR_EACH (struct draft, draft, namesakes)
        if (has_lines && !draft->is_repeat && draft->entry.is_function && !draft->entry.traits)
            draft->entry.traits = lines_of_logged_function(
                drafter->batch, records, draft->entry.usage, drafter->store.values);
}

void draft_names(struct drafter *drafter, size_t first, size_t end)
{
    drafter->drafts.count = 0;
    for (size_t id = first; id < end; id++)
        draft_namesakes(drafter, id);
}

struct drafts drafts_of(const struct drafter *drafter)
{
    return drafter->drafts;
}
