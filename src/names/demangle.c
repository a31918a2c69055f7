/* libiberty's demangler, with bounds on its time, its output and its stack. */
#include "names/demangle.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/printable.h"
#include "base/slice.h"
#include "names/normalise.h"

#include <demangle.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum { OPTIONS = DMGL_ANSI | DMGL_NO_RECURSE_LIMIT };

/* The library's stack use grows with the name, so a long one gets a stack of its own. */
enum { LONGEST_ON_CALLER_STACK = 1024, STACK_PER_CHARACTER = 1024, LARGEST_STACK = 512 << 20 };

struct attempt {
    const char *name;
    size_t length;
    int options;
    struct buffer *text;
    size_t limit;
    jmp_buf too_long;
    bool succeeded, was_too_long;
};

static void append_piece(const char *piece, size_t length, void *context)
{
    struct attempt *attempt = context;
    if (attempt->text->length + length > attempt->limit)
        longjmp(attempt->too_long, 1);
    buffer_append(attempt->text, (struct slice){piece, length});
}

/* The library's other entry point, which gives a tree, reads a member that it has not set. */
static void print_name(struct attempt *attempt, const char *name)
{
    buffer_truncate(attempt->text, 0);
    if (setjmp(attempt->too_long))
        attempt->was_too_long = true;
    else
        attempt->succeeded =
            cplus_demangle_v3_callback(name, attempt->options, append_piece, attempt);
}

/* The printer searches a parameter pack's whole tree before it writes a character, so the limit on
 * its output does not bound that search. Only substitutions can make the tree large. A name with
 * many is therefore first printed with a harmless operator in place of each that expands a pack. */
static void try_without_packs(struct attempt *attempt)
{
    enum { FEW_SUBSTITUTIONS = 16 };
    static const struct {
        char pack[3], harmless[3];
    } operators[] = {{"Dp", "VK"}, {"sp", "ng"}, {"sZ", "ng"}, {"sP", "il"}};
    unsigned substitutions = 0;
    for (size_t i = 0; i < attempt->length; i++)
        substitutions += attempt->name[i] == 'S';
    char *plain = NULL;
    for (size_t i = 0; i < COUNT(operators) && substitutions > FEW_SUBSTITUTIONS; i++) {
        for (const char *at = attempt->name; (at = strstr(at, operators[i].pack)); at++) {
            if (!plain)
                plain = allocated(strdup(attempt->name));
            memcpy(plain + (at - attempt->name), operators[i].harmless, 2);
        }
    }
    if (plain)
        print_name(attempt, plain);
    attempt->succeeded = false;
    free(plain);
}

static void *make_attempt(void *context)
{
    struct attempt *attempt = context;
    try_without_packs(attempt);
    if (!attempt->was_too_long)
        print_name(attempt, attempt->name);
    return NULL;
}

/* The printer also keeps a copy of each template for each reference. */
static size_t stack_needed(const char *name)
{
    size_t length = 0, templates = 0, references = 0;
    for (; name[length]; length++) {
        templates += name[length] == 'I';
        references += name[length] == 'R' || name[length] == 'O';
    }
    return (2 << 20) + length * STACK_PER_CHARACTER + templates * references * 64;
}

static void make_attempt_on_own_stack(struct attempt *attempt)
{
    size_t size = stack_needed(attempt->name);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    if (size <= LARGEST_STACK && pthread_attr_setstacksize(&attributes, size) == 0 &&
        pthread_create(&thread, &attributes, make_attempt, attempt) == 0)
        pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static bool demangle_with(struct buffer *text, const char *name, int options)
{
    struct slice mangled = slice_of(without_static_prefix(name));
    struct attempt attempt = {.name = mangled.text,
                              .length = mangled.length,
                              .options = options,
                              .text = text,
                              .limit = MIN(mangled.length * MAX_EXPANSION, MAX_DEMANGLED_LENGTH)};
    buffer_truncate(text, 0);
    if (slice_starts_with(mangled, "_Z") && mangled.length > LONGEST_ON_CALLER_STACK)
        make_attempt_on_own_stack(&attempt);
    else if (slice_starts_with(mangled, "_Z"))
        make_attempt(&attempt);
    if (!attempt.succeeded) {
        buffer_truncate(text, 0);
        buffer_append(text, mangled);
    } else if (!is_printable_ascii(mangled)) { /* A length may have cut a character in two. */
        make_printable(text->text, text->length);
    }
    return attempt.succeeded;
}

void demangle_into(struct buffer *text, const char *name)
{
    demangle_with(text, name, OPTIONS | DMGL_PARAMS);
}

bool demangle_qualified_name(struct buffer *text, const char *name)
{
    return demangle_with(text, name, OPTIONS);
}

struct slice demangle(struct demangler *demangler, const struct atom *name)
{
    if (demangler->last != name)
        demangle_into(&demangler->text, name->text);
    demangler->last = name;
    return buffer_slice(&demangler->text);
}

void demangler_release(struct demangler *demangler)
{
    free(demangler->text.text);
}
