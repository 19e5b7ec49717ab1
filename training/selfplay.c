// Plays rounds and computes the gradients of PPO. native.py builds and loads it.
//
// The critic sees every hand and who the opponents are, which steadies the gradient. It is
// thrown away after training; the policy sees only what its seat may know.

#include <math.h>

#include "game.h"
#include "features.h"
#include "network.h"
#include "tables.h"

enum {
    SECRET_HAND = F_FEATURES,
    SECRET_SETS = SECRET_HAND + F_PLACES * 14 * 4,
    SECRET_PLAYER = SECRET_SETS + F_PLACES * 14,
    CRITIC_FEATURES = SECRET_PLAYER + F_PLACES * PLAYER_KINDS,
};

// A batch stops growing once it lacks the room for the longest round.
enum { MAX_STEPS = 1 << 16, MAX_ROWS = 1 << 25, ROUND_STEPS = 1 << 12, ROUND_ROWS = 1 << 22 };

static const float LEVEL_PULL = 2e-4f;

// One decision of the learner. Its rows are the shared ones, the critic's, then each move's.
typedef struct {
    Row *shared, *secret, *ends[MAX_MOVES + 1];
    int seat, moves, chosen;
    float probability, value, advantage;
} Step;

static Step steps[MAX_STEPS];
static Row rows[MAX_ROWS], *free_row;
static int order[MAX_STEPS], step_count;
static Trace traces[MAX_MOVES];

static Row *secret_rows(const Table *table, const Scene *s, Row *out) {
    const Game *g = s->game;
    out = hand_rows(s, s->hand, g->reversed, out);
    for (int index = 0; index < s->rivals; index++) {
        Hand hand = g->hands[s->rival[index]];
        int place = s->place[index];
        for (int rank = 0; rank <= JOKER; rank++)
            if (held(hand, rank))
                *out++ = SECRET_HAND + (place * 14 + strength(rank, g->reversed)) * 4 +
                         MIN(held(hand, rank), 4) - 1;
        *out++ = SECRET_SETS + place * 14 + COUNT_BITS(at_least(hand, 1));
        *out++ = SECRET_PLAYER + place * PLAYER_KINDS + table->players[s->rival[index]];
    }
    return out;
}

static void describe(const Table *table, int seat, const Move *moves, int count, Step *step) {
    Scene scene = scene_of(&table->game, seat);
    step->seat = seat;
    step->moves = count;
    step->shared = free_row;
    step->secret = shared_rows(&scene, step->shared);
    step->ends[0] = secret_rows(table, &scene, step->secret);
    for (int i = 0; i < count; i++) step->ends[i + 1] = move_rows(&scene, moves[i], step->ends[i]);
}

// Writes the logarithm of each move's probability, and returns the likeliest move.
// `level` is what was taken off every score to get there.
static int rate_moves(const Network *policy, const Step *step, float *logs, float *level) {
    Layer base;
    float total = 0;
    int best = 0;
    sum_rows(policy, step->shared, step->secret, &ZEROS, &base);
    for (int i = 0; i < step->moves; i++) {
        logs[i] = forward(policy, &base, step->ends[i], step->ends[i + 1], &traces[i]);
        if (logs[i] > logs[best]) best = i;
    }
    for (int i = 0; i < step->moves; i++) total += expf(logs[i] - logs[best]);
    *level = logs[best] + logf(total);
    for (int i = 0; i < step->moves; i++) logs[i] = MAX(logs[i] - *level, -30);
    return best;
}

// With a critic the learner explores and its step is kept; without one it plays its best.
static int decide(const Table *table, int seat, const Move *moves, int count,
                  const Network *policy, const Network *critic) {
    if (count == 1) return 0;
    if (table->players[seat] != LEARNER) return scripted_move(table, seat, moves, count);
    Step *step = &steps[step_count];
    float logs[MAX_MOVES], level;
    describe(table, seat, moves, count, step);
    int chosen = rate_moves(policy, step, logs, &level);
    if (!critic) return chosen;
    float left = random_bits() / 4294967296.0f;
    for (int i = 0; i < count; i++)
        if ((left -= expf(logs[i])) < 0) {
            chosen = i;
            break;
        }
    step->chosen = chosen;
    step->probability = expf(logs[chosen]);
    step->value = forward(critic, &ZEROS, step->shared, step->ends[0], traces);
    free_row = step->ends[count];
    step_count++;
    return chosen;
}

static void play_round(Table *table, const Network *policy, const Network *critic) {
    Game *g = &table->game;
    Move moves[MAX_MOVES];
    int offering = 0;  // a play has just been made, so others may close its carré
    while (!g->over) {
        int seat = g->turn;
        Move move = PASS;
        for (int step = 1; offering && step <= g->seats && !move.size; step++) {
            seat = (g->last + step) % g->seats;
            if (seat == g->turn) continue;
            move = moves[decide(table, seat, moves, list_moves(g, seat, moves), policy, critic)];
        }
        if (!move.size) {
            seat = g->turn;
            move = moves[decide(table, seat, moves, list_moves(g, seat, moves), policy, critic)];
        }
        play(g, seat, move);
        offering = move.size && g->size && g->rules.square == SQUARE_ANYTIME;
    }
}

