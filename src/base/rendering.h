/* Turns the items of a long list into text on several threads, and hands the texts over in order.
 * Each thread holds only a few hundred at a time, and the number of threads never changes the
 * outcome. */
#ifndef PTXSTAT_BASE_RENDERING_H
#define PTXSTAT_BASE_RENDERING_H

#include "base/buffer.h"
#include "base/slice.h"

#include <stdbool.h>
#include <stddef.h>

/* A run of neighbouring items, which one thread renders. */
struct portion;

/* Is called for one item at a time, in order, on any thread. False ends the rendering. */
typedef bool take_function(void *target, size_t index, struct slice text);

struct rendering {
    size_t count;
    /* Appends to `text` for each item that next_item() gives. It runs beside others, so it may
     * change nothing that they share. If it leaves early, no later item is taken. */
    void (*render)(const void *source, struct portion *portion, struct buffer *text);
    const void *source;
    take_function *take; /* if it is NULL, the target is a FILE that gets the texts */
    void *target;
};

/* Ends the text of the previous item. False when the portion has no other. */
bool next_item(struct portion *portion, size_t *index);

/* Returns how many items were taken. `thread_count` is 0 for one on each core. */
size_t render_in_order(struct rendering rendering, size_t thread_count);

#endif
