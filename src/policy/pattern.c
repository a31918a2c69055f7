#include "policy/pattern.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/printable.h"
#include "base/slice.h"
#include "base/wording.h"
#include "names/demangle.h"
#include "names/normalise.h"
#include "names/short_name.h"
#include "names/signature.h"

#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Steps of backtracking for one name, and the memory for them. */
enum { MATCH_LIMIT = 5000000, HEAP_LIMIT_KIB = 64 * KIB };

struct pattern {
    char *text;
    pcre2_code *code;    /* NULL if the text is only a name */
    pcre2_code *as_name; /* the same text as a name that was copied from a report; may be NULL */
    bool is_id, searches_mangled;
};

struct matcher {
    pcre2_match_data *match;
    pcre2_match_context *limits;
    struct demangler demangler;
    struct buffer short_name, qualified_name;
    struct number_text id;
    const struct atom *short_name_owner, *id_owner;
    bool has_given_up;
    struct error failure;
};

static bool fail_with_code(struct error *error, int code)
{
    PCRE2_UCHAR reason[200];
    pcre2_get_error_message(code, reason, sizeof reason);
    return fail(error, "%s", (const char *)reason);
}

static pcre2_code *compile(const char *text, int *failure, PCRE2_SIZE *offset)
{
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, PCRE2_NEVER_UTF,
                                     failure, offset, NULL);
    if (code)
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

/* True for text that has the marks of a name, such as `<` or `(`. It is then also tried as a
 * literal name. A name can hold operators, as in `float [8]`, but such a name has spaces too. */
static bool could_be_copied_name(const char *text)
{
    const char *open = strchr(text, '(');
    bool has_operators =
        strchr(text, '\\') || strstr(text, ".*") || (strpbrk(text, "[|?+") && !strchr(text, ' '));
    return (strpbrk(text, "<(^$") || strstr(text, "..")) && !has_operators &&
           (!open || strchr(open, ')'));
}

/* Where the table has very little room, it keeps only the template arguments that differ between
 * its rows, as in gemm..<64,true> or gemm<..64,true>. Returns where those start, or NULL. */
static const char *find_picked_arguments(const char *text)
{
    const char *open = strchr(text, '<');
    if (!open || text[strlen(text) - 1] != '>')
        return NULL;
    if (open - text >= 2 && strncmp(open - 2, "..", 2) == 0)
        return open;
    return strspn(open + 1, ".") == 2 && !strchr(",>", open[3]) ? open : NULL;
}

/* Reports close up a name's spaces, and put two or three dots where they leave a part out. */
static pcre2_code *compile_as_name(const char *text)
{
    struct buffer expression = {0};
    const char *picked = find_picked_arguments(text);
    for (const char *at = text; *at; at++) {
        size_t dots = strspn(at, ".");
        if (picked && at >= picked && (at == picked || *at == ',' || at[1] == '\0')) {
            buffer_add(&expression, at == picked ? "<" : "[,>]");
            buffer_add(&expression, at[1] == '\0' ? "" : ".*?(?<!\\w)");
            at += at == picked ? strspn(at + 1, ".") : 0;
        } else if (dots > 1) {
            buffer_add(&expression, ".*");
            at += dots - 1;
        } else if (is_word_char(*at) || (at == text && *at == '^') ||
                   (at[1] == '\0' && *at == '$')) {
            buffer_add_char(&expression, *at);
        } else if (*at == ' ') {
            buffer_add(&expression, " ?");
        } else {
            buffer_printf(&expression, "\\x%02x%s", (unsigned char)*at,
                          strchr(",>", *at) ? " ?" : "");
        }
    }
    int failure;
    PCRE2_SIZE offset;
    pcre2_code *code = compile(expression.text, &failure, &offset);
    free(expression.text);
    return code;
}

struct pattern *pattern_compile(const char *text, struct error *error)
{
    int failure = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *as_name = could_be_copied_name(text) ? compile_as_name(text) : NULL;
    /* As an expression, the `||` of a name would match every kernel. */
    pcre2_code *code = as_name && strstr(text, "||") ? NULL : compile(text, &failure, &offset);
    if (!code && !as_name) {
        fail_with_code(error, failure);
        fail_at(error,
                "\"%.200s\" is not a regular expression (a literal ( or * needs a \\); at "
                "character %zu",
                text, offset);
        return NULL;
    }
    struct pattern *pattern = allocate(1, sizeof *pattern);
    *pattern = (struct pattern){
        .text = allocated(strdup(text)),
        .code = code,
        .as_name = as_name,
        .is_id =
            strlen(text) == NAME_ID_LENGTH && strspn(text, "0123456789abcdef") == NAME_ID_LENGTH,
        /* Otherwise ^(?!big) would match big by way of _Z3bigPf. */
        .searches_mangled = text[0] != '^' || text[1] == '_',
    };
    make_printable(pattern->text, strlen(text));
    return pattern;
}

