#include "base/relay.h"

#include "base/memory.h"
#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum { MAX_RUNNERS = 64 };

struct race;

struct runner {
    struct race *race;
    pthread_t thread;
    pthread_cond_t may_use;
    void *desk;
    size_t turn; /* the number of the one at hand */
};

struct race {
    struct threads *threads;
    struct relay relay;
    struct runner runners[MAX_RUNNERS];

    pthread_mutex_t fetching; /* guards these three */
    size_t runner_count, next_to_fetch;
    bool has_ended;

    pthread_mutex_t sleeping; /* guards the sleepers, and the changes of `next_to_use` */
    struct runner *sleepers[MAX_RUNNERS]; /* by the number of their turn */
    atomic_size_t next_to_use;
    atomic_int waiting_count;
};

static void *help(void *context);

static struct runner *next_runner(struct race *race)
{
    struct runner *runner = &race->runners[race->runner_count];
    *runner = (struct runner){race, .may_use = PTHREAD_COND_INITIALIZER};
    return runner;
}

/* Where a runner waits to use its result, another would only lengthen the queue. */
static bool wants_helper(const struct race *race, const struct turn *turn)
{
    enum { TURNS_OF_A_SMALL_INPUT = 2 };
    bool has_more = race->relay.item_count == SIZE_MAX
                        ? race->next_to_fetch > TURNS_OF_A_SMALL_INPUT
                        : turn->end < race->relay.item_count;
    return has_more && race->waiting_count == 0 && race->runner_count < MAX_RUNNERS;
}

static bool begin_turn(struct runner *runner, struct turn *turn)
{
    struct race *race = runner->race;
    const struct relay *relay = &race->relay;
    pthread_mutex_lock(&race->fetching);
    runner->turn = race->next_to_fetch++;
    turn->first = runner->turn * relay->items_per_turn;
    turn->end = MIN(turn->first + relay->items_per_turn, relay->item_count);
    race->has_ended = race->has_ended || turn->first >= relay->item_count ||
                      (relay->fetch && !relay->fetch(relay->context, *turn));
    bool has_begun = !race->has_ended;
    if (has_begun && wants_helper(race, turn)) {
        struct runner *helper = next_runner(race);
        race->runner_count += threads_start(race->threads, &helper->thread, help, helper);
    }
    pthread_mutex_unlock(&race->fetching);
    return has_begun;
}

/* Most waits are shorter than it takes to wake a thread. */
static void wait_to_use(struct runner *runner)
{
    enum { TRIES_AWAKE = 200 };
    struct race *race = runner->race;
    race->waiting_count++;
    for (int i = 0; i < TRIES_AWAKE && race->next_to_use != runner->turn; i++)
        sched_yield();
    pthread_mutex_lock(&race->sleeping);
    race->sleepers[runner->turn % MAX_RUNNERS] = runner;
    while (race->next_to_use != runner->turn)
        pthread_cond_wait(&runner->may_use, &race->sleeping);
    race->sleepers[runner->turn % MAX_RUNNERS] = NULL;
    pthread_mutex_unlock(&race->sleeping);
    race->waiting_count--;
}

static void pass_on(struct race *race)
{
    pthread_mutex_lock(&race->sleeping);
    struct runner *next = race->sleepers[++race->next_to_use % MAX_RUNNERS];
    if (next)
        pthread_cond_signal(&next->may_use);
    pthread_mutex_unlock(&race->sleeping);
}

static void take_turns(struct runner *runner)
{
    const struct relay *relay = &runner->race->relay;
    struct turn turn = {.desk = runner->desk = allocate(1, MAX(relay->desk_size, 1))};
    if (relay->set_up)
        relay->set_up(relay->context, turn.desk);
    while (begin_turn(runner, &turn)) {
        relay->work(relay->context, turn);
        if (relay->use) {
            wait_to_use(runner);
            relay->use(relay->context, turn);
            pass_on(runner->race);
        }
    }
}

static void *help(void *context)
{
    struct runner *runner = context;
    take_turns(runner);
    threads_give_back(runner->race->threads);
    return NULL;
}

void run_relay(struct threads *threads, struct relay relay)
{
    struct race race = {.threads = threads,
                        .relay = relay,
                        .fetching = PTHREAD_MUTEX_INITIALIZER,
                        .sleeping = PTHREAD_MUTEX_INITIALIZER};
    struct runner *first = next_runner(&race);
    race.runner_count++;
    take_turns(first);
    /* No turn is left to begin, so no runner is added now. */
    for (size_t i = 1; i < race.runner_count; i++)
        pthread_join(race.runners[i].thread, NULL);
    for (struct runner *runner = first; runner < first + race.runner_count; runner++) {
        if (relay.clear_up)
            relay.clear_up(relay.context, runner->desk);
        free(runner->desk);
        pthread_cond_destroy(&runner->may_use);
    }
    pthread_mutex_destroy(&race.fetching);
    pthread_mutex_destroy(&race.sleeping);
}

void run_relay_on(size_t thread_count, struct relay relay)
{
    struct threads threads;
    threads_allow(&threads, thread_count);
    run_relay(&threads, relay);
}
