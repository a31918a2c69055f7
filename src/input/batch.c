#include "input/batch.h"

#include "base/arena.h"
#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "input/paths.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct batch *batch_create(void)
{
    struct batch *batch = allocate(1, sizeof *batch);
    batch->names = pool_create();
    batch->labels = pool_create();
    batch->values = pool_create();
    return batch;
}

void batch_destroy(struct batch *batch)
{
    if (!batch)
        return;
    pool_destroy(batch->names);
    pool_destroy(batch->labels);
    arena_release(&batch->figures);
    pool_destroy(batch->values);
    free(batch->records.items);
    free(batch->runs.items);
    free(batch->jobs.items);
    free(batch->link_inputs.items);
    free(batch->diagnostics.items);
    free(batch->launches.items);
    free(batch->compiled_files.items);
    free(batch->linked_modules.items);
    free(batch);
}

static uint32_t last_job(const struct batch *batch)
{
    assert(batch->jobs.count > 0);
    return (uint32_t)batch->jobs.count - 1;
}

uint32_t batch_add_run(struct batch *batch, enum tool tool, const struct atom *target)
{
    APPEND(batch->runs, (struct run){.target = target, .job = last_job(batch), .tool = tool});
    return (uint32_t)batch->runs.count - 1;
}

uint32_t batch_add_record(struct batch *batch, uint32_t run, const struct atom *name)
{
    assert(run < batch->runs.count);
    APPEND(
        batch->records,
        (struct record){
            .name = name, .frame = UNKNOWN_FRAME, .run = run, .is_kernel = true, .cut_off = true});
    return (uint32_t)batch->records.count - 1;
}

struct diagnostic *batch_add_diagnostic(struct batch *batch, enum diagnostic_kind kind,
                                        bool is_error, const struct atom *text)
{
    APPEND(batch->diagnostics, (struct diagnostic){
                                   .kind = kind,
                                   .tool = TOOL_BUILD,
                                   .is_error = is_error,
                                   .text = text,
                                   .used = UNKNOWN,
                                   .limit = UNKNOWN,
                                   .system = UNKNOWN,
                                   .next_record = (uint32_t)batch->records.count,
                                   .next_run = (uint32_t)batch->runs.count,
                                   .job = last_job(batch),
                               });
    return &LAST(batch->diagnostics);
}

void batch_remove_records(struct batch *batch, const bool *is_removed)
{
    /* A diagnostic may stand after the last record. */
    uint32_t *new_index = allocate(batch->records.count + 1, sizeof *new_index), kept = 0;
    for (size_t i = 0; i < batch->records.count; i++) {
        if (is_removed[i])
            batch->kernel_count -= batch->records.items[i].is_kernel;
        else
            batch->records.items[kept++] = batch->records.items[i];
        new_index[i + 1] = kept;
    }
    batch->records.count = kept;
    FOR_EACH (struct named_launch, launch, batch->launches)
        if (launch->record != NO_INDEX)
            launch->record = new_index[launch->record];
    FOR_EACH (struct diagnostic, diagnostic, batch->diagnostics)
        diagnostic->next_record = new_index[diagnostic->next_record];
    free(new_index);
}

const struct figures *batch_keep_figures(struct batch *batch, struct figures figures,
                                         const struct banks *banks)
{
    figures.banks = pool_value(batch->values, banks, sizeof *banks);
    return memcpy(arena_take(&batch->figures, sizeof figures), &figures, sizeof figures);
}

bool figures_are_equal(const struct figures *one, const struct figures *other)
{
    return one == other || (one && other && memcmp(one, other, sizeof *one) == 0);
}

const struct atom *batch_keep_label(struct batch *batch, struct slice text)
{
    return text.length > 0 ? pool_text(batch->labels, text) : NULL;
}

bool is_product_linked(const struct atom *product, struct product_tally tally)
{
    return tally.links > 0 && (tally.links >= tally.compiles || !is_named_as_object(product->text));
}

const struct run *run_of(const struct batch *batch, const struct record *record)
{
    return &batch->runs.items[record->run];
}

const struct job *job_of(const struct batch *batch, const struct record *record)
{
    return &batch->jobs.items[run_of(batch, record)->job];
}

int place_order(struct place one, struct place other)
{
    return one.file != other.file ? strcmp(one.file->text, other.file->text)
                                  : ORDER(one.line, other.line);
}
