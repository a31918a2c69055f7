#include "base/error.h"
#include "base/threads.h"
#include "base/wording.h"
#include "baseline/baseline.h"
#include "baseline/comparison.h"
#include "baseline/open.h"
#include "check/catalogue.h"
#include "check/check.h"
#include "check/outcome.h"
#include "cli/arguments.h"
#include "cli/configuration.h"
#include "cli/help.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "cli/outputs.h"
#include "cli/recorder.h"
#include "cli/styles.h"
#include "gpu/target.h"
#include "input/batch.h"
#include "input/loader.h"
#include "model/model.h"
#include "model/program.h"
#include "policy/plan.h"
#include "report/explanation.h"
#include "report/formats.h"
#include "report/style.h"
#include "report/terminal/limits_table.h"
#include "report/terminal/rule_page.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int complain(const struct error *error)
{
    fflush(stdout); /* so that the cause comes last, and not above a verdict */
    fprintf(stderr, "ptxstat: %s\n", error->text);
    return EXIT_UNUSABLE;
}

/* Each stage writes one type, and reads those before it. */
static int check_batch(struct batch *batch, const struct options *options,
                       const struct assumptions *assumptions, const struct baseline *baseline,
                       struct threads *threads)
{
    struct program program;
    struct plan plan;
    struct comparison comparison = {0};
    struct outcome outcome;
    program_build(&program, batch, assumptions, threads);
    plan_create(&plan, &options->policy, &program);
    if (baseline)
        compare(&comparison, &plan, baseline);
    check_program(&outcome, &plan, baseline ? &comparison : NULL);

    struct error error;
    int status = (int)outcome.summary.exit_status;
    if (outcome.obstacle.cause)
        fprintf(stderr, "ptxstat: %s%s%s\n", outcome.obstacle.cause,
                outcome.obstacle.cure ? "; " : "",
                outcome.obstacle.cure ? outcome.obstacle.cure : "");
    if (!write_reports(&outcome, options, &error))
        status = complain(&error);
    outcome_release(&outcome);
    comparison_release(&comparison);
    plan_release(&plan);
    program_release(&program);
    return status;
}

static int give_up_on(const struct options *options, const struct error *error)
{
    if (options->action == ACTION_CHECK)
        replace_stale_reports(options, error->text);
    return complain(error);
}

/* The run that writes the configuration's first baseline has none to compare with. */
static const char *baseline_to_read(const struct options *options)
{
    const char *path = options_baseline(options);
    bool is_first =
        path && !options->baseline && access(path, F_OK) != 0 && writes_json_to(options, path);
    return is_first ? NULL : path;
}

struct reading {
    const struct options *options;
    struct load_options loading;
    struct assumptions assumptions;
    const char *baseline_path; /* may be NULL */
    struct baseline baseline;
    struct batch *batch;
};

static bool read_side(void *context, size_t index, struct error *error)
{
    struct reading *reading = context;
    if (index == 0)
        return baseline_open(&reading->baseline, reading->baseline_path, &reading->loading,
                             &reading->assumptions, error);
    return read_inputs(reading->batch, reading->options, reading->loading, error);
}

/* Only a report may be replaced by a report. */
static bool spares_baseline(const struct reading *reading, struct error *error)
{
    return !reading->baseline_path || reading->baseline.is_report ||
           is_safe_from_reports(reading->options, reading->baseline_path, error);
}

/* The baseline is read before a build, so that a slip in it costs none, but beside files. */
static bool read_all(struct reading *reading, struct error *error)
{
    if (!reading->baseline_path)
        return read_inputs(reading->batch, reading->options, reading->loading, error);
    struct threads none = {0};
    return is_baseline_safe_from_reports(reading->options, reading->baseline_path, error) &&
           run_loop(inputs_are_at_rest(reading->options) ? reading->loading.threads : &none,
                    (struct loop){.count = 2, .context = reading, .work = read_side}, error);
}

static int check(struct options *options)
{
    char *folder = getcwd(NULL, 0);
    struct error error;
    /* The acted GPU gets a verdict beside those of --run-on or of the configuration. */
    bool ok =
        load_configuration(options, folder, &error) &&
        (!options->acted.arch || policy_add_gpus(&options->policy, options->acted.name, &error));
    struct threads threads;
    threads_allow(&threads, options->policy.threads);
    struct number_text target = target_text(options->target);
    struct reading reading = {
        .options = options,
        .loading = load_options_for(options, folder, &threads),
        .assumptions = {.target = options->target.number > 0 ? target.text : NULL,
                        .relocatable = options->rdc},
        .baseline_path = baseline_to_read(options),
        .batch = batch_create(),
    };
    int status;
    if (ok && read_all(&reading, &error) && spares_baseline(&reading, &error)) {
        reading.assumptions.link_target = baseline_sole_target(&reading.baseline);
        status = check_batch(reading.batch, options, &reading.assumptions,
                             reading.baseline_path ? &reading.baseline : NULL, &threads);
    } else {
        batch_destroy(reading.batch);
        status = give_up_on(options, &error);
    }
    baseline_release(&reading.baseline);
    free(folder);
    return status;
}

static void explain(const struct options *options, const struct style *style)
{
    bool all = options->explained == RULE_COUNT;
    for (enum rule rule = all ? 0 : options->explained;
         rule < (all ? RULE_COUNT : options->explained + 1); rule++) {
        if (all && rule > 0)
            putchar('\n');
        if (options->format->id == FORMAT_MARKDOWN)
            write_explanation_markdown(stdout, rule);
        else
            write_explanation(stdout, rule, style);
    }
}

static int act(struct options *options)
{
    struct style style = style_of_standard_output(options);
    struct error error;
    int status = EXIT_PASSED;
    switch (options->action) {
    case ACTION_CHECK:
        if (options->command || options->inputs.count > 0 || !isatty(STDIN_FILENO))
            return check(options);
        write_short_help(stderr);
        return EXIT_UNUSABLE;
    case ACTION_RECORD:
        return record_command(options->command, &status, &error) ? status : complain(&error);
    case ACTION_LIMITS:
        if (options->format->id == FORMAT_JSON)
            write_limits_json(stdout);
        else
            write_limits(stdout, &style);
        break;
    case ACTION_EXPLAIN:
        explain(options, &style);
        break;
    case ACTION_HELP:
        write_help(stdout);
        break;
    case ACTION_VERSION:
        puts("ptxstat " PTXSTAT_VERSION);
        break;
    case ACTION_COUNT:
        abort();
    }
    return status;
}

int main(int argc, char **argv)
{
    /* A failed write must end in a message or the verdict's status, not in a signal. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    char output_buffer[OUTPUT_BUFFER_SIZE];
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);

    struct options options = {0};
    struct error error;
    int status = options_parse(&options, argv + (argc > 0), &error) ? act(&options)
                                                                    : give_up_on(&options, &error);
    options_release(&options);
    if (!flush_standard_output(&error))
        status = complain(&error);
    fclose(stdout);
    return status;
}
