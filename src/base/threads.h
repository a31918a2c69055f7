/* Runs the turns of a loop on several threads, and uses their results in order, so that the
 * number of threads never changes an outcome. Loops may nest: they share one allowance of
 * threads, and an inner loop takes up those that an outer one no longer needs. */
#ifndef PTXSTAT_BASE_THREADS_H
#define PTXSTAT_BASE_THREADS_H

#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Zeroed, it allows none but the caller's own. */
struct threads {
    atomic_int spare;
    size_t count; /* in all; 0 unless threads_allow() set it */
};

/* The caller's thread counts as one, and 0 means one for each core. */
void threads_allow(struct threads *threads, size_t count);

/* Starts a thread if one is spare and the system allows it. It must end with threads_give_back().
 */
bool threads_start(struct threads *threads, pthread_t *thread, void *(*run)(void *), void *context);
void threads_give_back(struct threads *threads);

struct loop {
    size_t count;
    void *context;
    /* Does one turn, beside others, and keeps its result under that index. */
    bool (*work)(void *context, size_t index, struct error *error);
    /* Is called for one index at a time, in order, on any thread. It may be NULL. */
    void (*use)(void *context, size_t index);
};

/* A turn that fails ends the loop, and the error is that of the first such turn. Its result and
 * those of later turns that had begun are left unused. */
bool run_loop(struct threads *threads, struct loop loop, struct error *error);

#endif
