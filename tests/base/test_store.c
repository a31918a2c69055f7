/* A store gives back what it was given, and shares the copies of values that recur. */
#include "unit.h"

#include "base/store.h"

#include <stdlib.h>

struct value {
    int64_t number, square;
};

static const struct value *keep(struct store *store, int64_t number)
{
    return store_keep(store, &(struct value){number, number * number}, sizeof(struct value));
}

TEST(a_copy_stays_whole_long_after_it_is_forgotten)
{
    enum { VALUES = 50000 };
    struct store store = {0};
    const struct value **kept = allocate(VALUES, sizeof *kept);
    for (int64_t i = 0; i < VALUES; i++)
        kept[i] = keep(&store, i);
    for (int64_t i = 0; i < VALUES; i++)
        assert_true(kept[i]->number == i && kept[i]->square == i * i);
    free(kept);
    store_release(&store);
}

TEST(a_few_hundred_values_in_turn_take_few_copies)
{
    struct store store = {0};
    for (int64_t i = 0; i < 100000; i++)
        keep(&store, i % 300);
    assert_in_range(store.copy_count, 300, 3000);
    store_release(&store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_stays_whole_long_after_it_is_forgotten),
        cmocka_unit_test(a_few_hundred_values_in_turn_take_few_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
