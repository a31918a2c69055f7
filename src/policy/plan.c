#include "policy/plan.h"

#include "base/chains.h"
#include "base/memory.h"
#include "base/pool.h"
#include "gpu/arch.h"
#include "gpu/launch.h"
#include "gpu/target.h"
#include "gpu/usage.h"
#include "input/batch.h"
#include "model/program.h"
#include "policy/launches.h"
#include "policy/matches.h"
#include "policy/pattern.h"
#include "policy/policy.h"
#include "policy/settings.h"

#include <assert.h>
#include <stdlib.h>
#include <strings.h>

/* The patterns are matched as one list: those of --only, those of --exclude, and the rules'. */
struct planner {
    struct plan *plan;
    struct match_table matches;
    size_t first_exclude, first_rule;         /* in that list */
    ARRAY(const struct setting_rule *) rules; /* that match the name at hand */
    struct launch_list launches;
};

/* With no rules, a million names need not be fetched from memory for their ids. */
static const struct matching_rules *rules_of(const struct plan *plan, const struct atom *name)
{
    return plan->policy->rules.count > 0 ? plan->rules_of[name->id] : NULL;
}

static bool has_name_patterns(const struct policy *policy)
{
    return policy->only.count + policy->exclude.count > 0;
}

static void match_patterns(struct planner *planner, bool with_rules)
{
    struct plan *plan = planner->plan;
    struct pattern_refs patterns = {0};
    FOR_EACH (struct pattern *const, pattern, plan->policy->only)
        APPEND(patterns, *pattern);
    planner->first_exclude = patterns.count;
    FOR_EACH (struct pattern *const, pattern, plan->policy->exclude)
        APPEND(patterns, *pattern);
    planner->first_rule = patterns.count;
    for (size_t i = 0; with_rules && i < plan->policy->rules.count; i++)
        APPEND(patterns, plan->policy->rules.items[i].pattern);
    if (patterns.count > 0)
        match_names(&planner->matches, &patterns, plan->program->pools.names,
                    plan->policy->threads);
    plan->failure = planner->matches.failure;
    free(patterns.items);
}

/* Looks at `count` patterns from that place in the list, and notes those that match. */
static bool matches_any(const struct planner *planner, const struct atom *name, size_t first,
                        size_t count, bool *was_used)
{
    assert(planner->matches.of_name);
    bool any = false;
    FOR_EACH (const uint32_t, number, *planner->matches.of_name[name->id])
        if (*number >= first && *number < first + count)
            any = was_used[*number - first] = true;
    return any;
}

static bool is_excluded(const struct planner *planner, const struct atom *name)
{
    const struct plan *plan = planner->plan;
    return matches_any(planner, name, planner->first_exclude, plan->policy->exclude.count,
                       plan->exclude_was_used);
}

static void select_name(struct planner *planner, const struct atom *name)
{
    struct plan *plan = planner->plan;
    size_t count = plan->policy->only.count;
    bool wanted = count == 0 || matches_any(planner, name, 0, count, plan->only_was_used);
    if (is_excluded(planner, name) || !wanted)
        plan->is_excluded[name->id] = true;
}

static bool excludes_file(struct plan *plan, struct matcher *matcher, const struct atom *file)
{
    bool any = false;
    for (size_t i = 0; i < plan->policy->exclude.count; i++)
        if (pattern_matches(plan->policy->exclude.items[i], matcher, file))
            any = plan->exclude_was_used[i] = true;
    if (matcher_failure(matcher))
        plan->failure = *matcher_failure(matcher);
    return any;
}

static bool covers_functions(const struct setting_rule *rule)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (rule->values[setting].is_set && setting_info(setting)->covers_functions)
            return true;
    return rule->severities.count > 0;
}

/* The file's rules are matched against unselected kernels too, so that --only does not make them
 * look unused. */
static void match_rules(struct planner *planner, struct entry_list namesakes)
{
    struct plan *plan = planner->plan;
    const struct atom *name = namesakes.items->name;
    bool has_kernel = false;
    FOR_EACH (const struct entry, entry, namesakes)
        has_kernel |= !entry->is_function;
    planner->rules.count = 0;
    FOR_EACH (const uint32_t, number, *planner->matches.of_name[name->id]) {
        if (*number < planner->first_rule)
            continue;
        size_t i = *number - planner->first_rule;
        const struct setting_rule *rule = &plan->policy->rules.items[i];
        if (!plan_selects_name(plan, name) && (!rule->file || plan->rule_met_target[i]))
            continue;
        if (!has_kernel && !covers_functions(rule))
            continue;
        plan->rule_was_used[i] = true;
        APPEND(planner->rules, rule);
    }
    plan->rules_of[name->id] = pool_array(plan->values, planner->rules.items, planner->rules.count,
                                          sizeof *planner->rules.items);
}

