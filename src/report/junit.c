#include "report/junit.h"

#include "base/arena.h"
#include "base/buffer.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/printable.h"
#include "base/rendering.h"
#include "base/slice.h"
#include "base/wording.h"
#include "check/catalogue.h"
#include "check/outcome.h"
#include "model/status.h"
#include "names/demangle.h"
#include "names/normalise.h"
#include "names/short_name.h"
#include "names/signature.h"
#include "report/escape.h"
#include "report/locations.h"
#include "report/report.h"
#include "report/sentences.h"
#include "report/style.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* GitLab reads files of up to 30 MB. The cases get most of that, and the bounds on their parts keep
 * one of them from taking it all. */
enum { ROOM_FOR_CASES = 28000000, LONGEST_NAME = 400, LONGEST_TEXT = 4000, MOST_FINDINGS = 100 };

/* In the order in which they are given room. */
enum grade { FAILING, WITH_FINDINGS, CLEAN, GRADE_COUNT };

/* A kernel with its findings, or one finding that is about no kernel. */
struct test_case {
    uint32_t kernel;                       /* among the ordered results; NO_INDEX for none */
    uint32_t first_finding, finding_count; /* among the ordered findings */
    uint32_t text; /* its place among the texts; NO_INDEX if it has no room */
};

struct suite {
    struct report *report;
    ARRAY(struct test_case) cases;
    ARRAY(uint32_t) graded[GRADE_COUNT]; /* cases, by their places */
    size_t written[GRADE_COUNT];
    enum grade grade;          /* the one at hand */
    ARRAY(struct slice) texts; /* of the cases that have room */
    struct arena text_memory;
    size_t text_length;
};

/* What one thread needs for writing cases. */
struct writer {
    struct report report;
    struct buffer *xml;
    const struct atom *labelled; /* the name that `label` is for */
    struct buffer text, label;
};

static void add_text(struct buffer *xml, const char *text)
{
    struct buffer clipped = {0};
    if (strlen(text) > LONGEST_TEXT)
        buffer_append_clipped(&clipped, slice_of(text), LONGEST_TEXT);
    append_escaped(xml, clipped.text ? clipped.text : text, "<>&\"", ESCAPE_ENTITY);
    free(clipped.text);
}

static void add_attribute(struct buffer *xml, const char *name, const char *value)
{
    buffer_add(xml, name);
    buffer_add(xml, "=\"");
    add_text(xml, value);
    buffer_add(xml, "\"");
}

static void add_findings(struct writer *writer, struct finding_refs findings,
                         const struct finding *failure)
{
    if (failure) {
        buffer_truncate(&writer->text, 0);
        append_headline(&writer->text, &writer->report, failure, LABEL_WIDTH);
        add_attribute(writer->xml, "<failure type", rule_info(failure->rule)->name);
        add_attribute(writer->xml, " message", writer->text.text);
    }
    buffer_add(writer->xml, failure ? ">" : "<system-out>");
    size_t more = findings.count - MIN(findings.count, MOST_FINDINGS);
    findings.count -= more;
    FOR_EACH (const struct finding *const, finding, findings) {
        buffer_truncate(&writer->text, 0);
        buffer_printf(&writer->text, "%s[%s]: ", status_name((*finding)->severity),
                      rule_info((*finding)->rule)->name);
        append_message(&writer->text, &writer->report, *finding, "\n  ");
        add_text(writer->xml, writer->text.text);
        buffer_add(writer->xml, "\n");
    }
    if (more > 0)
        buffer_printf(writer->xml, "and %s\n", counted((int64_t)more, "more finding").text);
    buffer_add(writer->xml, failure ? "</failure>" : "</system-out>");
}

