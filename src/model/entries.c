#include "model/entries.h"

#include "base/chains.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/relay.h"
#include "base/slice.h"
#include "base/threads.h"
#include "gpu/images.h"
#include "gpu/launch.h"
#include "input/batch.h"
#include "model/attribution.h"
#include "model/drafts.h"
#include "model/launch_join.h"
#include "model/meaning.h"
#include "model/program.h"
#include "model/record_index.h"

#include <stdint.h>
#include <stdlib.h>

enum { NAMES_PER_TURN = 1024 };

struct lister {
    struct program *program;
    const struct model_steps *steps;
    const struct record_index *index;
    const struct batch *batch;
    uint32_t *entry_of; /* by diagnostic; NO_INDEX if it is about none */
    /* Of the entry at hand. */
    struct label_list sources;
    ARRAY(const struct images *) image_sets;
    bool lacks_images; /* some record does not show them */
    struct launch_list launches;
};

static void absorb_record(struct lister *lister, const struct record *record)
{
    if (!record)
        return;
    const struct launch_join *join = lister->steps->join;
    uint32_t number = record_number(lister->index, record);
    FOR_CHAIN (each, &lister->steps->attribution->of_record, number)
        lister->entry_of[each->value] = (uint32_t)lister->program->entries.count - 1;
    FOR_CHAIN (each, &join->of_record, number)
        APPEND(lister->launches, join->launches.items[each->value]);
}

/* The log names the source as the build does. The compiled file knows best what it embeds. */
static void absorb_origin(struct lister *lister, const struct evidence *evidence)
{
    const struct batch *batch = lister->batch;
    const struct record *compiled = evidence->compiled, *decider = deciding_record(evidence);
    const struct atom *source = compiled ? job_of(batch, compiled)->source : NULL;
    if (!source && decider->traits)
        source = job_of(batch, decider)->source;
    if (source)
        APPEND(lister->sources, source);
    const struct images *images = run_of(batch, decider)->images;
    if (!images && compiled)
        images = run_of(batch, compiled)->images;
    lister->lacks_images |= !images;
    FOR_EACH (const struct images *const, known, lister->image_sets)
        if (*known == images)
            return;
    if (images)
        APPEND(lister->image_sets, images);
}

/* An entry takes the first place by file and line, whatever the order of the inputs. */
static bool has_earlier_place(const struct traits *one, const struct traits *other)
{
    if (!one || !other || !one->place.file || !other->place.file)
        return one && (!other || one->place.file);
    return place_order(one->place, other->place) < 0;
}

static void absorb(struct lister *lister, const struct draft *draft)
{
    struct entry *entry = &LAST(lister->program->entries);
    const struct record *compiled = draft->evidence.compiled;
    entry->refused |= draft->entry.refused;
    entry->lacks_notes &= draft->entry.lacks_notes;
    entry->is_assumed_whole |= draft->entry.is_assumed_whole;
    entry->has_unbounded_stack |= draft->entry.has_unbounded_stack;
    if (has_earlier_place(draft->entry.traits, entry->traits))
        entry->traits = draft->entry.traits;
    if (!draft->entry.least) /* one record is certain of these figures */
        entry->least = NULL;
    absorb_record(lister, compiled);
    absorb_record(lister, draft->evidence.linked);
    absorb_origin(lister, &draft->evidence);
}

static void close_entry(struct lister *lister)
{
    struct program *program = lister->program;
    struct entry *entry = &LAST(program->entries);
    entry->sources = labels_keep(program->pools.values, &lister->sources);
    if (lister->lacks_images && lister->image_sets.count > 0)
        APPEND(lister->image_sets, NULL);
    entry->image_sets = pool_array(program->pools.values, lister->image_sets.items,
                                   lister->image_sets.count, sizeof *lister->image_sets.items);
    lister->image_sets.count = 0;
    lister->lacks_images = false;
    entry->first_launch = (uint32_t)program->launches.count;
    SORT(lister->launches, launch_order);
    FOR_EACH (const struct launch, launch, lister->launches)
        if (launch == lister->launches.items || launch_order(launch - 1, launch) != 0)
            APPEND(program->launches, *launch);
    FOR_EACH (const struct launch, launch, lister->launches)
        entry->is_for_every_gpu |= launch->origin == LAUNCH_TRITON;
    entry->launch_count = (uint32_t)program->launches.count - entry->first_launch;
    lister->launches.count = 0;
}

