#include "input/log/untangle.h"

#include "base/figure.h"
#include "base/memory.h"
#include "gpu/banks.h"
#include "input/batch.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

struct candidates {
    size_t unclaimed;
    const struct figures *worst, *best;
    bool damaged;
};

static int32_t pick(int32_t a, int32_t b, bool worst)
{
    return worst ? MAX(a, b) : MIN(a, b);
}

static const struct figures *combine(struct batch *batch, const struct figures *a,
                                     const struct figures *b, bool worst)
{
    if (!a || figures_are_equal(a, b))
        return b;
    struct figures result = {
        .registers = pick(a->registers, b->registers, worst),
        .barriers = pick(a->barriers, b->barriers, worst),
        .lmem = pick(a->lmem, b->lmem, worst),
        .stack = pick(a->stack, b->stack, worst),
        .smem = pick(a->smem, b->smem, worst),
        .smem_second = pick(a->smem_second, b->smem_second, worst),
    };
    struct banks banks = *a->banks;
    for (size_t i = 0; i < b->banks->count; i++) {
        int32_t own = banks_get(a->banks, b->banks->number[i]), other = b->banks->bytes[i];
        banks_set(&banks, b->banks->number[i], own == UNKNOWN ? other : pick(own, other, worst));
    }
    return batch_keep_figures(batch, result, &banks);
}

static void add_candidate(struct batch *batch, struct candidates *candidates,
                          const struct figures *figures)
{
    if (candidates->unclaimed++ == 0)
        *candidates = (struct candidates){.unclaimed = 1};
    if (!figures) {
        candidates->damaged = true;
        return;
    }
    candidates->worst = combine(batch, candidates->worst, figures, true);
    candidates->best = combine(batch, candidates->best, figures, false);
}

void tangle_add_kernel(struct tangle *tangle, uint32_t record)
{
    APPEND(tangle->events, (struct tangle_event){.record = record});
    tangle->waiting++;
}

void tangle_add_figures(struct tangle *tangle, const struct figures *figures)
{
    assert(tangle->waiting > 0);
    APPEND(tangle->events, (struct tangle_event){NO_INDEX, figures});
    tangle->waiting--;
}

/* Walking back from the end, a kernel's candidates are the lines after it, up to the next moment at
 * which no kernel was waiting. In a tidy log that is exactly one line. */
void untangle(struct tangle *tangle, struct batch *batch)
{
    struct candidates candidates = {0};
    struct record *following = NULL;
    for (size_t i = tangle->events.count; i-- > 0;) {
        const struct tangle_event *event = &tangle->events.items[i];
        if (event->record == NO_INDEX) {
            add_candidate(batch, &candidates, event->figures);
        } else if (candidates.unclaimed > 0) {
            following = &batch->records.items[event->record];
            following->cut_off = candidates.damaged;
            following->figures = candidates.damaged ? NULL : candidates.worst;
            following->least =
                following->figures && !figures_are_equal(candidates.best, candidates.worst)
                    ? candidates.best
                    : NULL;
            candidates.unclaimed--;
        } else if (following && !following->least) {
            /* No line is left for this kernel. The line that the following kernel got may
             * really be this one's, so that kernel is marked as ambiguous. */
            following->least = following->figures;
        }
    }
    tangle->events.count = tangle->waiting = 0;
}

void tangle_release(struct tangle *tangle)
{
    free(tangle->events.items);
}
