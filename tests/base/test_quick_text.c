/* What is written for speed gives the answers of the plain way. */
#include "unit.h"

#include "base/buffer.h"
#include "base/json_output.h"
#include "base/printable.h"
#include "base/wording.h"
#include "names/normalise.h"

#include <libiberty.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void assert_spelled_as_printf(int64_t number)
{
    struct buffer plain = {0}, expected = {0}, with_commas = {0};
    append_decimal(&plain, number);
    buffer_printf(&expected, "%" PRId64, number);
    assert_string_equal(plain.text, expected.text);
    assert_int_equal(plain.length, expected.length);
    for (size_t i = 0; i < expected.length; i++) {
        if (i > (number < 0) && (expected.length - i) % 3 == 0)
            buffer_add_char(&with_commas, ',');
        buffer_add_char(&with_commas, expected.text[i]);
    }
    assert_string_equal(grouped(number).text, with_commas.text);
    assert_int_equal(grouped_length(number), with_commas.length);
    free(plain.text);
    free(expected.text);
    free(with_commas.text);
}

TEST(numbers_are_spelled_as_printf_spells_them)
{
    uint64_t seed = 1;
    for (int64_t power = 1; power <= INT64_MAX / 10; power *= 10) {
        for (int64_t near = -1; near <= 1; near++) {
            assert_spelled_as_printf(power + near);
            assert_spelled_as_printf(-power - near);
        }
    }
    assert_spelled_as_printf(INT64_MAX);
    assert_spelled_as_printf(INT64_MIN);
    for (int i = 0; i < 20000; i++)
        assert_spelled_as_printf(random_below(&seed, 1 << (1 + i % 25)));
}

static void assert_found_at(size_t length, size_t place)
{
    char *text = memset(allocate(length, 1), 'a', length); /* with no room after it */
    struct buffer json = {0};
    assert_true(is_printable_ascii((struct slice){text, length}));
    text[place] = '\n';
    assert_false(is_printable_ascii((struct slice){text, length}));
    append_json_string(&json, (struct slice){text, length});
    assert_int_equal(json.length, length + strlen("\"\\\""));
    assert_memory_equal(json.text + 1 + place, "\\n", 2);
    free(json.text);
    free(text);
}

TEST(a_rare_byte_is_found_wherever_it_stands)
{
    for (size_t length = 1; length <= 70; length++)
        for (size_t place = 0; place < length; place++)
            assert_found_at(length, place);
}

TEST(only_the_bytes_from_space_to_tilde_are_printable_ascii)
{
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        assert_int_equal(is_printable_ascii((struct slice){&(char){(char)byte}, 1}),
                         byte >= ' ' && byte <= '~');
}

/* Users keep ids in their commands, so they must never change. */
TEST(an_id_is_the_start_of_libiberty_s_checksum)
{
    struct buffer name = {0}, expected = {0};
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        buffer_add_char(&name, (char)('a' + random_below(&seed, 150)));
        buffer_truncate(&expected, 0);
        buffer_printf(&expected, "%07x",
                      xcrc32((const uint8_t *)name.text, (int)name.length, ~0U) >> 4);
        assert_string_equal(name_id(name.text).text, expected.text);
    }
    free(name.text);
    free(expected.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_spelled_as_printf_spells_them),
        cmocka_unit_test(a_rare_byte_is_found_wherever_it_stands),
        cmocka_unit_test(only_the_bytes_from_space_to_tilde_are_printable_ascii),
        cmocka_unit_test(an_id_is_the_start_of_libiberty_s_checksum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
