#include "model/launch_join.h"

#include "base/buffer.h"
#include "base/chains.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "gpu/launch.h"
#include "gpu/target.h"
#include "input/batch.h"
#include "model/links.h"
#include "model/markers.h"
#include "model/program.h"
#include "model/record_index.h"
#include "model/recorded.h"
#include "names/demangle.h"
#include "names/normalise.h"
#include "names/signature.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ANY_RUN NO_INDEX

/* A launch that looks for its kernel. */
struct launch_request {
    uint32_t launch;                     /* in the join's list */
    const struct atom *marker;           /* the name of the marker that declared it, or else NULL */
    const struct named_launch *recorded; /* NULL if it was declared */
    const struct atom *keys[2]; /* the names that its kernel may have, the likelier first */
    bool is_recognised;         /* some kernel has the figures that were recorded with it */
    bool has_triton_twin;       /* Triton compiled some kernel for this very launch */
};

/* Replaces the buffer's text by the form of a name in which requests give it. */
typedef void key_function(struct buffer *key, const char *name);

struct joiner {
    const struct links *links;
    const struct batch *batch;
    struct program *program;
    struct launch_join join;
    ARRAY(struct launch_request) requests;
    bool *was_recognised; /* by record */
    struct pool *keys, *given_files;
    struct chains names; /* by key: static kernels of different files can share one */
    struct buffer text;
};

/* Substitutions are numbered anew inside a marker, so its kernel is looked up demangled. */
static void signature_key(struct buffer *key, const char *name)
{
    demangle_into(key, name);
    struct slice signature = without_return_type(buffer_slice(key));
    memmove(key->text, signature.text, signature.length);
    buffer_truncate(key, signature.length);
}

static void index_names(struct joiner *joiner, key_function *key_of)
{
    for (size_t id = 0; id < pool_count(joiner->batch->names); id++) {
        const struct atom *name = pool_at(joiner->batch->names, id);
        if (name->length == 0 || records_named(joiner->links->index, id).count == 0)
            continue;
        key_of(&joiner->text, name->text);
        const struct atom *key = pool_find(joiner->keys, buffer_slice(&joiner->text));
        if (key)
            chains_add(&joiner->names, key->id, id);
    }
}

static bool is_of_its_target(const struct joiner *joiner, const struct launch_request *request,
                             const struct record *record)
{
    return target_number_of(joiner->links, record) ==
           target_parse(atom_text(request->recorded->target)).number;
}

static bool has_its_figures(const struct launch_request *request, const struct record *record)
{
    return record->figures && record->figures->registers == request->recorded->registers &&
           record->figures->smem == request->recorded->static_smem;
}

/* NULL unless the record is from Triton's cache. */
static const struct launch *triton_launch_of(const struct joiner *joiner,
                                             const struct record *record)
{
    const struct chain_link *own =
        chain_first(&joiner->join.of_record, record_number(joiner->links->index, record));
    const struct launch *launch = own ? &joiner->join.launches.items[own->value] : NULL;
    return launch && launch->origin == LAUNCH_TRITON ? launch : NULL;
}

static const struct atom *key_of_request(const struct joiner *joiner,
                                         const struct launch_request *request)
{
    return request->keys[chain_first(&joiner->names, request->keys[0]->id) ? 0 : 1];
}

/* Marks the kernels that have the figures of a recorded launch, and that launch. */
static void recognise_kernels(struct joiner *joiner, struct launch_request *request)
{
    const struct record_index *index = joiner->links->index;
    FOR_CHAIN (name, &joiner->names, key_of_request(joiner, request)->id) {
        struct record_range records = records_named(index, name->value);
        FOR_EACH (const struct record *const, record, records) {
            const struct launch *own = triton_launch_of(joiner, *record),
                                *ran = &request->recorded->launch;
            if (own &&
                (own->block_size != ran->block_size || own->dynamic_smem != ran->dynamic_smem))
                continue;
            request->has_triton_twin |= own != NULL;
            if (has_its_figures(request, *record) && is_of_its_target(joiner, request, *record))
                request->is_recognised = joiner->was_recognised[record_number(index, *record)] =
                    true;
        }
    }
}

