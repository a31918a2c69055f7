#include "base/threads.h"

#include "base/error.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The lock guards everything below it. */
struct running_loop {
    struct threads *threads;
    struct loop loop;
    pthread_mutex_t lock;
    size_t next_to_work, next_to_use;
    bool *is_ready; /* for each index: its result waits, and no thread has taken it yet */
    size_t end;     /* the count, or the first index that has failed */
    struct error *error;
    ARRAY(pthread_t) helpers;
};

/* Those that the process may use. */
static size_t core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

void threads_allow(struct threads *threads, size_t count)
{
    threads->count = count > 0 ? MIN(count, CPU_SETSIZE) : core_count();
    atomic_init(&threads->spare, (int)threads->count - 1);
}

static bool borrow_thread(struct threads *threads)
{
    int spare = atomic_load(&threads->spare);
    while (spare > 0)
        if (atomic_compare_exchange_weak(&threads->spare, &spare, spare - 1))
            return true;
    return false;
}

bool threads_start(struct threads *threads, pthread_t *thread, void *(*run)(void *), void *context)
{
    return borrow_thread(threads) && pthread_create(thread, NULL, run, context) == 0;
}

void threads_give_back(struct threads *threads)
{
    atomic_fetch_add(&threads->spare, 1);
}

static void *help(void *context);

static void recruit_helper(struct running_loop *run)
{
    pthread_t helper;
    if (threads_start(run->threads, &helper, help, run))
        APPEND(run->helpers, helper);
}

/* Only the thread that takes the next result goes on to the one after it. */
static void use_ready_results(struct running_loop *run)
{
    while (run->is_ready[run->next_to_use]) {
        size_t index = run->next_to_use;
        run->is_ready[index] = false;
        pthread_mutex_unlock(&run->lock);
        if (run->loop.use)
            run->loop.use(run->loop.context, index);
        pthread_mutex_lock(&run->lock);
        run->next_to_use++;
    }
}

static void take_turns(struct running_loop *run)
{
    pthread_mutex_lock(&run->lock);
    while (run->next_to_work < run->end) {
        size_t index = run->next_to_work++;
        if (run->next_to_work < run->end)
            recruit_helper(run);
        pthread_mutex_unlock(&run->lock);
        struct error error;
        bool ok = run->loop.work(run->loop.context, index, &error);
        pthread_mutex_lock(&run->lock);
        if (!ok && index < run->end) {
            run->end = index;
            *run->error = error;
        }
        run->is_ready[index] = ok;
        use_ready_results(run);
    }
    pthread_mutex_unlock(&run->lock);
}

static void *help(void *context)
{
    struct running_loop *run = context;
    take_turns(run);
    threads_give_back(run->threads);
    return NULL;
}

/* No turn is left to begin, so no helper is added now. While this thread only waits, a loop
 * inside one of the last turns may have another in its place. */
static void wait_for_helpers(struct running_loop *run)
{
    if (run->helpers.count == 0)
        return;
    threads_give_back(run->threads);
    FOR_EACH (pthread_t, helper, run->helpers)
        pthread_join(*helper, NULL);
    atomic_fetch_sub(&run->threads->spare, 1);
}

bool run_loop(struct threads *threads, struct loop loop, struct error *error)
{
    /* The one flag more is never set, and so marks the end. */
    struct running_loop run = {.threads = threads,
                               .loop = loop,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .is_ready = allocate(loop.count + 1, sizeof(bool)),
                               .end = loop.count,
                               .error = error};
    take_turns(&run);
    wait_for_helpers(&run);
    pthread_mutex_destroy(&run.lock);
    free(run.is_ready);
    free(run.helpers.items);
    return run.end == loop.count;
}
