#include "model/checks/check_judge.h"

#include <stdlib.h>

enum {
    PARTNERS_WANTED = 2,
    PARTNER_LIMIT = 4,
};

static const char *const SUBJECTS[TEST_COUNT] = {"DCGM", "NCCL's all-reduce", "NCCL's all-reduce across a pair",
                                                 "RDMA"};

const char *check_unit(CheckTest test) {
    return test == TEST_RDMA ? "Gb/s" : "GB/s";
}

static bool has_worker(const Trial *trial, const char *worker) {
    return text_equal(trial->worker, worker) || text_equal(trial->partner, worker);
}

static const char *other_in(const Trial *trial, const char *worker) {
    return text_equal(trial->worker, worker) ? trial->partner : trial->worker;
}

static void note_figure(Arena *arena, FigureList *figures, const char *worker, double bandwidth, bool may_raise) {
    if (!worker || !bandwidth)
        return;
    FOR_EACH (figure, *figures) {
        if (!text_equal(figure->worker, worker))
            continue;
        if (may_raise && bandwidth > figure->bandwidth)
            figure->bandwidth = bandwidth;
        return;
    }
    *LIST_PUSH(arena, figures) = (Figure){worker, bandwidth};
}

static int compare_figures(const void *left, const void *right) {
    double difference = ((const Figure *)left)->bandwidth - ((const Figure *)right)->bandwidth;
    return (difference > 0) - (difference < 0);
}

// A pair is as slow as its slower end, so there a worker's figure is the best that it is known to reach.
static void prepare_yardstick(Arena *arena, TrialList trials, CheckTest test, Yardstick *yardstick) {
    FigureList figures = {0};
    FOR_EACH (trial, trials) {
        note_figure(arena, &figures, trial->worker, trial->of[test].bandwidth, true);
        note_figure(arena, &figures, trial->partner, trial->of[test].bandwidth, true);
    }
    FOR_EACH (figure, yardstick->earlier)
        note_figure(arena, &figures, figure->worker, figure->bandwidth, test >= TEST_NCCL_PAIR);
    yardstick->median = 0;
    yardstick->floor_holds = yardstick->floor_was_met;
    if (figures.count < 2)
        return;
    qsort(figures.items, figures.count, sizeof *figures.items, compare_figures);
    yardstick->median = figures.items[figures.count / 2].bandwidth;
    yardstick->floor_holds = yardstick->median >= yardstick->floor;
}

void judge_prepare(Arena *arena, Findings *findings) {
    for (CheckTest test = 0; test < TEST_COUNT; test++)
        prepare_yardstick(arena, findings->trials, test, &findings->yardsticks[test]);
}

static bool misses_floor(const Yardstick *yardstick, double bandwidth) {
    return bandwidth && bandwidth < yardstick->floor;
}

static bool is_slow(const Yardstick *yardstick, double bandwidth) {
    return bandwidth && (bandwidth * 100 < yardstick->median * SLOW_PERCENT ||
                         (yardstick->floor_holds && misses_floor(yardstick, bandwidth)));
}

static bool is_good(const Findings *findings, const Trial *trial, CheckTest test) {
    return trial->of[test].outcome == OUTCOME_SOUND && !is_slow(&findings->yardsticks[test], trial->of[test].bandwidth);
}

static bool is_bad(const Findings *findings, const Trial *trial, CheckTest test) {
    return trial->of[test].outcome >= OUTCOME_ERROR && !is_good(findings, trial, test);
}

static bool is_proven(const Findings *findings, const char *worker, CheckTest test) {
    FOR_EACH (trial, findings->trials)
        if (is_good(findings, trial, test) && has_worker(trial, worker))
            return true;
    return false;
}

static TextList bad_partners(Arena *arena, const Findings *findings, const char *worker, CheckTest test) {
    TextList partners = {0};
    FOR_EACH (trial, findings->trials)
        if (trial->partner && is_bad(findings, trial, test) && has_worker(trial, worker))
            text_list_add(arena, &partners, other_in(trial, worker));
    return partners;
}