/* CI services merge cases of one name, so the id tells apart those that were shortened alike. */
static void add_identity(struct writer *writer, const struct result *kernel)
{
    if (writer->labelled != kernel->entry->name) {
        buffer_truncate(&writer->text, 0);
        buffer_truncate(&writer->label, 0);
        append_label(&writer->text, &writer->report.demangler, kernel->entry->name, LONGEST_NAME);
        if (without_return_type(demangle(&writer->report.demangler, kernel->entry->name)).length >
            LONGEST_NAME)
            buffer_printf(&writer->text, " [%s]", name_id(kernel->entry->name->text).text);
        add_attribute(&writer->label, " name", writer->text.text);
        writer->labelled = kernel->entry->name;
    }
    buffer_add(writer->xml, "ptxstat.");
    add_text(writer->xml, target_label(atom_text(kernel->entry->usage->target)));
    if (kernel->entry->sources) {
        buffer_add(writer->xml, ".");
        add_text(writer->xml, kernel->entry->sources->items[0]->text);
    }
    buffer_add(writer->xml, "\"");
    const char *file = locate_entry(&writer->report, kernel->entry).file;
    if (file)
        add_attribute(writer->xml, " file", file);
    buffer_append(writer->xml, buffer_slice(&writer->label));
}

static struct finding_refs findings_of(const struct report *report, const struct test_case *test)
{
    return (struct finding_refs){.items = test->finding_count > 0
                                              ? report->ordered.findings.items + test->first_finding
                                              : NULL,
                                 .count = test->finding_count};
}

static const struct finding *failure_of(const struct report *report, const struct test_case *test)
{
    FOR_EACH (const struct finding *const, finding, findings_of(report, test))
        if (fails_the_check(report->outcome, *finding))
            return *finding;
    return NULL;
}

static void add_case(struct writer *writer, const struct test_case *test)
{
    struct finding_refs findings = findings_of(&writer->report, test);
    buffer_add(writer->xml, "    <testcase classname=\"");
    if (test->kernel != NO_INDEX) {
        prefetch_results(&writer->report.ordered.results, test->kernel);
        add_identity(writer, writer->report.ordered.results.items[test->kernel]);
    } else {
        FOR_EACH (const struct finding *const, finding, findings)
            buffer_printf(writer->xml, "ptxstat.build\" name=\"%s %u\"",
                          rule_info((*finding)->rule)->name, test->first_finding + 1);
    }
    buffer_add(writer->xml, findings.count > 0 ? ">" : "/>\n");
    if (findings.count > 0) {
        add_findings(writer, findings, failure_of(&writer->report, test));
        buffer_add(writer->xml, "</testcase>\n");
    }
}

static void render_cases(const void *source, struct portion *portion, struct buffer *text)
{
    const struct suite *suite = source;
    struct writer writer = {.report = report_for_thread(suite->report), .xml = text};
    for (size_t i; next_item(portion, &i);)
        add_case(&writer, &suite->cases.items[suite->graded[suite->grade].items[i]]);
    demangler_release(&writer.report.demangler);
    free(writer.text.text);
    free(writer.label.text);
}

static bool take_case(void *target, size_t index, struct slice text)
{
    struct suite *suite = target;
    if (suite->text_length + text.length > ROOM_FOR_CASES)
        return false;
    struct test_case *test = &suite->cases.items[suite->graded[suite->grade].items[index]];
    test->text = (uint32_t)suite->texts.count;
    APPEND(suite->texts, (struct slice){arena_copy(&suite->text_memory, text), text.length});
    suite->text_length += text.length;
    return true;
}

static void list_case(struct suite *suite, uint32_t kernel, uint32_t first, uint32_t end)
{
    struct test_case test = {kernel, first, end - first, NO_INDEX};
    enum grade passing = end > first ? WITH_FINDINGS : CLEAN;
    enum grade grade = failure_of(suite->report, &test) ? FAILING : passing;
    APPEND(suite->graded[grade], (uint32_t)suite->cases.count);
    APPEND(suite->cases, test);
}

