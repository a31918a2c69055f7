/* Runs many short turns of like size on several threads, and uses their results in order. Unlike in
 * a loop, a runner waits to use its own result before it takes another turn. So each needs room for
 * only one, and no result travels to another core's cache, which can cost more than making it. */
#ifndef PTXSTAT_BASE_RELAY_H
#define PTXSTAT_BASE_RELAY_H

#include "base/threads.h"

#include <stdbool.h>
#include <stddef.h>

enum { MAX_RUNNERS = 32 };

/* Runners that write closer together than this slow each other down. */
enum { CACHE_LINE_SIZE = 128 };

/* The turns under way have different runners. Which runner gets a turn is a matter of chance. */
struct turn {
    size_t number, runner;
    size_t first, end; /* its items */
};

struct relay {
    size_t item_count; /* SIZE_MAX where only `fetch` knows the end */
    size_t items_per_turn;
    void *context;
    /* Gets a turn's input, for one turn at a time and in order. False ends the relay. May be NULL.
     */
    bool (*fetch)(void *context, struct turn turn);
    /* Runs beside other turns. */
    void (*work)(void *context, struct turn turn);
    /* Is called for one turn at a time, in order. It may be NULL. */
    void (*use)(void *context, struct turn turn);
};

void run_relay(struct threads *threads, struct relay relay);

#endif