/* Kernels may share a name, and a launch then belongs to the one with its figures. But one whose
 * figures no launch has may have changed since the recording, so it gets them all. */
static bool is_for_a_namesake(const struct joiner *joiner, const struct launch_request *request,
                              const struct record *record)
{
    if (!request->recorded)
        return false;
    const struct launch *ran = &request->recorded->launch;
    /* Triton compiles a kernel for one launch. With no such kernel, those of its block stand in. */
    const struct launch *own = triton_launch_of(joiner, record);
    if (own && !ran->failure &&
        (own->block_size != ran->block_size ||
         (own->dynamic_smem != ran->dynamic_smem && request->has_triton_twin)))
        return true;
    bool is_unchanged = own || joiner->was_recognised[record_number(joiner->links->index, record)];
    return request->is_recognised && is_unchanged && !has_its_figures(request, record) &&
           is_of_its_target(joiner, request, record);
}

static size_t gpu_number_of(struct recordings *recordings, const struct launch *launch)
{
    for (size_t i = 0; i < recordings->gpus.count; i++)
        if (recordings->gpus.items[i].ran_on == launch->ran_on &&
            recordings->gpus.items[i].acted_as == launch->acted_as)
            return i;
    APPEND(recordings->gpus, (struct recording_gpu){launch->ran_on, launch->acted_as});
    return recordings->gpus.count - 1;
}

/* Only a run that launched one of the input's kernels says anything about its GPU. */
static void note_recording(struct recordings *recordings, const struct launch *launch,
                           const struct atom *name)
{
    size_t gpu = gpu_number_of(recordings, launch);
    while (recordings->gpus_of_name.count <= name->id)
        APPEND(recordings->gpus_of_name, 0);
    if (gpu < 64)
        recordings->gpus_of_name.items[name->id] |= (uint64_t)1 << gpu;
}

/* To the kernels that it names, or only to those of one run. False if there are none. */
static bool give_launch(struct joiner *joiner, const struct launch_request *request, uint32_t run)
{
    const struct record_index *index = joiner->links->index;
    bool given = false;
    FOR_CHAIN (name, &joiner->names, key_of_request(joiner, request)->id) {
        struct record_range records = records_named(index, name->value);
        if (run != ANY_RUN)
            records = records_in_run(records, run);
        FOR_EACH (const struct record *const, record, records) {
            if (!(*record)->is_kernel || is_for_a_namesake(joiner, request, *record))
                continue;
            chains_add(&joiner->join.of_record, record_number(index, *record), request->launch);
            if (request->recorded)
                note_recording(&joiner->program->recordings, &request->recorded->launch,
                               (*record)->name);
            given = true;
        }
    }
    return given;
}

static void request_declared_launches(struct joiner *joiner)
{
    struct buffer kernel = {0};
    for (size_t id = 0; id < pool_count(joiner->batch->names); id++) {
        const struct atom *name = pool_at(joiner->batch->names, id);
        if (!is_marker_name(name) || records_named(joiner->links->index, id).count == 0)
            continue;
        joiner->join.is_marker[id] = true;
        struct launch launch;
        demangle_into(&joiner->text, name->text);
        if (!marker_parse(buffer_slice(&joiner->text), &kernel, &launch)) {
            APPEND(joiner->program->unjoined_declarations, name);
            continue;
        }
        struct launch_request request = {.launch = (uint32_t)joiner->join.launches.count,
                                         .marker = name};
        request.keys[0] = pool_text(joiner->keys, buffer_slice(&kernel));
        request.keys[1] =
            pool_text(joiner->keys, signature_of(buffer_slice(&kernel)).base); /* as C */
        APPEND(joiner->requests, request);
        APPEND(joiner->join.launches, launch);
    }
    free(kernel.text);
}

/* A marker speaks for the kernel that was compiled with it, or else for every one of that name. */
static bool join_declared_launch(struct joiner *joiner, const struct launch_request *request)
{
    const struct links *links = joiner->links;
    struct record_range markers = records_named(links->index, request->marker->id);
    bool applies_to_all = false;
    FOR_EACH (const struct record *const, marker, markers) {
        /* A link holds every file, so its copy of a marker says less than the compile's. */
        if (is_linked_record(links, *marker) && link_of(links, *marker).counterpart)
            continue;
        applies_to_all = applies_to_all || run_of(joiner->batch, *marker)->tangled ||
                         !give_launch(joiner, request, (*marker)->run);
    }
    return !applies_to_all || give_launch(joiner, request, ANY_RUN);
}

