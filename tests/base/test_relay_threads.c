/* A relay does each item once, and fetches and uses its turns in order. */
#include "unit.h"

#include "base/relay.h"
#include "base/threads.h"

#include <sched.h>
#include <stdatomic.h>

enum { ITEMS = 1000, ITEMS_PER_TURN = 7, LAST_FETCHED = 50 * ITEMS_PER_TURN };

static const size_t thread_counts[] = {1, 2, 7, 100};

struct tally {
    size_t fetched, used, cleared_sum;
    atomic_int open_desks;
    bool was_fetched_out_of_order, was_used_out_of_order;
};

struct desk {
    bool is_set_up;
    size_t latest, sum;
};

static void set_up(void *context, void *desk)
{
    ((struct tally *)context)->open_desks++;
    ((struct desk *)desk)->is_set_up = true;
}

static bool fetch(void *context, struct turn turn)
{
    struct tally *tally = context;
    tally->was_fetched_out_of_order |= turn.first != tally->fetched;
    tally->fetched = turn.end;
    return turn.first < LAST_FETCHED;
}

static void work(void *context, struct turn turn)
{
    (void)context;
    struct desk *desk = turn.desk;
    sched_yield();
    desk->latest = turn.first;
    for (size_t item = turn.first; item < turn.end && desk->is_set_up; item++)
        desk->sum += item;
}

static void use(void *context, struct turn turn)
{
    struct tally *tally = context;
    tally->was_used_out_of_order |= ((struct desk *)turn.desk)->latest != tally->used;
    tally->used = turn.end;
}

static void clear_up(void *context, void *desk)
{
    struct tally *tally = context;
    tally->open_desks--;
    tally->cleared_sum += ((struct desk *)desk)->sum;
}

static void assert_covers(const struct tally *tally, size_t count)
{
    assert_int_equal(tally->used, count);
    assert_int_equal(tally->cleared_sum, count * (count - 1) / 2);
    assert_int_equal(tally->open_desks, 0);
    assert_false(tally->was_fetched_out_of_order || tally->was_used_out_of_order);
}

static void each_item_is_done_once_and_used_in_order(void **state)
{
    struct tally tally = {0};
    run_relay_on(*(const size_t *)*state,
                 (struct relay){ITEMS, ITEMS_PER_TURN, &tally, sizeof(struct desk), set_up, NULL,
                                work, use, clear_up});
    assert_covers(&tally, ITEMS);
}

static void a_failed_fetch_ends_a_relay_and_is_the_last(void **state)
{
    struct tally tally = {0};
    run_relay_on(*(const size_t *)*state,
                 (struct relay){SIZE_MAX, ITEMS_PER_TURN, &tally, sizeof(struct desk), set_up,
                                fetch, work, use, clear_up});
    assert_covers(&tally, LAST_FETCHED);
    assert_int_equal(tally.fetched, LAST_FETCHED + ITEMS_PER_TURN);
}

/* Neither turn can end until both have begun. */
static void meet(void *context, struct turn turn)
{
    (void)turn;
    atomic_int *arrived = context;
    for (atomic_fetch_add(arrived, 1); atomic_load(arrived) < 2;)
        sched_yield();
}

TEST(turns_run_side_by_side_and_give_their_threads_back)
{
    struct threads threads;
    threads_allow(&threads, 2);
    for (int round = 0; round < 2; round++) {
        atomic_int arrived = 0;
        run_relay(&threads, (struct relay){2, 1, &arrived, .work = meet});
        assert_int_equal(threads.spare, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_run_side_by_side_and_give_their_threads_back)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           RUN_ROWS(each_item_is_done_once_and_used_in_order, thread_counts) +
           RUN_ROWS(a_failed_fetch_ends_a_relay_and_is_the_last, thread_counts);
}