// For a worker with no good pair. One bad pair may be a fluke, and proves nothing without a partner that is sound.
static bool is_to_blame(const Findings *findings, TextList partners, CheckTest test) {
    FOR_EACH_TEXT (partner, partners)
        if (partners.count >= PARTNERS_WANTED && is_proven(findings, partner, test))
            return true;
    return false;
}

static const char *shortfall(Arena *arena, const Yardstick *yardstick, CheckTest test, const Measurement *measured) {
    bool by_floor = misses_floor(yardstick, measured->bandwidth) &&
                    (yardstick->floor_holds || !is_slow(yardstick, measured->bandwidth));
    const char *adapter = measured->detail ? text_format(arena, " on %s", measured->detail) : "";
    return text_format(arena, "%s reached %.4g %s%s, %s %.4g", SUBJECTS[test], measured->bandwidth, check_unit(test),
                       adapter, by_floor ? "below the plan's floor of" : "far below its peers' median of",
                       by_floor ? yardstick->floor : yardstick->median);
}

// As if the trial had been the worker's alone.
static Judgement judge_trial(Arena *arena, const Yardstick *yardstick, const Trial *trial, CheckTest test) {
    static const Verdict VERDICTS[] = {
        [OUTCOME_ABSENT] = VERDICT_NOT_RUN, [OUTCOME_SKIPPED] = VERDICT_NOT_RUN, [OUTCOME_ERROR] = VERDICT_NOT_RUN,
        [OUTCOME_SOUND] = VERDICT_PASSED,   [OUTCOME_WARNING] = VERDICT_WARNING, [OUTCOME_FAULT] = VERDICT_FAILED};
    const Measurement *measured = &trial->of[test];
    Judgement judged = {.verdict = VERDICTS[measured->outcome],
                        .was_tried = measured->outcome != OUTCOME_ABSENT,
                        .bandwidth = measured->bandwidth,
                        .detail = measured->outcome == OUTCOME_ABSENT ? trial->excuse : measured->detail,
                        .evidence = measured->evidence};
    if (measured->outcome != OUTCOME_SOUND)
        return judged;
    if (is_slow(yardstick, measured->bandwidth)) {
        judged.verdict = VERDICT_FAILED;
        judged.detail = shortfall(arena, yardstick, test, measured);
    } else if (misses_floor(yardstick, measured->bandwidth)) {
        judged.verdict = VERDICT_WARNING;
        judged.detail =
            text_format(arena, "%s. %s, so the floor may be too high", shortfall(arena, yardstick, test, measured),
                        yardstick->median ? "Most workers miss it" : "No worker here has met it");
    } else {
        judged.detail = judged.evidence = NULL;
    }
    return judged;
}

// The trial that says most: a figure before a fault, a fault before an error, and any before none.
static bool says_more(const Measurement *one, const Measurement *other) {
    return one->bandwidth || other->bandwidth ? one->bandwidth > other->bandwidth : one->outcome > other->outcome;
}

Judgement judge_worker(Arena *arena, const Findings *findings, const char *worker, CheckTest test) {
    bool of_pair = test >= TEST_NCCL_PAIR;
    const Trial *best = NULL;
    FOR_EACH (trial, findings->trials)
        if ((trial->partner != NULL) == of_pair && has_worker(trial, worker) &&
            (!best || says_more(&trial->of[test], &best->of[test])))
            best = trial;
    if (!best)
        return (Judgement){.verdict = VERDICT_NOT_RUN, .detail = "No second worker was free"};
    Judgement judged = judge_trial(arena, &findings->yardsticks[test], best, test);
    if (!of_pair)
        return judged;
    if (!is_bad(findings, best, test)) {
        if (judged.bandwidth)
            text_list_add(arena, &judged.partners, other_in(best, worker));
        return judged;
    }
    judged.partners = bad_partners(arena, findings, worker, test);
    const char *partners = text_join(arena, judged.partners, " and ");
    if (is_to_blame(findings, judged.partners, test)) {
        judged.verdict = VERDICT_FAILED;
        judged.detail = text_format(arena, "Paired with %s: %s", partners, judged.detail);
    } else if (judged.verdict == VERDICT_FAILED) {
        judged.verdict = VERDICT_WARNING;
        judged.detail =
            text_format(arena, "Paired with %s: %s. Too few sound workers were free to tell whose fault it is",
                        partners, judged.detail);
    }
    return judged;
}

