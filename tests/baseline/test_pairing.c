/* Which entry of the baseline each kernel is compared with. */
#include "logs.h"
#include "unit.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/slice.h"
#include "base/wording.h"
#include "baseline/baseline.h"
#include "baseline/comparison.h"
#include "gpu/usage.h"

#define KERNEL(name, registers) COMPILED(name, "sm_86", registers, 0)
#define IN(source) BUILDING("app", source)

/* A pair is written as its registers before and after, with "?" for a guess and "-" for no partner.
 */
static const struct row {
    const char *before, *after, *pairs;
} rows[] = {
    {KERNEL("k", 10), KERNEL("k", 20), "10>20 "},
    {KERNEL("k", 10), KERNEL("other", 20), "->20 "},
    {KERNEL("k", 10), COMPILED("k", "sm_89", 20, 0), "->20 "},
    /* Static namesakes pair by source, whatever their figures say. */
    {IN("a.cu") KERNEL("k", 10) IN("b.cu") KERNEL("k", 20),
     IN("a.cu") KERNEL("k", 21) IN("b.cu") KERNEL("k", 11), "10>21 20>11 "},
    /* Built in another folder, the longest common ending decides. */
    {IN("/old/x/k.cu") KERNEL("k", 10) IN("/old/y/k.cu") KERNEL("k", 20),
     IN("/new/y/k.cu") KERNEL("k", 11) IN("/new/x/k.cu") KERNEL("k", 21), "20>11 10>21 "},
    /* Below the working folder, those may be different files of one tree. */
    {IN("old/x/k.cu") KERNEL("k", 10) IN("old/y/k.cu") KERNEL("k", 20),
     IN("new/y/k.cu") KERNEL("k", 11) IN("new/x/k.cu") KERNEL("k", 21), "20>11? 10>21? "},
    /* With no sources, the nearest figures do, as a guess while there is a choice. */
    {KERNEL("k", 10) KERNEL("k", 40), KERNEL("k", 41) KERNEL("k", 11), "40>41 10>11? "},
    /* A kernel has moved only if its old file was compiled without it. */
    {IN("a.cu") KERNEL("k", 10), IN("a.cu") IN("b.cu") KERNEL("k", 20), "10>20? "},
    {IN("a.cu") KERNEL("k", 10), IN("b.cu") KERNEL("k", 20), "->20 "},
    /* Of two that it may have become, the one that spills is held to it. */
    {IN("a.cu") KERNEL("k", 32),
     IN("a.cu") IN("b.cu") KERNEL("k", 33) IN("c.cu") COMPILED("k", "sm_86", 64, 8),
     "->33 32>64? "},
    /* A new parameter renames a kernel. */
    {KERNEL("_Z1kPf", 10), KERNEL("_Z1kPfi", 20), "10>20? "},
    /* A kernel that starts to spill is held to the namesake that spilled least. */
    {COMPILED("k", "sm_86", 10, 0) COMPILED("k", "sm_86", 64, 400), COMPILED("k", "sm_86", 64, 390),
     "10>64? "},
};

static void entries_find_their_partners(void **state)
{
    const struct row *row = *state;
    struct baseline baseline = {0};
    struct pipeline pipeline = {.baseline = &baseline};
    struct buffer found = {0};
    baseline_from_log(&baseline, slice_of(row->before));
    assert_true(pipeline_run(&pipeline, slice_of(row->after)));
    for (size_t i = 0; i < pipeline.program.entries.count; i++) {
        const struct partner *partner = &pipeline.comparison.partners[i];
        buffer_printf(
            &found, "%s>%d%s ",
            partner->before.entry ? decimal(partner->before.entry->usage->registers).text : "-",
            pipeline.program.entries.items[i].usage->registers, partner->guess ? "?" : "");
    }
    assert_string_equal(found.text, row->pairs);
    free(found.text);
    pipeline_release(&pipeline);
    baseline_release(&baseline);
}

