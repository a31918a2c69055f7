#include "cli/outputs.h"

#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/replacement.h"
#include "base/slice.h"
#include "base/threads.h"
#include "check/catalogue.h"
#include "check/check.h"
#include "check/outcome.h"
#include "cli/options.h"
#include "cli/styles.h"
#include "input/batch.h"
#include "input/stream.h"
#include "model/model.h"
#include "model/program.h"
#include "model/status.h"
#include "policy/plan.h"
#include "policy/policy.h"
#include "report/formats.h"
#include "report/report.h"
#include "report/style.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_safe_from(const struct report_file *report, const char *path, struct error *error)
{
    return !is_same_file(path, report->path) ||
           fail(error,
                "%s: a report would overwrite this file, which the run reads; give the report "
                "another name",
                report->path);
}

bool is_safe_from_reports(const struct options *options, const char *path, struct error *error)
{
    FOR_EACH (const struct report_file, report, options->reports)
        if (!is_safe_from(report, path, error))
            return false;
    return true;
}

bool is_baseline_safe_from_reports(const struct options *options, const char *path,
                                   struct error *error)
{
    FOR_EACH (const struct report_file, report, options->reports)
        if (report->format->id != FORMAT_JSON && !is_safe_from(report, path, error))
            return false;
    return true;
}

static const char *reason_to_keep_baseline(const struct outcome *outcome)
{
    FOR_EACH (const struct finding, finding, outcome->findings)
        if (finding->rule == RULE_COMPILE_ERROR ||
            (finding->rule == RULE_INCOMPLETE_LOG && finding->resource == RESOURCE_NONE) ||
            (finding->rule == RULE_UNCHECKED_CODE && finding->severity == STATUS_ERROR))
            return "the build or its log is incomplete";
    return outcome->summary.kernels == 0 ? "this run found no kernels" : NULL;
}

static bool write_report_file(struct report *report, const struct report_file *file,
                              const struct style *style, struct error *error)
{
    struct replacement replacement;
    if (!replacement_open(&replacement, file->path, error))
        return false;
    char *buffer = allocate(1, OUTPUT_BUFFER_SIZE);
    setvbuf(replacement.stream, buffer, _IOFBF, OUTPUT_BUFFER_SIZE);
    file->format->write(replacement.stream, report, style);
    bool ok = replacement_commit(&replacement, error);
    free(buffer);
    return ok;
}

bool write_reports(const struct outcome *outcome, const struct options *options,
                   struct error *error)
{
    struct report *report = report_create(outcome);
    struct style style = style_of_files(options);
    bool ok = true;
    FOR_EACH (const struct report_file, file, options->reports) {
        const char *baseline = options_baseline(options);
        style.replaces_baseline = outcome->comparison && is_same_file(file->path, baseline);
        const char *reason = style.replaces_baseline ? reason_to_keep_baseline(outcome) : NULL;
        if (reason)
            fprintf(stderr,
                    "ptxstat: kept the baseline as it was, since %s; to replace it anyway, pass "
                    "--no-baseline in place of any --baseline\n",
                    reason);
        else
            ok = write_report_file(report, file, &style, error) && ok;
    }
    style = style_of_standard_output(options);
    /* The table would only repeat the line on standard error. */
    bool has_nothing = outcome->summary.exit_status == EXIT_UNUSABLE &&
                       outcome->summary.kernels + outcome->findings.count == 0;
    if (!has_nothing || options->format->id != FORMAT_TABLE)
        options->format->write(stdout, report, &style);
    report_destroy(report);
    return ok;
}

bool writes_json_to(const struct options *options, const char *path)
{
    char *wanted = final_path(path);
    bool writes = false;
    FOR_EACH (const struct report_file, file, options->reports) {
        char *written = final_path(file->path);
        writes |= strcmp(written, wanted) == 0 && file->format->id == FORMAT_JSON;
        free(written);
    }
    free(wanted);
    return writes;
}

/* Only a file that a report of this format has written is replaced, so a slip loses no other. */
static bool holds_earlier_report(const struct report_file *file)
{
    struct stream stream;
    struct stat status;
    struct error unread;
    if (!file->format->opening || is_inherited_stream(file->path) ||
        stat(file->path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !stream_open_path(&stream, file->path, &unread))
        return false;
    bool holds = slice_starts_with(stream_head(&stream), file->format->opening);
    stream_close(&stream);
    return holds;
}

void replace_stale_reports(const struct options *options, const char *cause)
{
    const struct policy policy = {0};
    struct program program;
    struct plan plan;
    struct outcome outcome;
    program_build(&program, batch_create(), &(struct assumptions){0}, &(struct threads){0});
    plan_create(&plan, &policy, &program);
    check_nothing(&outcome, &plan, cause);
    struct report *report = report_create(&outcome);
    struct style style = style_of_files(options);
    struct error error;
    FOR_EACH (const struct report_file, file, options->reports)
        if (holds_earlier_report(file) && !write_report_file(report, file, &style, &error))
            fprintf(stderr, "ptxstat: %s\n", error.text);
    report_destroy(report);
    outcome_release(&outcome);
    plan_release(&plan);
    program_release(&program);
}

bool flush_standard_output(struct error *error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    int cause = errno;
    struct pollfd output = {STDOUT_FILENO, POLLOUT, 0};
    bool reader_has_gone = poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP));
    return reader_has_gone || fail(error, "cannot write to standard output: %s", strerror(cause));
}
