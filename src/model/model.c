#include "model/model.h"

#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "base/threads.h"
#include "input/batch.h"
#include "model/attribution.h"
#include "model/drafts.h"
#include "model/entries.h"
#include "model/finality.h"
#include "model/launch_join.h"
#include "model/links.h"
#include "model/meaning.h"
#include "model/program.h"
#include "model/record_index.h"

#include <stdlib.h>

/* Targets are compared by address, so the batch's own atom comes first. */
static const struct atom *keep_target(struct program *program, const struct batch *batch,
                                      const char *target)
{
    if (!target)
        return NULL;
    const struct atom *known = pool_find(batch->labels, slice_of(target));
    return known ? known : pool_text(program->pools.values, slice_of(target));
}

static const struct labels *compiled_sources(struct program *program, const struct batch *batch)
{
    struct label_list sources = {0};
    FOR_EACH (const struct job, job, batch->jobs)
        if (job->source)
            APPEND(sources, job->source);
    const struct labels *kept = labels_keep(program->pools.values, &sources);
    free(sources.items);
    return kept;
}

static bool needs_assumed_target(const struct batch *batch)
{
    FOR_EACH (const struct record, record, batch->records)
        if (record->is_kernel && !run_of(batch, record)->target)
            return true;
    return false;
}

/* In a whole program, ptxas lists a function after each kernel that calls it. Relocatable code
 * lists it once, and a kernel of any file may call it. */
static bool is_called_only_by(const struct batch *batch, const struct link_survey *survey,
                              const struct record *function, const struct record *kernel)
{
    if (!kernel || kernel->run != function->run)
        return false;
    if (function->traits)
        return function->is_in_last_kernel;
    enum fate fate = fate_of(survey, kernel);
    return (fate == FATE_FINAL || fate == FATE_ASSUMED_FINAL) && !run_of(batch, function)->tangled;
}

static void list_calls(struct program *program, const struct batch *batch,
                       const struct link_survey *survey)
{
    const struct record *kernel = NULL;
    FOR_EACH (const struct record, record, batch->records) {
        const struct frame *frame = &record->frame;
        bool has_nothing_to_check =
            frame->size <= 0 && frame->spill_stores <= 0 && frame->spill_loads <= 0;
        if (record->is_kernel)
            kernel = record;
        else if (record->traits || !has_nothing_to_check)
            APPEND(program->calls,
                   (struct call){record->name, is_called_only_by(batch, survey, record, kernel)
                                                   ? kernel->name
                                                   : NULL});
    }
}

static void describe(struct program *program, const struct batch *batch,
                     const struct assumptions *assumptions, struct threads *threads)
{
    struct record_index index = record_index_create(batch, threads);
    struct links links =
        links_find(&index,
                   (struct link_assumptions){keep_target(program, batch, assumptions->target),
                                             keep_target(program, batch, assumptions->link_target),
                                             assumptions->relocatable},
                   threads);
    struct link_survey *survey = link_survey_create(&links);
    struct attribution attribution = attribution_find(&links);
    struct launch_join join = launch_join_create(&links, program);
    bool *early_pairs = find_early_pairs(batch);
    list_entries(program, &(struct model_steps){&links, survey, &attribution, &join, early_pairs},
                 threads);
    list_calls(program, batch, survey);
    if (links.assumed.target && !needs_assumed_target(batch))
        program->needless_target = links.assumed.target;
    program->compiled_sources = compiled_sources(program, batch);

    free(early_pairs);
    launch_join_release(&join);
    attribution_release(&attribution);
    link_survey_destroy(survey);
    links_release(&links);
    record_index_release(&index);
}

void program_build(struct program *program, struct batch *batch,
                   const struct assumptions *assumptions, struct threads *threads)
{
    *program = (struct program){
        .kernel_count = batch->kernel_count,
        .saw_text = batch->saw_text,
        .is_from_command = batch->is_from_command,
        .has_compiled_file = batch->compiled_files.count > 0,
        .pools = {batch->names, pool_create(), batch->labels, batch->values},
    };
    describe(program, batch, assumptions, threads);
    batch->names = batch->labels = batch->values = NULL;
    batch_destroy(batch);
}
