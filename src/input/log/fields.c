#include "input/log/fields.h"

#include "base/ascii.h"
#include "base/figure.h"
#include "base/memory.h"
#include "base/slice.h"
#include "gpu/banks.h"
#include "input/batch.h"
#include "input/log/lexer.h"

#include <stdint.h>
#include <string.h>

enum slot { REGISTERS, BARRIERS, SMEM, LMEM, STACK, FRAME, STORES, LOADS, BANK, IGNORED };

struct label {
    const char *pattern;
    enum slot slot;
};

static const struct label count_labels[] = {
    {"registers", REGISTERS}, {"barriers", BARRIERS}, {"stack", STACK},
    {"register", REGISTERS},  {"barrier", BARRIERS},
};

/* These follow the word "bytes". */
static const struct label size_labels[] = {
    {"cmem[", BANK},
    {"stack frame", FRAME},
    {"spill stores", STORES},
    {"spill loads", LOADS},
    {"smem", SMEM},
    {"lmem", LMEM},
    {"cumulative stack size", STACK},
    {"gmem", IGNORED},
};

static const struct label dump_labels[] = {
    {"REG:#1", REGISTERS}, {"STACK:#1", STACK},        {"SHARED:#1", SMEM},
    {"LOCAL:#1", LMEM},    {"CONSTANT[#0]:#1", BANK},  {"%:#1", IGNORED},
    {"%[#0]:#1", IGNORED}, {"STACK:UNKNOWN", IGNORED},
};

/* Each kernel's list is parsed here. The table of offsets and the inlining below save a tenth of
 * all instructions. */
static bool store(struct fields *fields, enum slot slot, int64_t bank, int64_t value)
{
    static const size_t places[] = {
        [REGISTERS] = offsetof(struct fields, figures.registers),
        [BARRIERS] = offsetof(struct fields, figures.barriers),
        [SMEM] = offsetof(struct fields, figures.smem),
        [LMEM] = offsetof(struct fields, figures.lmem),
        [STACK] = offsetof(struct fields, figures.stack),
        [FRAME] = offsetof(struct fields, frame.size),
        [STORES] = offsetof(struct fields, frame.spill_stores),
        [LOADS] = offsetof(struct fields, frame.spill_loads),
    };
    if (slot == IGNORED)
        return true;
    if (value > LARGEST_FIGURE)
        return false;
    if (slot == BANK)
        return banks_set(&fields->banks, bank, (int32_t)value);
    memcpy((char *)fields + places[slot], &(int32_t){(int32_t)value}, sizeof(int32_t));
    return true;
}

ALWAYS_INLINE const struct label *parse_label(struct lexer *lexer, const struct label *labels,
                                              size_t count, struct captures *captures)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        if (lex_pattern(lexer, labels[i].pattern, captures))
            return &labels[i];
    return NULL;
}

static bool is_start_of(struct slice text, const char *whole)
{
    return strncmp(whole, text.text, text.length) == 0;
}

/* Whether text that is about to be passed over holds, or once held, a figure that matters. */
static bool hides_a_figure(struct slice text)
{
    static const char *const signs[] = {"bytes smem", "bytes lmem", "bytes cumulative",
                                        "bytes spill"};
    for (size_t i = 0; i < COUNT(signs); i++)
        if (slice_find(text, signs[i]))
            return true;
    text = slice_trimmed(text);
    return slice_starts_with(text, "...") || slice_starts_with(text, "[...]");
}

/* The rest of the line, or where a paste has joined lines, of this message. */
static struct slice rest_of_message(struct lexer lexer)
{
    enum { LONGEST_REST = 400 };
    struct slice rest = {lexer.at, MIN((size_t)(lexer.end - lexer.at), LONGEST_REST)};
    const char *next = slice_find(rest, "ptxas");
    rest = next ? slice_between(rest.text, next) : rest;
    next = slice_find(rest, "nvlink");
    return next ? slice_between(rest.text, next) : rest;
}

/* An unknown label must be a word, and must not be the first part of a known one. Returns where
 * it ends, or NULL. */