/* With the target unknown, a rule applies: passing it over could hide a failure. */
static bool is_on(const struct setting_rule *rule, struct target built_for, const struct arch *gpu)
{
    FOR_EACH (const struct target, target, rule->targets)
        if (target_covers(*target, built_for) ||
            (gpu && target->number == gpu->number && !target->suffix))
            return true;
    return has_gpu_of(&rule->models, gpu ? gpu : arch_of(built_for)) ||
           !setting_rule_is_narrowed(rule) || built_for.number == 0;
}

static void note_targets_met(struct plan *plan, const struct entry *entry)
{
    const struct matching_rules *rules = rules_of(plan, entry->name);
    for (size_t i = 0; rules && i < rules->count; i++) {
        bool *met = &plan->rule_met_target[rules->items[i] - plan->policy->rules.items];
        *met = *met || is_on(rules->items[i], usage_target(entry->usage), NULL);
        for (size_t j = 0; j < plan->policy->gpus.count && !*met; j++)
            *met = is_on(rules->items[i], usage_target(entry->usage),
                         plan->policy->gpus.items[j].arch);
        FOR_EACH (const struct recording_gpu, recorded, plan->program->recordings.gpus) {
            int number = recorded->acted_as ? recorded->acted_as : recorded->ran_on;
            *met =
                *met || is_on(rules->items[i], usage_target(entry->usage), arch_numbered(number));
        }
    }
}

static void plan_launches(struct planner *planner, const struct entry *entry)
{
    struct plan *plan = planner->plan;
    if (entry->is_function || !plan_selects(plan, entry) || !plan_may_launch(plan, entry))
        return;
    struct settings settings = plan_settings(plan, entry, NULL);
    struct launch_query query = {plan->policy, plan->program, entry, &settings, entry->usage->arch};
    list_launches(&planner->launches, &query);
    plan->launches[entry - plan->program->entries.items] =
        keep_launches(plan->values, &planner->launches, &query);
}

static void plan_entries(struct planner *planner)
{
    const struct program *program = planner->plan->program;
    for (size_t first = 0; first < program->entries.count;) {
        struct entry_list namesakes = namesakes_of(program, first);
        first += namesakes.count;
        if (planner->plan->policy->rules.count > 0)
            match_rules(planner, namesakes);
        FOR_EACH (const struct entry, entry, namesakes) {
            note_targets_met(planner->plan, entry);
            plan_launches(planner, entry);
        }
    }
    FOR_EACH (const struct call, call, program->calls)
        if (call->kernel && rules_of(planner->plan, call->kernel))
            chains_add(&planner->plan->callers, call->function->id, call->kernel->id);
}

/* A kernel can show no spills while a function that it calls does, so --only takes that too. */
static void select_callees(struct planner *planner)
{
    struct plan *plan = planner->plan;
    FOR_EACH (const struct call, call, plan->program->calls)
        if (!plan_selects_name(plan, call->function) &&
            (!call->kernel || plan_selects_name(plan, call->kernel)))
            plan->is_excluded[call->function->id] = is_excluded(planner, call->function);
}

static void select_entries(struct planner *planner)
{
    struct plan *plan = planner->plan;
    const struct program *program = plan->program;
    if (!has_name_patterns(plan->policy))
        return;
    FOR_EACH (const struct entry, entry, program->entries)
        if (entry == program->entries.items || entry[-1].name != entry->name)
            select_name(planner, entry->name);
    struct matcher *matcher = matcher_create();
    FOR_EACH (const struct note, note, program->notes) {
        const struct diagnostic *diagnostic = &note->diagnostic;
        if (note->entry == NO_INDEX && diagnostic->name && !diagnostic->is_error)
            select_name(planner, diagnostic->name);
        if (diagnostic->file)
            plan->note_is_excluded[note - program->notes.items] =
                excludes_file(plan, matcher, diagnostic->file);
    }
    matcher_destroy(matcher);
    FOR_EACH (const struct stale_launch, stale, program->recordings.stale)
        select_name(planner, stale->kernel);
    select_callees(planner);
}

