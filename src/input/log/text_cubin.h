/* Turns the text .cubin of toolkits before CUDA 3.0 into records:
 *
 *     file:    TARGET {segment | kernel}
 *     kernel:  CODE NAME LMEM SMEM REGISTERS BARRIERS {segment}
 *     segment: BANK BANK_BYTES */
#ifndef PTXSTAT_INPUT_LOG_TEXT_CUBIN_H
#define PTXSTAT_INPUT_LOG_TEXT_CUBIN_H

#include "input/batch.h"
#include "input/log/message.h"

#include <stdbool.h>
#include <stdint.h>

struct text_cubin {
    uint32_t run, record; /* those being read, or NO_INDEX */
    struct figures figures;
    struct banks banks; /* of that record, so far */
    int64_t bank;       /* whose size comes next, or UNKNOWN */
};

void text_cubin_start(struct text_cubin *cubin);

/* Each reads one kind of message, and returns false if the text turns out to be something else.
 * The first message must be a target. */
bool text_cubin_target(struct text_cubin *cubin, struct batch *batch, struct message *message);
bool text_cubin_code(struct text_cubin *cubin, struct batch *batch);
bool text_cubin_name(struct text_cubin *cubin, struct batch *batch, struct message *message);
bool text_cubin_figure(struct text_cubin *cubin, struct batch *batch, struct message *message);
bool text_cubin_bank(struct text_cubin *cubin, struct message *message);
bool text_cubin_bank_bytes(struct text_cubin *cubin, struct batch *batch, struct message *message);

/* Writes the figures of the kernel being read into its record. */
void text_cubin_end_kernel(struct text_cubin *cubin, struct batch *batch);

#endif
