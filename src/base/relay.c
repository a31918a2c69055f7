#include "base/relay.h"

#include "base/memory.h"
#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

struct race;

struct runner {
    struct race *race;
    pthread_t thread;
    pthread_cond_t may_use;
};

struct race {
    struct threads *threads;
    struct relay relay;
    struct runner runners[MAX_RUNNERS];

    pthread_mutex_t fetching; /* guards these three */
    size_t runner_count, next_to_fetch;
    bool has_ended;

    pthread_mutex_t waiting; /* guards the changes of these two */
    atomic_size_t next_to_use;
    struct runner *sleepers[MAX_RUNNERS]; /* by the number of their turn */
};

static void *help(void *context);

static void add_runner(struct race *race)
{
    struct runner *runner = &race->runners[race->runner_count];
    *runner = (struct runner){race, .may_use = PTHREAD_COND_INITIALIZER};
    if (race->runner_count == 0 || threads_start(race->threads, &runner->thread, help, runner))
        race->runner_count++;
}

static bool begin_turn(struct race *race, struct turn *turn)
{
    /* A small input is over before another thread would be of use. */
    enum { TURNS_ALONE = 2 };
    const struct relay *relay = &race->relay;
    pthread_mutex_lock(&race->fetching);
    turn->number = race->next_to_fetch++;
    turn->first = turn->number * relay->items_per_turn;
    turn->end = MIN(turn->first + relay->items_per_turn, relay->item_count);
    race->has_ended = race->has_ended || turn->first >= relay->item_count ||
                      (relay->fetch && !relay->fetch(relay->context, *turn));
    bool has_begun = !race->has_ended;
    if (has_begun && turn->end < relay->item_count && race->runner_count < MAX_RUNNERS &&
        (!relay->fetch || turn->number >= TURNS_ALONE))
        add_runner(race);
    pthread_mutex_unlock(&race->fetching);
    return has_begun;
}

/* Most waits are shorter than it takes to wake a thread. */
static void wait_to_use(struct race *race, struct turn turn)
{
    enum { TRIES_AWAKE = 200 };
    for (int i = 0; i < TRIES_AWAKE && race->next_to_use != turn.number; i++)
        sched_yield();
    pthread_mutex_lock(&race->waiting);
    race->sleepers[turn.number % MAX_RUNNERS] = &race->runners[turn.runner];
    while (race->next_to_use != turn.number)
        pthread_cond_wait(&race->runners[turn.runner].may_use, &race->waiting);
    race->sleepers[turn.number % MAX_RUNNERS] = NULL;
    pthread_mutex_unlock(&race->waiting);
}

static void pass_on(struct race *race)
{
    pthread_mutex_lock(&race->waiting);
    struct runner *next = race->sleepers[++race->next_to_use % MAX_RUNNERS];
    if (next)
        pthread_cond_signal(&next->may_use);
    pthread_mutex_unlock(&race->waiting);
}

static void take_turns(struct race *race, size_t runner)
{
    const struct relay *relay = &race->relay;
    for (struct turn turn = {.runner = runner}; begin_turn(race, &turn);) {
        relay->work(relay->context, turn);
        wait_to_use(race, turn);
        if (relay->use)
            relay->use(relay->context, turn);
        pass_on(race);
    }
}

static void *help(void *context)
{
    struct runner *runner = context;
    take_turns(runner->race, (size_t)(runner - runner->race->runners));
    threads_give_back(runner->race->threads);
    return NULL;
}

void run_relay(struct threads *threads, struct relay relay)
{
    struct race race = {.threads = threads,
                        .relay = relay,
                        .fetching = PTHREAD_MUTEX_INITIALIZER,
                        .waiting = PTHREAD_MUTEX_INITIALIZER};
    add_runner(&race);
    take_turns(&race, 0);
    for (size_t i = 1; i < race.runner_count; i++)
        pthread_join(race.runners[i].thread, NULL);
    for (size_t i = 0; i < race.runner_count; i++)
        pthread_cond_destroy(&race.runners[i].may_use);
    pthread_mutex_destroy(&race.fetching);
    pthread_mutex_destroy(&race.waiting);
}