/* A launch that comes with its record needs no search. */
static void request_batch_launches(struct joiner *joiner)
{
    struct recordings *recordings = &joiner->program->recordings;
    FOR_EACH (const struct named_launch, each, joiner->batch->launches) {
        uint32_t launch = (uint32_t)joiner->join.launches.count;
        bool is_recorded = each->launch.origin == LAUNCH_RECORDED;
        APPEND(joiner->join.launches, is_recorded ? interpret_recorded(each) : each->launch);
        if (each->record != NO_INDEX) {
            chains_add(&joiner->join.of_record, each->record, launch);
            if (is_recorded)
                note_recording(recordings, &each->launch, each->kernel);
            recordings->joined += is_recorded;
            recordings->are_the_input |= is_recorded;
            continue;
        }
        normalise_name(&joiner->text, each->kernel->text);
        const struct atom *key = pool_text(joiner->keys, buffer_slice(&joiner->text));
        APPEND(joiner->requests,
               (struct launch_request){.launch = launch, .recorded = each, .keys = {key, key}});
    }
}

/* One library may be loaded as libops.so, libops.so.1 or libops.so.1.2. */
static struct slice without_version(const struct atom *file)
{
    const char *ending = strstr(file->text, ".so.");
    return ending ? slice_between(file->text, ending + strlen(".so")) : atom_slice(file);
}

static struct pool *list_given_files(const struct batch *batch)
{
    struct pool *files = pool_create();
    FOR_EACH (const struct atom *const, file, batch->compiled_files)
        pool_text(files, without_version(*file));
    return files;
}

static void join_request(struct joiner *joiner, const struct launch_request *request)
{
    struct program *program = joiner->program;
    const struct named_launch *recorded = request->recorded;
    if (!recorded) {
        if (!join_declared_launch(joiner, request))
            APPEND(program->unjoined_declarations,
                   pool_text(program->pools.values, atom_slice(request->keys[0])));
    } else if (give_launch(joiner, request, ANY_RUN)) {
        program->recordings.joined++;
    } else if (recorded->launch.caller &&
               pool_find(joiner->given_files, without_version(recorded->launch.caller))) {
        APPEND(program->recordings.stale,
               (struct stale_launch){recorded->kernel, recorded->launch.caller,
                                     recorded->launch.dynamic_smem});
    } else {
        program->recordings.left_out++;
    }
}

/* Each source of launches spells its kernels in a form of its own. */
static const struct {
    void (*request)(struct joiner *joiner);
    key_function *key_of;
} sources[] = {{request_declared_launches, signature_key},
               {request_batch_launches, normalise_name}};

struct launch_join launch_join_create(const struct links *links, struct program *program)
{
    const struct batch *batch = links->index->batch;
    struct joiner joiner = {.links = links,
                            .batch = batch,
                            .program = program,
                            .join.is_marker = allocate(pool_count(batch->names), sizeof(bool)),
                            .was_recognised = allocate(batch->records.count, sizeof(bool)),
                            .given_files = list_given_files(batch)};
    for (size_t i = 0; i < COUNT(sources); i++) {
        joiner.keys = pool_create();
        joiner.names = (struct chains){0};
        joiner.requests.count = 0;
        sources[i].request(&joiner);
        if (joiner.requests.count > 0)
            index_names(&joiner, sources[i].key_of);
        FOR_EACH (struct launch_request, request, joiner.requests)
            if (request->recorded)
                recognise_kernels(&joiner, request);
        FOR_EACH (const struct launch_request, request, joiner.requests)
            join_request(&joiner, request);
        chains_release(&joiner.names);
        pool_destroy(joiner.keys);
    }
    pool_destroy(joiner.given_files);
    free(joiner.was_recognised);
    free(joiner.requests.items);
    free(joiner.text.text);
    return joiner.join;
}

void launch_join_release(struct launch_join *join)
{
    free(join->launches.items);
    chains_release(&join->of_record);
    free(join->is_marker);
}