static const char *end_of_unknown_label(struct lexer lexer, const struct label *labels,
                                        size_t count)
{
    struct slice text = slice_trimmed(rest_of_message(lexer));
    if (text.length == 0 || !is_letter(text.text[0]))
        return NULL;
    const char *comma = memchr(text.text, ',', text.length), *suffix = slice_find(text, "(target:");
    if (comma || suffix)
        text = slice_trimmed(slice_between(text.text, comma ? comma : suffix));
    for (size_t i = 0; i < count; i++)
        if (is_start_of(text, labels[i].pattern))
            return NULL;
    return is_start_of(text, "bytes") || is_start_of(text, "used") || hides_a_figure(text)
               ? NULL
               : slice_end(text);
}

/* Inlined, so that the caller's lexer can stay in registers. */
ALWAYS_INLINE bool skip_unknown_label(struct lexer *lexer, const struct label *labels, size_t count)
{
    const char *end = end_of_unknown_label(*lexer, labels, count);
    if (end)
        lexer->at = end;
    return end != NULL;
}

/* A kernel that keeps its callees' spills in shared memory has them taken off its own figures,
 * which can go below zero. The callees' own lines still show them. */
static bool parse_negative_spill(struct lexer *lexer, struct fields *fields)
{
    if (lex_phrase(lexer, "-#0 bytes spill stores"))
        return store(fields, STORES, UNKNOWN, 0);
    return lex_phrase(lexer, "-#0 bytes spill loads") && store(fields, LOADS, UNKNOWN, 0);
}

/* field: ["used"] N ["+" M] ["bytes"] (LABEL | "cmem[" BANK "]") */
static bool parse_field(struct lexer *lexer, struct fields *fields)
{
    int64_t value, second = UNKNOWN;
    lex_phrase(lexer, "used");
    if (!lex_number(lexer, &value))
        return parse_negative_spill(lexer, fields) || skip_unknown_label(lexer, NULL, 0);
    if (lex_char(lexer, '+') && (!lex_number(lexer, &second) || second > LARGEST_FIGURE))
        return false;
    bool is_size = lex_phrase(lexer, "bytes");
    struct captures captures;
    const struct label *label =
        is_size ? parse_label(lexer, size_labels, COUNT(size_labels), &captures)
                : parse_label(lexer, count_labels, COUNT(count_labels), &captures);
    if (!label)
        return is_size ? skip_unknown_label(lexer, size_labels, COUNT(size_labels))
                       : skip_unknown_label(lexer, count_labels, COUNT(count_labels));
    if (label->slot == SMEM)
        fields->figures.smem_second = (int32_t)second;
    int64_t bank = UNKNOWN;
    if (label->slot == BANK &&
        !(lex_number(lexer, &bank) && lexer->at < lexer->end && *lexer->at++ == ']'))
        return false;
    return store(fields, label->slot, bank, value);
}

/* As the linker's lists do. That needs no search for a hidden figure. */
static bool ends_with_its_target(struct lexer rest)
{
    struct slice text = slice_between(rest.at, rest.end);
    return slice_starts_with(text, "(target: ") && text.length <= strlen("(target: sm_100a)");
}

bool parse_fields(struct lexer *lexer, struct fields *fields)
{
    *fields = NO_FIELDS;
    struct lexer list = {.at = lexer->at, .end = lexer->end};
    bool ok;
    do {
        ok = parse_field(&list, fields);
    } while (ok && lex_char(&list, ','));
    lexer->at = list.at;
    return ok && (list.at == list.end || ends_with_its_target(list) ||
                  !hides_a_figure(rest_of_message(list)));
}

bool parse_dump_fields(struct lexer *lexer, struct fields *fields)
{
    *fields = NO_FIELDS;
    struct captures captures = NO_CAPTURES;
    for (const struct label *label;
         (label = parse_label(lexer, dump_labels, COUNT(dump_labels), &captures));)
        if (!store(fields, label->slot, captures.numbers[0], captures.numbers[1]))
            return false;
    return true;
}