// Generalised advantage estimation, on points scaled from -1 to 1.
static void credit(const Game *g, int first_step, float lambda) {
    float targets[MAX_SEATS];
    for (int seat = 0; seat < g->seats; seat++)
        targets[seat] = 2.0f * g->points[seat] / (g->seats - 1) - 1;
    for (int i = step_count - 1; i >= first_step; i--) {
        Step *step = &steps[i];
        step->advantage = targets[step->seat] - step->value;
        targets[step->seat] = step->value + lambda * step->advantage;
    }
}

void seed(uint64_t value) { random_state = value; }

int critic_features(void) { return CRITIC_FEATURES; }

// Plays whole rounds until there are `wanted` decisions, and returns how many there are.
int collect(const Network *policy, const Network *critic, int wanted, float lambda) {
    step_count = 0;
    free_row = rows;
    while (step_count < MIN(wanted, MAX_STEPS - ROUND_STEPS) &&
           free_row < rows + MAX_ROWS - ROUND_ROWS) {
        int first_step = step_count;
        Table table = draw_table();
        play_round(&table, policy, critic);
        credit(&table.game, first_step, lambda);
    }
    for (int i = 0; i < step_count; i++) order[i] = i;
    shuffle(order, step_count);
    return step_count;
}

// Adds the gradient to climb for the decisions `from` to `to` of the shuffled batch.
void policy_gradient(const Network *policy, Network *gradient, int from, int to, float clip,
                     float entropy_bonus) {
    for (int index = from; index < to; index++) {
        const Step *step = &steps[order[index]];
        float logs[MAX_MOVES], odds[MAX_MOVES], slopes[MAX_MOVES], level, entropy = 0;
        Layer base_slope = ZEROS;
        int best = rate_moves(policy, step, logs, &level);
        for (int i = 0; i < step->moves; i++) {
            odds[i] = expf(logs[i]);
            entropy -= odds[i] * logs[i];
        }
        float ratio = odds[step->chosen] / step->probability;
        int clipped = step->advantage > 0 ? ratio > 1 + clip : ratio < 1 - clip;
        float push = clipped ? 0 : MIN(ratio, 3) * step->advantage;
        // Tiny slopes are dropped to save time, and the best move balances the rest. Nothing in
        // the game holds the scores' common level, so it is pulled to 0: left to drift, it
        // saturates the second layer.
        float balance = -LEVEL_PULL * level;
        for (int i = 0; i < step->moves; i++) {
            slopes[i] = push * ((i == step->chosen) - odds[i]) -
                        entropy_bonus * odds[i] * (logs[i] + entropy);
            if (i == best || fabsf(slopes[i]) < 1e-4f) slopes[i] = 0;
            balance -= slopes[i];
        }
        slopes[best] = balance;
        for (int i = 0; i < step->moves; i++)
            if (slopes[i])
                backward(policy, gradient, &traces[i], slopes[i], step->ends[i], step->ends[i + 1],
                         &base_slope);
        add_to_rows(gradient, step->shared, step->secret, &base_slope);
    }
}

void critic_gradient(const Network *critic, Network *gradient, int from, int to) {
    for (int index = from; index < to; index++) {
        const Step *step = &steps[order[index]];
        Layer unused = ZEROS;
        float value = forward(critic, &ZEROS, step->shared, step->ends[0], traces);
        float error = step->value + step->advantage - value;
        backward(critic, gradient, traces, error, step->shared, step->ends[0], &unused);
    }
}

// Mean points against three scripted players, in classic first rounds. For the progress lines.
float measure(const Network *policy, int opponent, int rounds) {
    int points = 0;
    step_count = 0;
    free_row = rows;
    for (int round = 0; round < rounds; round++) {
        Table table = {.game = {.rules = CLASSIC, .seats = 4},
                       .players = {LEARNER, opponent, opponent, opponent},
                       .thrift = {6, 6, 6, 6}};
        deal(&table.game, 0, 0, 0);
        play_round(&table, policy, NULL);
        points += table.game.points[0];
    }
    return (float)points / rounds;
}

// The rest lets check.py follow one round of the real engine.

static Game probed;

void probe_begin(const Rules *rules, int seats, const Hand *hands, const int *roles, int leader,
                 int free_return) {
    probed = (Game){.rules = *rules, .seats = seats};
    memcpy(probed.hands, hands, seats * sizeof *hands);
    memcpy(probed.roles, roles, seats * sizeof *roles);
    begin(&probed, leader, free_return);
}

int probe_turn(void) { return probed.turn; }

int probe_points(int seat) { return probed.over ? probed.points[seat] : -1; }

int probe_moves(int seat, Hand *packed) {
    Move moves[MAX_MOVES];
    int count = list_moves(&probed, seat, moves);
    for (int i = 0; i < count; i++) packed[i] = moves[i].packed;
    return count;
}

// The rows of one move, or with -1 the shared ones.
int probe_rows(int seat, int index, Row *out) {
    Move moves[MAX_MOVES];
    Scene scene = scene_of(&probed, seat);
    list_moves(&probed, seat, moves);
    return (index < 0 ? shared_rows(&scene, out) : move_rows(&scene, moves[index], out)) - out;
}

float probe_score(const Network *policy, const Row *row, int count) {
    return forward(policy, &ZEROS, row, row + count, traces);
}

void probe_play(int seat, int index) {
    Move moves[MAX_MOVES];
    list_moves(&probed, seat, moves);
    play(&probed, seat, moves[index]);
}
