#include "input/log/ptxas.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "input/batch.h"
#include "input/log/frames.h"
#include "input/log/listing.h"
#include "input/log/open_kernels.h"
#include "input/log/overlap.h"

#include <stdint.h>

void ptxas_start(struct ptxas *ptxas, struct overlap *overlap)
{
    *ptxas = (struct ptxas){.overlap = overlap, .run = NO_INDEX};
}

static struct run *current_run(const struct ptxas *ptxas, const struct batch *batch)
{
    return ptxas->run == NO_INDEX ? NULL : &batch->runs.items[ptxas->run];
}

static struct record *record_at(const struct batch *batch, uint32_t index)
{
    return &batch->records.items[index];
}

static bool is_in_current_job(const struct batch *batch, const struct run *run)
{
    return run && run->job == batch->jobs.count - 1;
}

/* Toolkits before CUDA 5.0 print no header. In a log that has them, a run that starts without one
 * is the rest of an earlier run. */
static struct run *start_run(struct ptxas *ptxas, struct batch *batch, bool has_header)
{
    const struct run *previous = current_run(ptxas, batch);
    bool resumes = !has_header && previous && (previous->has_header || previous->tangled);
    if (resumes && !is_in_current_job(batch, previous))
        overlap_note_stray_run(ptxas->overlap);
    ptxas->run = batch_add_run(batch, TOOL_PTXAS, NULL);
    ptxas->run_has_kernel = false;
    struct run *run = current_run(ptxas, batch);
    run->has_header = has_header;
    run->tangled = resumes;
    LAST(batch->jobs).compiler_runs += !resumes;
    return run;
}

static uint32_t run_for_kernel(struct ptxas *ptxas, struct batch *batch, const struct atom *target)
{
    struct run *run = current_run(ptxas, batch);
    if (!is_in_current_job(batch, run) || (ptxas->run_has_kernel && run->target != target))
        run = start_run(ptxas, batch, false);
    if (!ptxas->run_has_kernel) {
        run->target = target;
        overlap_note_target(ptxas->overlap, batch, run);
    }
    ptxas->run_has_kernel = true;
    batch->kernel_count++;
    return ptxas->run;
}

void ptxas_module(struct ptxas *ptxas, struct batch *batch, const struct listing *listing)
{
    start_run(ptxas, batch, true)->banks = listing->fields.banks;
    ptxas->function_count = 0;
}

void ptxas_kernel(struct ptxas *ptxas, struct batch *batch, const struct listing *listing)
{
    const struct atom *target = keep_listed_target(batch, listing, current_run(ptxas, batch));
    uint32_t run = run_for_kernel(ptxas, batch, target);
    if (ptxas->open.kernels.count > 0) {
        batch->runs.items[run].tangled = true;
        batch->runs.items[record_at(batch, LAST(ptxas->open.kernels).record)->run].tangled = true;
    }
    ptxas->latest_name = pool_hashed_text(batch->names, listing->name, listing->name_hash);
    open_kernels_add(&ptxas->open, batch_add_record(batch, run, ptxas->latest_name));
}

/* Returns false if no open kernel of this name lacks its properties. */
static bool expect_kernel_frame(struct ptxas *ptxas, struct batch *batch, const struct atom *name)
{
    uint32_t record = open_kernels_claim(&ptxas->open, batch, name);
    if (record != NO_INDEX)
        frames_expect(&ptxas->frames, record);
    return record != NO_INDEX;
}

void ptxas_properties(struct ptxas *ptxas, struct batch *batch, const struct listing *listing)
{
    const struct atom *name = atom_equals(ptxas->latest_name, listing->name)
                                  ? ptxas->latest_name
                                  : pool_text(batch->names, listing->name);
    if (expect_kernel_frame(ptxas, batch, name))
        return;
    if (!is_in_current_job(batch, current_run(ptxas, batch)))
        start_run(ptxas, batch, false);
    ptxas->last_function = batch_add_record(batch, ptxas->run, name);
    frames_expect(&ptxas->frames, ptxas->last_function);
    ptxas->function_count++;
    record_at(batch, ptxas->last_function)->is_kernel = false;
}

void ptxas_frame(struct ptxas *ptxas, struct batch *batch, const struct listing *listing)
{
    /* A log that went through grep may keep this line and lack the one that names its owner. */
    if (ptxas->frames.due == 0 && ptxas->open.kernels.count == 1)
        expect_kernel_frame(ptxas, batch, record_at(batch, LAST(ptxas->open.kernels).record)->name);
    if (ptxas->frames.due > 0)
        frames_add(&ptxas->frames, batch, listing->fields.frame);
}

/* Where no line announces the kernel, it is the one function described before the `Used` line. */
static void open_unannounced_kernel(struct ptxas *ptxas, struct batch *batch)
{
    uint32_t run = run_for_kernel(ptxas, batch, NULL);
    uint32_t index = ptxas->function_count == 1
                         ? ptxas->last_function
                         : batch_add_record(batch, run, pool_text(batch->names, slice_of("")));
    record_at(batch, index)->is_kernel = true;
    record_at(batch, index)->run = run;
    open_kernels_add(&ptxas->open, index);
}

static void close_kernels(struct ptxas *ptxas, struct batch *batch)
{
    frames_settle(&ptxas->frames, batch);
    open_kernels_close(&ptxas->open, batch);
}

void ptxas_used(struct ptxas *ptxas, struct batch *batch, const struct listing *listing)
{
    if (ptxas->open.kernels.count == 0)
        open_unannounced_kernel(ptxas, batch);
    ptxas->function_count = 0;
    if (open_kernels_add_figures(&ptxas->open, keep_listed_figures(batch, listing)))
        close_kernels(ptxas, batch);
}

void ptxas_end_run(struct ptxas *ptxas, struct batch *batch)
{
    close_kernels(ptxas, batch);
    ptxas->run = NO_INDEX;
    ptxas->function_count = 0;
}

void ptxas_release(struct ptxas *ptxas)
{
    open_kernels_release(&ptxas->open);
    frames_release(&ptxas->frames);
}