static void make_plan(struct plan *plan, const struct policy *policy, const struct program *program,
                      bool with_settings)
{
    *plan = (struct plan){
        .policy = policy,
        .program = program,
        .is_excluded = allocate(program_name_count(program), sizeof *plan->is_excluded),
        .rules_of = allocate(program_name_count(program), sizeof *plan->rules_of),
        .launches = allocate(program->entries.count, sizeof *plan->launches),
        .note_is_excluded = allocate(program->notes.count, sizeof(bool)),
        .rule_met_target = allocate(policy->rules.count, sizeof(bool)),
        .rule_was_used = allocate(policy->rules.count, sizeof(bool)),
        .only_was_used = allocate(policy->only.count, sizeof(bool)),
        .exclude_was_used = allocate(policy->exclude.count, sizeof(bool)),
        .values = pool_create(),
    };
    struct planner planner = {.plan = plan};
    match_patterns(&planner, with_settings);
    select_entries(&planner);
    if (with_settings && policy->rules.count + program->launches.count > 0)
        plan_entries(&planner);
    match_table_release(&planner.matches);
    free(planner.rules.items);
    free(planner.launches.items);
}

void plan_create(struct plan *plan, const struct policy *policy, const struct program *program)
{
    make_plan(plan, policy, program, true);
}

void plan_create_selection(struct plan *plan, const struct policy *policy,
                           const struct program *program)
{
    make_plan(plan, policy, program, false);
}

void plan_release(struct plan *plan)
{
    free(plan->is_excluded);
    free(plan->rules_of);
    chains_release(&plan->callers);
    free(plan->launches);
    free(plan->note_is_excluded);
    free(plan->rule_met_target);
    free(plan->rule_was_used);
    free(plan->only_was_used);
    free(plan->exclude_was_used);
    pool_destroy(plan->values);
}

bool plan_selects_name(const struct plan *plan, const struct atom *name)
{
    return !has_name_patterns(plan->policy) || !plan->is_excluded[name->id];
}

bool plan_selects(const struct plan *plan, const struct entry *entry)
{
    bool is_wanted = plan->policy->only_targets.count == 0 || !entry->usage->target;
    FOR_EACH (const struct target, wanted, plan->policy->only_targets)
        is_wanted |= target_covers(*wanted, usage_target(entry->usage));
    return is_wanted && plan_selects_name(plan, entry->name);
}

bool plan_selects_file_note(const struct plan *plan, const struct file_note *note)
{
    return !note->function || plan_selects_name(plan, note->function);
}

static struct settings settings_of(const struct matching_rules *rules, const struct entry *entry,
                                   const struct arch *gpu)
{
    struct settings settings = {0};
    for (size_t i = 0; rules && i < rules->count; i++) {
        const struct setting_rule *rule = rules->items[i];
        if (setting_rule_is_narrowed(rule) && !is_on(rule, usage_target(entry->usage), gpu))
            continue;
        for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
            if (rule->values[setting].is_set)
                settings.winner[setting] = rule;
        if (rule->only_on.count > 0)
            settings.only_on = &rule->only_on;
    }
    return settings;
}

/* A function is held to the strictest budget among its callers', unless a pattern gives it one. */
static void inherit_budgets(struct settings *settings, const struct plan *plan,
                            const struct entry *function, const struct arch *gpu)
{
    const struct settings own = *settings;
    FOR_CHAIN (caller, &plan->callers, function->name->id) {
        struct settings theirs = settings_of(plan->rules_of[caller->value], function, gpu);
        for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
            bool is_its_own = own.winner[setting] && own.winner[setting]->pattern;
            if (!theirs.winner[setting] || is_its_own || !setting_info(setting)->covers_functions)
                continue;
            if (!settings->winner[setting] ||
                setting_amount(&theirs, setting) < setting_amount(settings, setting))
                settings->winner[setting] = theirs.winner[setting];
        }
    }
}

struct settings plan_settings(const struct plan *plan, const struct entry *entry,
                              const struct arch *gpu)
{
    struct settings settings = settings_of(rules_of(plan, entry->name), entry, gpu);
    if (entry->is_function)
        inherit_budgets(&settings, plan, entry, gpu);
    return settings;
}

bool plan_may_launch(const struct plan *plan, const struct entry *entry)
{
    return entry->launch_count > 0 || rules_of(plan, entry->name);
}

static enum level level_among(const struct severity_list *severities, const char *rule,
                              enum level level)
{
    FOR_EACH (const struct severity, severity, *severities)
        if (!severity->rule || strcasecmp(severity->rule, rule) == 0)
            level = severity->level;
    return level;
}

enum level plan_level(const struct plan *plan, const struct entry *entry, const struct arch *gpu,
                      const char *rule)
{
    enum level level = level_among(&plan->policy->severities, rule, LEVEL_UNSET);
    const struct matching_rules *rules = entry ? rules_of(plan, entry->name) : NULL;
    for (size_t i = 0; rules && i < rules->count; i++)
        if (is_on(rules->items[i], usage_target(entry->usage), gpu))
            level = level_among(&rules->items[i]->severities, rule, level);
    return level;
}