static void list_cases(struct suite *suite)
{
    const struct ordered *ordered = in_order(suite->report);
    const struct finding **findings = ordered->findings.items;
    uint32_t next = 0;
    for (; next < ordered->findings.count && !findings[next]->result; next++)
        list_case(suite, NO_INDEX, next, next + 1);
    FOR_EACH (const struct result *const, kernel, ordered->results) {
        uint32_t first = next;
        while (next < ordered->findings.count && findings[next]->result == *kernel)
            next++;
        if (next > first || !(*kernel)->is_function)
            list_case(suite, (uint32_t)(kernel - ordered->results.items), first, next);
    }
}

static size_t left_out(const struct suite *suite, enum grade grade)
{
    return suite->graded[grade].count - suite->written[grade];
}

/* Returns how many cases have room. */
static size_t fill_room(struct suite *suite)
{
    size_t count = 0;
    for (enum grade grade = 0; grade < GRADE_COUNT; grade++) {
        suite->grade = grade;
        suite->written[grade] = render_in_order(
            (struct rendering){suite->graded[grade].count, render_cases, suite, take_case, suite},
            report_threads(suite->report));
        count += suite->written[grade];
        if (left_out(suite, grade) > 0)
            break;
    }
    return count;
}

/* One case stands for all that have no room, and fails if any of them does. */
static void write_rest(FILE *out, const struct suite *suite)
{
    fprintf(out,
            "    <testcase classname=\"ptxstat.build\" name=\"the rest\"><%s message=\"left out to "
            "stay under 30 MB: %s failing, %s with warnings and %s clean; --report json=FILE has "
            "them all\"/></testcase>\n",
            left_out(suite, FAILING) > 0 ? "failure type=\"left-out\"" : "skipped",
            grouped((int64_t)left_out(suite, FAILING)).text,
            grouped((int64_t)left_out(suite, WITH_FINDINGS)).text,
            grouped((int64_t)left_out(suite, CLEAN)).text);
}

static void write_verdict(FILE *out, const struct outcome *outcome)
{
    struct buffer text = {0}, xml = {0};
    append_verdict(&text, outcome);
    add_text(&xml, text.text);
    if (outcome->summary.exit_status == EXIT_UNUSABLE)
        fprintf(out,
                "    <testcase classname=\"ptxstat.build\" name=\"input\"><error "
                "message=\"%s\"/></testcase>\n",
                xml.text);
    for (size_t place = 0; next_caveat(&text, outcome, &place);) {
        buffer_add(&xml, "\n");
        add_text(&xml, text.text);
    }
    fprintf(out, "    <system-out>%s: %s</system-out>\n", verdict_word(outcome), xml.text);
    free(xml.text);
    free(text.text);
}

void write_junit(FILE *out, struct report *report, const struct style *style)
{
    (void)style;
    struct suite suite = {.report = report};
    list_cases(&suite);
    size_t tests = fill_room(&suite);
    bool is_unusable = report->outcome->summary.exit_status == EXIT_UNUSABLE;
    bool has_rest = tests < suite.cases.count;
    bool rest_fails = left_out(&suite, FAILING) > 0;
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"ptxstat\" tests=\"%zu\" failures=\"%zu\" errors=\"%d\" "
            "skipped=\"%d\">\n",
            tests + has_rest + is_unusable, suite.written[FAILING] + rest_fails, is_unusable,
            has_rest && !rest_fails);
    FOR_EACH (const struct test_case, test, suite.cases)
        if (test->text != NO_INDEX)
            fwrite(suite.texts.items[test->text].text, 1, suite.texts.items[test->text].length,
                   out);
    if (has_rest)
        write_rest(out, &suite);
    write_verdict(out, report->outcome);
    fputs("  </testsuite>\n</testsuites>\n", out);
    for (enum grade grade = 0; grade < GRADE_COUNT; grade++)
        free(suite.graded[grade].items);
    free(suite.cases.items);
    free(suite.texts.items);
    arena_release(&suite.text_memory);
}
