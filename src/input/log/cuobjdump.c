#include "input/log/cuobjdump.h"

#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "gpu/banks.h"
#include "gpu/images.h"
#include "gpu/target.h"
#include "input/batch.h"
#include "input/log/diagnostics.h"
#include "input/log/dump_sections.h"
#include "input/log/fields.h"
#include "input/log/lexer.h"
#include "input/log/message.h"

#include <stdint.h>
#include <stdlib.h>

/* Forgets all that was known of the section. */
static void reset(struct cuobjdump *cuobjdump, uint32_t run)
{
    *cuobjdump = (struct cuobjdump){.run = run,
                                    .record = NO_INDEX,
                                    .saw_relocatable_ptx = cuobjdump->saw_relocatable_ptx,
                                    .sections = cuobjdump->sections};
}

void cuobjdump_start(struct cuobjdump *cuobjdump)
{
    *cuobjdump = (struct cuobjdump){.run = NO_INDEX, .record = NO_INDEX};
}

bool cuobjdump_section(struct cuobjdump *cuobjdump, const struct message *message)
{
    reset(cuobjdump, NO_INDEX);
    cuobjdump->in_header = true;
    cuobjdump->is_ptx = slice_find(slice_between(message->start, message->rest.at), "ptx");
    return true;
}

bool cuobjdump_target(struct cuobjdump *cuobjdump, struct batch *batch, struct message *message)
{
    if (!cuobjdump->in_header)
        return false;
    cuobjdump->target = batch_keep_label(batch, message->captures.name);
    struct target target = target_parse(atom_text(cuobjdump->target));
    if (cuobjdump->is_ptx && target.number > 0)
        APPEND(cuobjdump->sections, (struct dump_section){image_of(target, IMAGE_PTX), NO_INDEX});
    return true;
}

bool cuobjdump_options(struct cuobjdump *cuobjdump, struct message *message)
{
    if (slice_find(slice_between(message->rest.at, message->rest.end), "--compile-only"))
        cuobjdump->saw_relocatable_ptx = cuobjdump->is_compressed = true;
    message->rest.at = message->rest.end;
    return true;
}

bool cuobjdump_compressed(struct cuobjdump *cuobjdump)
{
    cuobjdump->is_compressed = true;
    return cuobjdump->in_header;
}

bool cuobjdump_usage(struct cuobjdump *cuobjdump, struct batch *batch)
{
    uint32_t run = batch_add_run(batch, TOOL_CUOBJDUMP, cuobjdump->target);
    batch->runs.items[run].dumped_code =
        cuobjdump->in_header && !cuobjdump->is_compressed ? CODE_WHOLE_PROGRAM : CODE_UNKNOWN;
    struct target target = target_parse(atom_text(cuobjdump->target));
    if (target.number > 0)
        APPEND(cuobjdump->sections,
               (struct dump_section){image_of(target, IMAGE_MACHINE_CODE), run});
    reset(cuobjdump, run);
    return true;
}

bool cuobjdump_common(struct cuobjdump *cuobjdump, struct batch *batch, struct message *message)
{
    struct fields fields;
    if (cuobjdump->run == NO_INDEX)
        return false;
    message->rest.at = message->start;
    if (!parse_dump_fields(&message->rest, &fields) || message->unterminated)
        return damaged_line(batch, message);
    struct run *run = &batch->runs.items[cuobjdump->run];
    run->has_header = true;
    run->banks = fields.banks;
    return true;
}

/* Other programs print "Function f:" too, so the name gets a record only inside a listing,
 * or once figures follow it. */
bool cuobjdump_function(struct cuobjdump *cuobjdump, struct batch *batch, struct message *message)
{
    cuobjdump->function = pool_text(batch->names, message->captures.name);
    if (cuobjdump->run == NO_INDEX || !batch->runs.items[cuobjdump->run].has_header ||
        !lex_at_end(&message->rest))
        return false;
    cuobjdump->record = batch_add_record(batch, cuobjdump->run, cuobjdump->function);
    return true;
}

bool cuobjdump_figures(struct cuobjdump *cuobjdump, struct batch *batch, struct message *message)
{
    struct fields fields;
    message->rest.at = message->start;
    bool whole = parse_dump_fields(&message->rest, &fields) && fields.figures.smem != UNKNOWN &&
                 fields.figures.lmem != UNKNOWN && !message->unterminated;
    if (cuobjdump->run == NO_INDEX)
        cuobjdump->run = batch_add_run(batch, TOOL_CUOBJDUMP, cuobjdump->target);
    if (cuobjdump->record == NO_INDEX)
        cuobjdump->record = batch_add_record(
            batch, cuobjdump->run,
            cuobjdump->function ? cuobjdump->function : pool_text(batch->names, slice_of("")));
    struct record *record = &batch->records.items[cuobjdump->record];
    if (whole) {
        record->figures = batch_keep_figures(batch, fields.figures, &fields.banks);
        record->is_kernel = banks_get(&fields.banks, 0) != UNKNOWN;
        record->cut_off = false;
    }
    batch->kernel_count += record->is_kernel;
    cuobjdump->record = NO_INDEX;
    cuobjdump->function = NULL;
    return true;
}

/* Only a PTX section says that an object is relocatable, and it may follow the code or be absent.
 * nvcc compresses such code, and by default no other. */
void cuobjdump_finish(const struct cuobjdump *cuobjdump, struct batch *batch,
                      const struct atom *log_name)
{
    dump_sections_settle(&cuobjdump->sections, batch, log_name);
    FOR_EACH (struct run, run, batch->runs)
        if (cuobjdump->saw_relocatable_ptx && run->tool == TOOL_CUOBJDUMP &&
            run->dumped_code == CODE_UNKNOWN)
            run->dumped_code = CODE_RELOCATABLE;
}

void cuobjdump_release(struct cuobjdump *cuobjdump)
{
    free(cuobjdump->sections.items);
}
