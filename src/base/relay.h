/* Runs many short turns of like size on several threads, and uses their results in order. Unlike in
 * run_loop(), each thread, or runner, waits to use its own result before it takes another turn. So
 * each needs room for only one, and no result travels to another core's cache, which can cost more
 * than making it. */
#ifndef PTXSTAT_BASE_RELAY_H
#define PTXSTAT_BASE_RELAY_H

#include "base/threads.h"

#include <stdbool.h>
#include <stddef.h>

struct turn {
    size_t first, end; /* its items */
    void *desk;        /* its runner's own memory; which runner gets a turn is a matter of chance */
};

/* Each function gets the context, and all but `work` may be NULL. */
struct relay {
    size_t item_count; /* SIZE_MAX where only `fetch` knows the end */
    size_t items_per_turn;
    void *context;
    size_t desk_size;
    /* Prepares a desk, which starts zeroed, beside other runners' work. */
    void (*set_up)(void *context, void *desk);
    /* Gets a turn's input, for one turn at a time and in order. False ends the relay. */
    bool (*fetch)(void *context, struct turn turn);
    /* Runs beside other turns. */
    void (*work)(void *context, struct turn turn);
    /* Is called for one turn at a time, in order. */
    void (*use)(void *context, struct turn turn);
    /* Is called for one desk at a time, after the last turn. */
    void (*clear_up)(void *context, void *desk);
};

void run_relay(struct threads *threads, struct relay relay);
/* For work that shares its threads with no other. `thread_count` is 0 for one on each core. */
void run_relay_on(size_t thread_count, struct relay relay);

#endif
