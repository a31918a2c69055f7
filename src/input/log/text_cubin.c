#include "input/log/text_cubin.h"

#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "gpu/banks.h"
#include "input/batch.h"
#include "input/log/diagnostics.h"
#include "input/log/message.h"

#include <assert.h>
#include <stdint.h>

/* This bank holds one kernel's constants. The others belong to the whole file. */
enum { COMPILER_BANK = 1 };

void text_cubin_start(struct text_cubin *cubin)
{
    *cubin = (struct text_cubin){
        .run = NO_INDEX, .record = NO_INDEX, .figures = UNKNOWN_FIGURES, .bank = UNKNOWN};
}

void text_cubin_end_kernel(struct text_cubin *cubin, struct batch *batch)
{
    if (cubin->record != NO_INDEX && cubin->figures.smem != UNKNOWN &&
        cubin->figures.registers != UNKNOWN) {
        struct record *record = &batch->records.items[cubin->record];
        record->figures = batch_keep_figures(batch, cubin->figures, &cubin->banks);
        record->cut_off = false;
    }
    cubin->record = NO_INDEX;
    cubin->figures = UNKNOWN_FIGURES;
    cubin->banks = (struct banks){0};
    cubin->bank = UNKNOWN;
}

bool text_cubin_target(struct text_cubin *cubin, struct batch *batch, struct message *message)
{
    text_cubin_end_kernel(cubin, batch);
    cubin->run =
        batch_add_run(batch, TOOL_TEXT_CUBIN, batch_keep_label(batch, message->captures.name));
    LAST(batch->runs).has_header = true;
    return true;
}

bool text_cubin_code(struct text_cubin *cubin, struct batch *batch)
{
    text_cubin_end_kernel(cubin, batch);
    cubin->record = batch_add_record(batch, cubin->run, pool_text(batch->names, slice_of("")));
    batch->kernel_count++;
    return true;
}

bool text_cubin_name(struct text_cubin *cubin, struct batch *batch, struct message *message)
{
    uint32_t record = cubin->record;
    if (record == NO_INDEX || batch->records.items[record].name->length > 0)
        return false;
    batch->records.items[record].name = pool_text(batch->names, message->captures.name);
    return true;
}

static int32_t *figure_for(struct figures *figures, enum message_kind kind)
{
    switch (kind) {
    case MESSAGE_CUBIN_LMEM:
        return &figures->lmem;
    case MESSAGE_CUBIN_SMEM:
        return &figures->smem;
    case MESSAGE_CUBIN_REGISTERS:
        return &figures->registers;
    default:
        assert(kind == MESSAGE_CUBIN_BARRIERS);
        return &figures->barriers;
    }
}

bool text_cubin_figure(struct text_cubin *cubin, struct batch *batch, struct message *message)
{
    int32_t *figure = figure_for(&cubin->figures, message->kind);
    if (cubin->record == NO_INDEX || *figure != UNKNOWN)
        return false;
    if (message->unterminated || message->captures.numbers[0] > LARGEST_FIGURE)
        return damaged_line(batch, message);
    *figure = (int32_t)message->captures.numbers[0];
    return true;
}

bool text_cubin_bank(struct text_cubin *cubin, struct message *message)
{
    cubin->bank = message->captures.numbers[0];
    return true;
}

bool text_cubin_bank_bytes(struct text_cubin *cubin, struct batch *batch, struct message *message)
{
    if (cubin->bank == UNKNOWN)
        return false;
    struct banks *banks =
        cubin->bank == COMPILER_BANK ? &cubin->banks : &batch->runs.items[cubin->run].banks;
    int64_t bytes = MIN(message->captures.numbers[0], INT32_MAX) +
                    MAX(banks_get(banks, (uint8_t)cubin->bank), 0);
    if (message->unterminated || bytes > LARGEST_FIGURE ||
        !banks_set(banks, cubin->bank, (int32_t)bytes))
        return damaged_line(batch, message);
    cubin->bank = UNKNOWN;
    return true;
}