static void start_drafter(void *context, void *desk)
{
    *(struct drafter **)desk = drafter_create(((const struct lister *)context)->steps);
}

static struct drafter *drafter_at(void *desk)
{
    return *(struct drafter **)desk;
}

static void release_drafter(void *context, void *desk)
{
    drafter_destroy(drafter_at(desk), ((struct lister *)context)->program);
}

static void make_drafts(void *context, struct turn turn)
{
    (void)context;
    draft_names(drafter_at(turn.desk), turn.first, turn.end);
}

static void add_entries(void *context, struct turn turn)
{
    struct lister *lister = context;
    const struct drafts drafts = drafts_of(drafter_at(turn.desk));
    FOR_EACH (const struct draft, draft, drafts) {
        if (!draft->is_repeat)
            APPEND(lister->program->entries, draft->entry);
        absorb(lister, draft);
        if (draft == &LAST(drafts) || !draft[1].is_repeat)
            close_entry(lister);
    }
}

static void add_file_note(struct program *program, const struct note *note)
{
    struct file_note file_note = {note->diagnostic.code, NULL, note->diagnostic.name};
    if (note->source)
        file_note.file =
            pool_text(program->pools.values, slice_file_name(atom_slice(note->source)));
    APPEND(program->file_notes, file_note);
}

static void add_note(struct lister *lister, size_t index)
{
    struct program *program = lister->program;
    const struct diagnostic *diagnostic = &lister->batch->diagnostics.items[index];
    const struct record *record = lister->steps->attribution->record_of[index];
    const struct run *run = run_after(lister->batch, diagnostic);
    struct note note = {*diagnostic, lister->entry_of[index], diagnostic->target,
                        lister->batch->jobs.items[diagnostic->job].source};
    if (record && lister->steps->join->is_marker[record->name->id]) {
        if (!diagnostic->is_error)
            return;
        note.entry = NO_INDEX;
    }
    if (note.entry != NO_INDEX)
        note.target = program->entries.items[note.entry].usage->target;
    else if (!note.target && run)
        note.target = run->target;
    APPEND(program->notes, note);
    if (note.entry == NO_INDEX && diagnostic->kind == DIAGNOSTIC_PERFORMANCE_LOSS)
        add_file_note(program, &note);
}

void list_entries(struct program *program, const struct model_steps *steps, struct threads *threads)
{
    const struct batch *batch = steps->links->index->batch;
    struct lister lister = {
        .program = program,
        .steps = steps,
        .index = steps->links->index,
        .batch = batch,
        .entry_of = allocate(batch->diagnostics.count, sizeof *lister.entry_of),
    };
    for (size_t i = 0; i < batch->diagnostics.count; i++)
        lister.entry_of[i] = NO_INDEX;
    program->entries.items =
        grow(NULL, batch->records.count + 1, &program->entries.capacity, sizeof(struct entry));
    run_relay(threads, (struct relay){pool_count(batch->names), NAMES_PER_TURN, &lister,
                                      sizeof(struct drafter *), start_drafter, .work = make_drafts,
                                      .use = add_entries, .clear_up = release_drafter});
    for (size_t i = 0; i < batch->diagnostics.count; i++)
        add_note(&lister, i);
    free(lister.entry_of);
    free(lister.image_sets.items);
    free(lister.sources.items);
    free(lister.launches.items);
}
