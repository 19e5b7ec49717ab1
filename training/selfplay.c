// Plays rounds, and computes the gradients of an actor and its critic. native.py builds it.

#include <math.h>

#include "game.h"
#include "features.h"
#include "network.h"
#include "tables.h"
#include "critic.h"

// Rounds are played, judged and learnt from CHUNK decisions at a time, so that each network
// stays in the cache for a while. The arrays have room for a chunk and the longest round.
enum { CHUNK = 1024, MAX_STEPS = 1 << 13, MAX_RATED = 1 << 20, MAX_ROWS = 1 << 26 };

_Static_assert((int)CRITIC_FEATURES <= MOST_ROWS, "network.h must sort more rows");

static const float LEVEL_PULL = 5e-4f;
// A move at least this likely teaches too little to be worth the critic's time.
static const float OBVIOUS = 0.98f;
// Slopes below these are thinned out.
static const float SMALL_SLOPE = 0.03f, SMALL_ERROR = 0.1f;

typedef struct {
    Sum rows;
    float log;  // of its probability
} Rated;

// One decision of the learner.
typedef struct {
    Layer base;
    Sum shared, seen_by_critic;
    Rated *moves;
    int seat, count, chosen, best, judged;
    int round;    // its index in `rounds`
    int demoted;  // seats ranked last so far: a point each for us, whatever we play
    float level;  // what was taken off every score to make it a logarithm
    float advantage;
} Step;

static Step steps[MAX_STEPS];
static Rated rated[MAX_RATED], *free_rated;
static Row rows[MAX_ROWS], *free_row;
static int step_count, round_count;
static struct {
    int seats, points[MAX_SEATS];
} rounds[MAX_STEPS];

static void forget_steps(void) {
    step_count = round_count = 0;
    free_rated = rated;
    free_row = rows;
}

// Describes a decision in the next free step, and returns where its rows end.
static Row *describe(const Situation *s, const Move *moves, int count, Row **table_start) {
    const Game *g = s->game;
    Step *step = &steps[step_count];
    *table_start = clue_rows(s, free_row);
    Row *out = set_rows(s, s->hand, g->reversed, ALL_RANKS, table_rows(s, *table_start));
    step->shared = (Sum){free_row, out, out};
    step->moves = free_rated;
    step->count = count;
    for (int i = 0; i < count; i++) {
        Row *start = out, *minus = move_rows(s, moves[i], start);
        out = set_rows(s, s->hand, g->reversed, changed_ranks(g, moves[i]), minus);
        step->moves[i].rows = (Sum){start, minus, out};
    }
    return out;
}

// Leaves each move's score in its `log`.
static void rate(const Network *policy, Step *step) {
    Trace trace;
    sum_rows(policy, &ZEROS, step->shared, &step->base);
    step->best = 0;
    for (int i = 0; i < step->count; i++) {
        step->moves[i].log = forward(policy, &step->base, step->moves[i].rows, &trace);
        if (step->moves[i].log > step->moves[step->best].log) step->best = i;
    }
}

static int draw_move(Step *step) {
    Rated *moves = step->moves;
    float odds[MAX_MOVES], total = 0, top = moves[step->best].log;
    for (int i = 0; i < step->count; i++) total += odds[i] = expf(MAX(moves[i].log - top, -30));
    step->level = top + logf(total);
    for (int i = 0; i < step->count; i++) moves[i].log = MAX(moves[i].log - step->level, -30);
    float left = uniform() * total;
    for (int i = 0; i < step->count; i++)
        if ((left -= odds[i]) < 0) return i;
    return step->best;
}

typedef struct {
    const Network *policy, *frozen;
    int exploring;  // the learner draws its moves and keeps its steps, or else plays its best
} Cast;