/* Each file's kernel has its number as its spills, and the second build lists them backwards. */
TEST(thousands_of_namesakes_pair_by_source_from_another_folder)
{
    enum { FILES = 3000 };
    struct buffer before = {0}, after = {0};
    for (int i = 0; i < FILES; i++) {
        int back = FILES - 1 - i;
        buffer_printf(&before, IN("old/d%d/k.cu") COMPILED("k", "sm_86", 10, % d), i, i, i);
        buffer_printf(&after, IN("new/d%d/k.cu") COMPILED("k", "sm_86", 11, % d), back, back, back);
    }
    struct baseline baseline = {0};
    struct pipeline pipeline = {.baseline = &baseline};
    baseline_from_log(&baseline, buffer_slice(&before));
    assert_true(pipeline_run(&pipeline, buffer_slice(&after)));
    assert_int_equal(pipeline.comparison.changes.count, FILES);
    FOR_EACH (const struct change, change, pipeline.comparison.changes) {
        assert_int_equal(change->kind, CHANGE_CHANGED);
        assert_int_equal(usage_spill(change->before.entry->usage),
                         usage_spill(change->after.entry->usage));
    }
    free(before.text);
    free(after.text);
    pipeline_release(&pipeline);
    baseline_release(&baseline);
}

enum { UNITS = 5 };

/* One file of a build, with at most one kernel. */
struct unit {
    int number, registers, spill;
    const char *name; /* NULL if it has none */
};

static void draw_units(struct unit *units, uint64_t *seed)
{
    static const char *const names[] = {NULL, "_Z1kPf", "_Z1kPf", "_Z1kPf", "_Z1kPi"};
    for (int i = 0; i < UNITS; i++)
        units[i] = (struct unit){i, 32 + 16 * random_below(seed, 4), 4 * random_below(seed, 3),
                                 names[random_below(seed, (int)COUNT(names))]};
}

static struct buffer shuffled_log(struct unit *units, bool names_sources, uint64_t *seed)
{
    struct buffer log = {0};
    buffer_add(&log, names_sources ? IN("z.cu") KERNEL("other", 8) : KERNEL("other", 8));
    for (int left = UNITS; left > 0; left--) {
        struct unit *drawn = &units[random_below(seed, left)], unit = *drawn;
        *drawn = units[left - 1];
        units[left - 1] = unit;
        if (names_sources)
            buffer_printf(&log, IN("u%d.cu"), unit.number);
        if (unit.name)
            buffer_printf(&log,
                          "ptxas info    : Compiling entry function '%s' for 'sm_86'\n"
                          "    0 bytes stack frame, %d bytes spill stores, 0 bytes spill loads\n"
                          "ptxas info    : Used %d registers\n",
                          unit.name, unit.spill, unit.registers);
    }
    return log;
}

static struct summary summary_of(struct unit *before, struct unit *after, int sources,
                                 uint64_t *seed)
{
    struct buffer old = shuffled_log(before, sources & 1, seed),
                  new = shuffled_log(after, sources & 2, seed);
    struct baseline baseline = {0};
    struct pipeline pipeline = {.baseline = &baseline};
    baseline_from_log(&baseline, buffer_slice(&old));
    assert_true(pipeline_run(&pipeline, buffer_slice(&new)));
    struct summary summary = pipeline.outcome.summary;
    pipeline_release(&pipeline);
    baseline_release(&baseline);
    free(old.text);
    free(new.text);
    return summary;
}

TEST(the_order_in_which_compiles_finish_changes_no_verdict)
{
    size_t failures = 0;
    for (uint64_t round = 0; round < 2000; round++) {
        uint64_t seed = round;
        struct unit before[UNITS], after[UNITS];
        draw_units(before, &seed);
        draw_units(after, &seed);
        struct summary one = summary_of(before, after, (int)(round % 4), &seed),
                       other = summary_of(before, after, (int)(round % 4), &seed);
        assert_int_equal(one.errors, other.errors);
        assert_int_equal(one.warnings, other.warnings);
        failures += one.errors > 0;
    }
    assert_in_range(failures, 200, 1800);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_in_which_compiles_finish_changes_no_verdict),
        cmocka_unit_test(thousands_of_namesakes_pair_by_source_from_another_folder)};
    return RUN_ROWS(entries_find_their_partners, rows) + cmocka_run_group_tests(tests, NULL, NULL);
}