typedef struct {
    const char *name;
    bool is_subject;
    bool is_free; // and not in this round yet
    TextList met;
    size_t answered;   // pairs whose jobs got to their end
    TextList accusers; // its bad partners in a test that has neither cleared it nor been laid to it
    bool is_doubted;   // it has had only bad pairs in some test
    bool is_proven;
    bool doubts_floor; // most miss it, which may be because every pair so far had a slow worker
} Candidate;

typedef LIST_OF(Candidate) CandidateList;

static Candidate describe(Arena *arena, const Findings *findings, const char *name, bool is_subject) {
    Candidate candidate = {.name = name, .is_subject = is_subject, .is_free = true};
    FOR_EACH (trial, findings->trials) {
        if (!trial->partner || !has_worker(trial, name))
            continue;
        text_list_add(arena, &candidate.met, other_in(trial, name));
        candidate.answered += trial->of[TEST_RDMA].outcome != OUTCOME_ABSENT;
    }
    for (CheckTest test = TEST_NCCL_PAIR; test < TEST_COUNT; test++) {
        const Yardstick *yardstick = &findings->yardsticks[test];
        candidate.doubts_floor |= misses_floor(yardstick, yardstick->median);
        if (is_proven(findings, name, test)) {
            candidate.is_proven = true;
            continue;
        }
        TextList partners = bad_partners(arena, findings, name, test);
        candidate.is_doubted |= partners.count > 0;
        if (partners.count && !is_to_blame(findings, partners, test))
            candidate.accusers = partners;
    }
    candidate.is_proven &= !candidate.is_doubted;
    return candidate;
}

static bool wants_partner(const Candidate *one) {
    return one->is_subject && one->met.count < PARTNER_LIMIT &&
           (one->answered < (size_t)PARTNERS_WANTED + one->doubts_floor || one->accusers.count);
}

static bool may_meet(const Candidate *one, const Candidate *other) {
    return one != other && one->is_free && other->is_free && !text_list_has(one->met, other->name);
}

// Best is a partner that is sound for one in doubt, and otherwise one that wants a partner too.
static int fitness(const Candidate *subject, const Candidate *partner) {
    if (subject->is_doubted)
        return 4 * partner->is_proven + 2 * !partner->is_doubted + wants_partner(partner);
    return 4 * wants_partner(partner) + 2 * partner->is_subject + !partner->is_doubted;
}

static void add_pair(Arena *arena, TrialList *pairs, Candidate *one, Candidate *other) {
    *LIST_PUSH(arena, pairs) = (Trial){.worker = one->name, .partner = other->name};
    one->is_free = other->is_free = false;
}

// Two partners that have each met only the suspect show by meeting each other whether they are sound.
static bool pair_accusers(Arena *arena, CandidateList candidates, const Candidate *suspect, TrialList *pairs) {
    Candidate *two[2] = {0};
    FOR_EACH (candidate, candidates)
        if (!candidate->is_subject && text_list_has(suspect->accusers, candidate->name))
            two[two[0] != NULL] = candidate;
    if (!two[1] || !may_meet(two[0], two[1]))
        return false;
    add_pair(arena, pairs, two[0], two[1]);
    return true;
}

TrialList judge_next_pairs(Arena *arena, const Findings *findings, TextList subjects, TextList available) {
    CandidateList candidates = {0};
    FOR_EACH_TEXT (name, available)
        *LIST_PUSH(arena, &candidates) = describe(arena, findings, name, text_list_has(subjects, name));
    TrialList pairs = {0};
    FOR_EACH (subject, candidates) {
        if (!subject->is_subject || pair_accusers(arena, candidates, subject, &pairs) || !wants_partner(subject))
            continue;
        Candidate *best = NULL;
        FOR_EACH (partner, candidates)
            if (may_meet(subject, partner) && (!best || fitness(subject, partner) > fitness(subject, best)))
                best = partner;
        if (best)
            add_pair(arena, &pairs, subject, best);
    }
    return pairs;
}
