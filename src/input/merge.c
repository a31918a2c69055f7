#include "input/merge.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/pool.h"
#include "base/slice.h"
#include "gpu/images.h"
#include "input/batch.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Where a part's atoms and indexes go in the sum. */
struct move {
    struct batch *sum;
    const struct atom **names, **labels; /* by the id that each had in the part */
    uint32_t first_record, first_run, first_job;
};

static const struct atom **copy_atoms(struct pool *to, const struct pool *from)
{
    const struct atom **copies = allocate(pool_count(from), sizeof *copies);
    for (size_t id = 0; id < pool_count(from); id++)
        copies[id] = pool_atom(to, pool_at(from, id)->text, pool_at(from, id)->length);
    return copies;
}

static void move_atom(const struct atom **copies, const struct atom **atom)
{
    if (*atom)
        *atom = copies[(*atom)->id];
}

static const struct spill_sites *moved_sites(const struct move *move,
                                             const struct spill_sites *sites)
{
    ARRAY(struct spill_site) moved = {0};
    for (size_t i = 0; sites && i < sites->count; i++) {
        APPEND(moved, sites->items[i]);
        move_atom(move->labels, &LAST(moved).place.file);
    }
    sites = pool_array(move->sum->values, moved.items, moved.count, sizeof *moved.items);
    free(moved.items);
    return sites;
}

static const struct traits *moved_traits(const struct move *move, struct traits traits)
{
    move_atom(move->labels, &traits.place.file);
    traits.spill_sites = moved_sites(move, traits.spill_sites);
    return pool_value(move->sum->values, &traits, sizeof traits);
}

static void add_record(const struct move *move, struct record record)
{
    move_atom(move->names, &record.name);
    if (record.figures)
        record.figures = batch_keep_figures(move->sum, *record.figures, record.figures->banks);
    if (record.least)
        record.least = batch_keep_figures(move->sum, *record.least, record.least->banks);
    if (record.traits)
        record.traits = moved_traits(move, *record.traits);
    record.run += move->first_run;
    APPEND(move->sum->records, record);
}

static void add_run(const struct move *move, struct run run)
{
    move_atom(move->labels, &run.target);
    if (run.images)
        run.images = pool_value(move->sum->values, run.images,
                                sizeof *run.images + run.images->count * sizeof(struct image));
    run.job += move->first_job;
    APPEND(move->sum->runs, run);
}

static void add_job(const struct move *move, struct job job)
{
    move_atom(move->labels, &job.source);
    move_atom(move->labels, &job.product);
    move_atom(move->labels, &job.target);
    move_atom(move->labels, &job.module);
    if (job.link_end > 0)
        job.link_end += move->first_run;
    APPEND(move->sum->jobs, job);
}

static void add_diagnostic(const struct move *move, struct diagnostic diagnostic)
{
    move_atom(move->names, &diagnostic.name);
    move_atom(move->labels, &diagnostic.text);
    move_atom(move->labels, &diagnostic.code);
    move_atom(move->labels, &diagnostic.target);
    move_atom(move->labels, &diagnostic.file);
    diagnostic.next_record += move->first_record;
    diagnostic.next_run += move->first_run;
    diagnostic.job += move->first_job;
    APPEND(move->sum->diagnostics, diagnostic);
}

static void add_launch(const struct move *move, struct named_launch launch)
{
    move_atom(move->names, &launch.kernel);
    move_atom(move->labels, &launch.target);
    move_atom(move->labels, &launch.launch.caller);
    move_atom(move->labels, &launch.launch.failure);
    if (launch.record != NO_INDEX)
        launch.record += move->first_record;
    APPEND(move->sum->launches, launch);
}

static void copy_batch(struct batch *sum, const struct batch *part)
{
    const struct move move = {sum,
                              copy_atoms(sum->names, part->names),
                              copy_atoms(sum->labels, part->labels),
                              (uint32_t)sum->records.count,
                              (uint32_t)sum->runs.count,
                              (uint32_t)sum->jobs.count};
    FOR_EACH (const struct record, record, part->records)
        add_record(&move, *record);
    FOR_EACH (const struct run, run, part->runs)
        add_run(&move, *run);
    FOR_EACH (const struct job, job, part->jobs)
        add_job(&move, *job);
    FOR_EACH (const struct link_input, input, part->link_inputs)
        APPEND(sum->link_inputs,
               (struct link_input){move.labels[input->product->id], input->job + move.first_job});
    FOR_EACH (const struct diagnostic, diagnostic, part->diagnostics)
        add_diagnostic(&move, *diagnostic);
    FOR_EACH (const struct named_launch, launch, part->launches)
        add_launch(&move, *launch);
    FOR_EACH (const struct atom *const, file, part->compiled_files)
        APPEND(sum->compiled_files, move.labels[(*file)->id]);
    FOR_EACH (const struct atom *const, module, part->linked_modules)
        APPEND(sum->linked_modules, move.labels[(*module)->id]);
    sum->kernel_count += part->kernel_count;
    sum->saw_text |= part->saw_text;
    sum->has_log |= part->has_log;
    sum->is_from_command |= part->is_from_command;
    free(move.names);
    free(move.labels);
}

void merge_batch(struct batch *sum, struct batch *part)
{
    if (sum->jobs.count == 0 && pool_count(sum->names) + pool_count(sum->labels) == 0) {
        struct batch empty = *sum;
        *sum = *part;
        *part = empty;
    } else {
        copy_batch(sum, part);
    }
    batch_destroy(part);
}

static const struct atom *relative_to(struct batch *batch, const char *folder,
                                      const struct atom *source)
{
    const char *path = source->text;
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) == 0 && path[length] == '/')
        path += length + 1;
    if (strncmp(path, "./", 2) == 0)
        path += 2;
    return path == source->text ? source : pool_text(batch->labels, slice_of(path));
}

/* A compiler records a place by its whole path, which differs from one machine to the next. */
static void make_places_relative(struct batch *batch, const char *folder)
{
    char *root = repository_root(folder);
    struct buffer path = {0};
    size_t count = pool_count(batch->labels);
    const struct move move = {.sum = batch, .labels = allocate(count, sizeof *move.labels)};
    for (size_t id = 0; id < count; id++) {
        const struct atom *label = move.labels[id] = pool_at(batch->labels, id);
        if (label->text[0] != '/' && label->text[0] != '.')
            continue;
        buffer_truncate(&path, 0);
        append_relative_path(&path, label->text, label->text[0] == '/' ? root : folder);
        move.labels[id] = pool_text(batch->labels, buffer_slice(&path));
    }
    FOR_EACH (struct record, record, batch->records)
        if (record->traits && (record->traits->place.file || record->traits->spill_sites))
            record->traits = moved_traits(&move, *record->traits);
    free(move.labels);
    free(path.text);
    free(root);
}

void make_paths_relative(struct batch *sum, const char *folder)
{
    FOR_EACH (struct job, job, sum->jobs)
        if (job->source)
            job->source = relative_to(sum, folder, job->source);
    if (sum->compiled_files.count > 0)
        make_places_relative(sum, folder);
}