static Move decide(const Table *table, int seat, const Cast *cast) {
    Move moves[MAX_MOVES];
    int count = list_moves(&table->game, seat, moves), player = table->players[seat];
    if (count == 1) return moves[0];
    if (player > FROZEN) return moves[scripted_move(table, seat, moves, count)];
    Situation situation = situation_of(&table->game, seat);
    Step *step = &steps[step_count];
    Row *table_start, *out = describe(&situation, moves, count, &table_start);
    rate(player == LEARNER ? cast->policy : cast->frozen, step);
    if (player == FROZEN || !cast->exploring) return moves[step->best];
    step->chosen = draw_move(step);
    step->judged = step->moves[step->chosen].log < logf(OBVIOUS);
    if (step->judged) {
        Row *start = out;
        for (const Row *row = table_start; row < step->shared.end; row++) *out++ = *row;
        out = secret_rows(table, &situation, out);
        step->seen_by_critic = (Sum){start, out, out};
    }
    step->seat = seat;
    step->round = round_count;
    step->demoted = table->game.demoted;
    step->advantage = 0;
    free_row = out;
    free_rated += count;
    step_count++;
    return moves[step->chosen];
}

static void play_round(Table *table, const Cast *cast) {
    Game *g = &table->game;
    int offering = 0;  // a play has just been made, so others may close its carré
    while (!g->over) {
        int seat = g->turn;
        Move move = PASS;
        for (int step = 1; offering && step <= g->seats && !move.size; step++) {
            seat = (g->last + step) % g->seats;
            int copies = held(g->hands[seat], g->rank) + held(g->hands[seat], JOKER);
            if (seat != g->turn && g->run + copies >= 4) move = decide(table, seat, cast);
        }
        if (!move.size) {
            seat = g->turn;
            move = decide(table, seat, cast);
        }
        play(g, seat, move);
        offering = move.size && g->size && g->rules.square == SQUARE_ANYTIME;
    }
}

// Rounds a small slope to 0 or to `smallest`, at random and without bias. Zeros cost no time.
static float thin(float slope, float smallest) {
    if (fabsf(slope) >= smallest) return slope;
    return uniform() * smallest < fabsf(slope) ? copysignf(smallest, slope) : 0;
}

// Generalised advantage estimation, on points scaled from -1 to 1. The critic learns from it too.
static void judge(const Network *critic, Gradient *gradient, float lambda) {
    float targets[MAX_SEATS], point = 0;
    for (int index = step_count - 1, round = -1; index >= 0; index--) {
        Step *step = &steps[index];
        if (step->round != round) {
            round = step->round;
            point = 2.0f / (rounds[round].seats - 1);
            for (int seat = 0; seat < rounds[round].seats; seat++)
                targets[seat] = point * rounds[round].points[seat] - 1;
        }
        if (!step->judged) continue;
        Trace trace;
        float value = forward(critic, &ZEROS, step->seen_by_critic, &trace) + point * step->demoted;
        step->advantage = targets[step->seat] - value;
        targets[step->seat] = value + lambda * step->advantage;
        float slope = thin(step->advantage, SMALL_ERROR);
        if (slope) backward(critic, gradient, &trace, slope, step->seen_by_critic, NULL);
    }
}

// Adds each move's slope times its score's gradient. The best move's slope balances the others.
static void push_scores(const Network *policy, Gradient *gradient, const Step *step,
                        float *slopes) {
    float balance = 0;
    int any = 0;
    for (int i = 0; i < step->count; i++) {
        if (i == step->best) continue;
        balance -= slopes[i] = thin(slopes[i], SMALL_SLOPE);
        any |= slopes[i] != 0;
    }
    if (!any) return;
    // Nothing in the game holds the scores' common level, so it is pulled to 0: left to drift,
    // it saturates the second layer.
    slopes[step->best] = balance - LEVEL_PULL * step->level;
    Slopes base_slopes = {0};
    Trace trace;
    for (int i = 0; i < step->count; i++) {
        if (!slopes[i]) continue;
        forward(policy, &step->base, step->moves[i].rows, &trace);
        backward(policy, gradient, &trace, slopes[i], step->moves[i].rows, &base_slopes);
    }
    add_to_rows(gradient, step->shared, &base_slopes);
}

