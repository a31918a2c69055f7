#include "input/binary/records.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "base/wording.h"
#include "gpu/target.h"
#include "input/batch.h"
#include "input/binary/cubin.h"
#include "input/binary/host.h"
#include "input/binary/tasks.h"

#include <stdint.h>
#include <stdlib.h>

#define UPDATE_PTXSTAT "a newer ptxstat may read it; until then, check the build's log"

static const struct {
    const char *text, *help;
} blind_spots[BLIND_SPOT_COUNT] = {
    [ONLY_PTX] = {"has kernels only as PTX, which has no figures until it is assembled",
                  "pass --assemble, or build machine code too"},
    [ONLY_LTO_IR] = {"has GPU code only as LTO-IR, which has no figures until it is linked",
                     "check the linked library or program instead"},
    [UNKNOWN_KIND] = {"has GPU code of a kind that ptxstat does not know", UPDATE_PTXSTAT},
    [UNKNOWN_PACKING] = {"has GPU code compressed in a way that ptxstat does not know",
                         UPDATE_PTXSTAT},
    [HIDDEN_BY_HOST] = {"has its GPU code inside the host compiler's intermediate code",
                        "check the linked library or program instead"},
};

static struct place keep_place(struct batch *batch, struct place place)
{
    return (struct place){batch_keep_label(batch, atom_slice(place.file)), place.line};
}

static const struct traits *keep_traits(struct batch *batch, const struct cubin *cubin,
                                        const struct cubin_function *function)
{
    ARRAY(struct spill_site) sites = {0};
    for (size_t i = 0; i < function->site_count; i++) {
        APPEND(sites, cubin->sites.items[function->first_site + i]);
        LAST(sites).place = keep_place(batch, LAST(sites).place);
    }
    struct traits traits = {
        .place = keep_place(batch, function->place),
        .spill_sites = pool_array(batch->values, sites.items, sites.count, sizeof *sites.items),
        .bounds = function->bounds,
        .may_use_dynamic_smem = function->may_use_dynamic_smem,
        .has_unbounded_stack = function->has_unbounded_stack,
    };
    free(sites.items);
    return pool_value(batch->values, &traits, sizeof traits);
}

void record_cubin(struct batch *batch, const struct cubin *cubin, const struct task *task)
{
    /* Relocatable PTX is linked by the driver, so what ptxas makes of it alone is not final. */
    bool is_loaded = task->role == ROLE_LOADED || task->role == ROLE_LINK_OUTPUT;
    bool is_final = !cubin->is_relocatable || (is_loaded && task->action == READ_CUBIN);
    struct job *job = &LAST(batch->jobs);
    job->code = is_final ? CODE_WHOLE_PROGRAM : CODE_RELOCATABLE;

    const struct atom *target = batch_keep_label(batch, slice_of(target_text(task->target).text));
    uint32_t run = batch_add_run(batch, TOOL_BINARY, target);
    LAST(batch->runs).images = task->images;
    LAST(batch->runs).banks = cubin->banks;
    LAST(batch->runs).has_header = true;
    LAST(batch->runs).is_as_compiled =
        task->role == ROLE_LOADED || (task->role == ROLE_UNKNOWN && cubin->names_only_ptxas);

    FOR_EACH (const struct cubin_function, function, cubin->functions) {
        const struct atom *name =
            pool_atom(batch->names, function->name->text, function->name->length);
        APPEND(batch->records,
               (struct record){
                   .name = name,
                   .figures = function->is_kernel
                                  ? batch_keep_figures(batch, function->figures, &function->banks)
                                  : NULL,
                   .traits = keep_traits(batch, cubin, function),
                   .frame = function->frame,
                   .run = run,
                   .finality = is_final ? FINALITY_FINAL : FINALITY_NOT_FINAL,
                   .is_kernel = function->is_kernel,
                   .is_in_last_kernel = function->is_in_last_kernel,
               });
        batch->kernel_count += function->is_kernel;
    }
}

void record_blind_spot(struct batch *batch, struct job job, enum blind_spot blind_spot,
                       size_t count)
{
    struct buffer text = {0};
    buffer_add(&text, blind_spots[blind_spot].text);
    if (count > 1)
        buffer_printf(&text, " (%s)", counted((int64_t)count, "fatbin").text);
    APPEND(batch->jobs, job);
    struct diagnostic *diagnostic = batch_add_diagnostic(
        batch, DIAGNOSTIC_UNCHECKED_CODE, true, batch_keep_label(batch, buffer_slice(&text)));
    diagnostic->tool = TOOL_BINARY;
    diagnostic->file = job.product;
    diagnostic->help = blind_spots[blind_spot].help;
    free(text.text);
}