const char *pattern_text(const struct pattern *pattern)
{
    return pattern->text;
}

void pattern_destroy(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
    pcre2_code_free(pattern->as_name);
    free(pattern->text);
    free(pattern);
}

bool pattern_reads(const struct pattern *pattern, enum name_form form)
{
    const bool reads[] = {[FORM_MANGLED] = pattern->searches_mangled,
                          [FORM_DEMANGLED] = true,
                          [FORM_SHORT] = pattern->as_name != NULL,
                          [FORM_ID] = pattern->is_id};
    return reads[form];
}

struct matcher *matcher_create(void)
{
    struct matcher *matcher = allocate(1, sizeof *matcher);
    matcher->match = allocated(pcre2_match_data_create(1, NULL));
    matcher->limits = allocated(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(matcher->limits, MATCH_LIMIT);
    pcre2_set_heap_limit(matcher->limits, HEAP_LIMIT_KIB);
    return matcher;
}

void matcher_destroy(struct matcher *matcher)
{
    pcre2_match_context_free(matcher->limits);
    pcre2_match_data_free(matcher->match);
    demangler_release(&matcher->demangler);
    free(matcher->short_name.text);
    free(matcher->qualified_name.text);
    free(matcher);
}

static struct slice short_name_of(struct matcher *matcher, const struct atom *name)
{
    if (matcher->short_name_owner != name) {
        buffer_truncate(&matcher->short_name, 0);
        append_short_name_of(&matcher->short_name, &matcher->qualified_name, name);
        matcher->short_name_owner = name;
    }
    return buffer_slice(&matcher->short_name);
}

static struct slice id_of(struct matcher *matcher, const struct atom *name)
{
    if (matcher->id_owner != name)
        matcher->id = name_id(name->text);
    matcher->id_owner = name;
    return slice_of(matcher->id.text);
}

struct slice name_in_form(struct matcher *matcher, const struct atom *name, enum name_form form)
{
    switch (form) {
    case FORM_DEMANGLED:
        return demangle(&matcher->demangler, name);
    case FORM_SHORT:
        return short_name_of(matcher, name);
    case FORM_ID:
        return id_of(matcher, name);
    default:
        return atom_slice(name);
    }
}

const struct error *matcher_failure(const struct matcher *matcher)
{
    return matcher->has_given_up ? &matcher->failure : NULL;
}

static bool search(const struct pattern *pattern, struct matcher *matcher, const pcre2_code *code,
                   struct slice subject)
{
    if (!code || matcher->has_given_up)
        return false;
    int result = pcre2_jit_match(code, (PCRE2_SPTR)subject.text, subject.length, 0, 0,
                                 matcher->match, matcher->limits);
    /* The interpreter keeps its place on the heap, where the machine code has a small stack. */
    if (result == PCRE2_ERROR_JIT_STACKLIMIT || result == PCRE2_ERROR_JIT_BADOPTION)
        result = pcre2_match(code, (PCRE2_SPTR)subject.text, subject.length, 0, PCRE2_NO_JIT,
                             matcher->match, matcher->limits);
    if (result >= 0 || result == PCRE2_ERROR_NOMATCH)
        return result >= 0;
    matcher->has_given_up = true;
    fail_with_code(&matcher->failure, result);
    return fail_at(&matcher->failure,
                   "the pattern \"%.200s\" backtracks too much; write it without nested repeats",
                   pattern->text);
}

bool pattern_matches(const struct pattern *pattern, struct matcher *matcher,
                     const struct atom *name)
{
    if (pattern->is_id && slice_equals(id_of(matcher, name), pattern->text))
        return true;
    if (pattern->searches_mangled && search(pattern, matcher, pattern->code, atom_slice(name)))
        return true;
    struct slice whole = demangle(&matcher->demangler, name),
                 signature = without_return_type(whole);
    return search(pattern, matcher, pattern->code, signature) ||
           search(pattern, matcher, pattern->as_name,
                  pattern->text[0] == '^' ? signature : whole) ||
           (pattern->as_name &&
            search(pattern, matcher, pattern->as_name, short_name_of(matcher, name)));
}