static void reinforce(const Network *policy, Gradient *gradient, const Step *step, float bonus) {
    float odds[MAX_MOVES], slopes[MAX_MOVES], entropy = 0;
    for (int i = 0; i < step->count; i++) {
        odds[i] = expf(step->moves[i].log);
        entropy -= odds[i] * step->moves[i].log;
    }
    for (int i = 0; i < step->count; i++)
        slopes[i] = step->advantage * ((i == step->chosen) - odds[i]) -
                    bonus * odds[i] * (step->moves[i].log + entropy);
    push_scores(policy, gradient, step, slopes);
}

// Plays whole rounds, until a chunk of the learner's decisions is in `steps`.
static void play_chunk(const Setting *settings, int count, const Cast *cast, int wanted) {
    forget_steps();
    while (step_count < MIN(wanted, CHUNK)) {
        int steps_before = step_count;
        Table table = deal(&settings[below(count)]);
        play_round(&table, cast);
        rounds[round_count].seats = table.game.seats;
        memcpy(rounds[round_count].points, table.game.points, sizeof table.game.points);
        round_count += step_count > steps_before;
    }
}

void seed(uint64_t value) { random_state = value; }

int critic_features(void) { return CRITIC_FEATURES; }

// Plays at tables drawn from `settings` until the learner has made `wanted` decisions, and adds
// to the two gradients to climb. `bonus` rewards entropy.
void learn(const Setting *settings, int count, const Network *policy, const Network *frozen,
           const Network *critic, Gradient *policy_gradient, Gradient *critic_gradient, int wanted,
           float lambda, float bonus) {
    Cast cast = {policy, frozen, .exploring = 1};
    for (; wanted > 0; wanted -= step_count) {
        play_chunk(settings, count, &cast, wanted);
        judge(critic, critic_gradient, lambda);
        flush_queue(critic_gradient);
        for (int i = 0; i < step_count; i++) reinforce(policy, policy_gradient, &steps[i], bonus);
        flush_queue(policy_gradient);
    }
}

// As `learn`, but the gradient leads to the teacher's odds for each move.
void imitate(const Setting *settings, int count, const Network *policy, const Network *teacher,
             Gradient *gradient, int wanted) {
    Cast cast = {policy, teacher, .exploring = 1};
    for (; wanted > 0; wanted -= step_count) {
        play_chunk(settings, count, &cast, wanted);
        for (const Step *step = steps; step < steps + step_count; step++) {
            Rated moves[MAX_MOVES];
            float slopes[MAX_MOVES];
            Step taught = {.shared = step->shared, .moves = moves, .count = step->count};
            memcpy(moves, step->moves, step->count * sizeof *moves);
            rate(teacher, &taught);
            draw_move(&taught);
            for (int i = 0; i < step->count; i++)
                slopes[i] = expf(moves[i].log) - expf(step->moves[i].log);
            push_scores(policy, gradient, step, slopes);
        }
        flush_queue(gradient);
    }
}

// Writes the learner's mean points above par in each deal, which it plays once from every seat.
// The settings are taken in turn, and have the learner in seat 0 only.
void measure(const Setting *settings, int count, const Network *policy, const Network *frozen,
             int deals, float *leads) {
    Cast cast = {policy, frozen, .exploring = 0};
    forget_steps();
    for (int index = 0; index < deals; index++) {
        const Table dealt = deal(&settings[index % count]);
        int seats = dealt.game.seats, points = 0;
        for (int shift = 0; shift < seats; shift++) {
            Table table = dealt;
            for (int seat = 0; seat < seats; seat++)
                table.players[(seat + shift) % seats] = dealt.players[seat];
            play_round(&table, &cast);
            points += table.game.points[shift];
        }
        leads[index] = (float)points / seats - (seats - 1) / 2.0f;
    }
}

#include "probe.h"
