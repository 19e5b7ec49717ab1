// A second form of president/{rank_order,position}.py and of president/bots/{counting,habits}.py.
// check.py holds it equal to them before every training run.

#include <stdint.h>
#include <string.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COUNT_BITS __builtin_popcountll

enum { TWO = 12, JOKER = 13, MAX_SEATS = 12, MAX_MOVES = 128 };
enum { EQUAL_SKIP, EQUAL_MATCH, EQUAL_PLAIN, EQUAL_FORBIDDEN };
enum { SQUARE_OFF, SQUARE_CLOSES, SQUARE_ANYTIME };
enum { JOKER_WILD, JOKER_TOP, JOKER_TRUMP };
enum { MORE_OFF, MORE_ALLOWED, MORE_BEATS };
enum { EXCHANGE_CLASSIC, EXCHANGE_ONE, EXCHANGE_NONE };
enum { NO_ROLE, PRESIDENT, VICE_PRESIDENT, NEUTRAL, VICE_PIGEON, PIGEON };

typedef uint64_t Hand;   // fourteen counts of four bits
typedef uint64_t Ranks;  // the top bit of each count
static const Ranks ALL_RANKS = 0x8888888888888;  // but the jokers

typedef struct {
    int no_two_finish, revolution, equal, square, pass_locks, two_trumps, free_return;
    int president_leads, jokers, decks;
    int joker_is;  // JOKER_WILD where there are no jokers
    int top_open, more_cards, exchange;
} Rules;

typedef struct {
    int rank, size, jokers;
    Hand packed;
} Move;

typedef struct {
    Ranks shunned[4], played;
    int surprises[4], splits;
} Habits;

typedef struct {
    Rules rules;
    int seats, roles[MAX_SEATS], points[MAX_SEATS];
    Hand hands[MAX_SEATS], set_aside;
    Habits habits[MAX_SEATS];
    Hand marked[MAX_SEATS];  // the cards that a seat's partner in the exchange knows it to hold
    int ceiling[MAX_SEATS];  // and the highest rank that its other cards can have
    int gift;  // cards that the seat to act must give back, or 0
    int opening;  // the rank that the first play must have, or -1
    int turn, last, rank, size, run, bound, reversed;
    int holding, waiting, locked, finished, demoted, over;
} Game;

static const Move PASS = {-1, 0, 0, 0};

static inline int held(Hand hand, int rank) { return hand >> 4 * rank & 15; }
static inline Hand one(int rank) { return (Hand)1 << 4 * rank; }
static inline Ranks only(int rank) { return one(rank) << 3; }
static inline int boss_rank(int reversed) { return reversed ? 0 : TWO; }

static inline int size_of(Hand hand) {
    const Hand even = 0x0F0F0F0F0F0F0F;
    return ((hand & even) + (hand >> 4 & even)) * 0x0101010101010101 >> 56;
}

static inline int strength(int rank, int reversed) {
    return reversed && rank != JOKER ? TWO - rank : rank;
}

static inline Ranks at_least(Hand hand, int copies) {
    return (hand + (8 - copies) * (ALL_RANKS >> 3)) & ALL_RANKS;
}

// The jokers' flag, where they are a rank.
static inline Ranks joker_rank(const Game *g) { return g->rules.joker_is ? only(JOKER) : 0; }
static inline Ranks every_rank(const Game *g) { return ALL_RANKS | joker_rank(g); }

static inline int top_rank(const Game *g, int reversed) {
    return g->rules.joker_is ? JOKER : boss_rank(reversed);
}

// As `at_least`, with the jokers where they are a rank.
static inline Ranks sets_of(const Game *g, Hand hand, int copies) {
    return at_least(hand, copies) | (held(hand, JOKER) >= copies ? joker_rank(g) : 0);
}

static inline Ranks stronger_ranks(const Game *g, int rank, int reversed) {
    if (rank == JOKER) return 0;
    return (ALL_RANKS & (reversed ? one(rank) - 1 : ~(one(rank + 1) - 1))) | joker_rank(g);
}

static inline Ranks weaker_ranks(const Game *g, int rank, int reversed) {
    return ALL_RANKS & ~(stronger_ranks(g, rank, reversed) | only(rank));
}

static inline Ranks answering_ranks(const Game *g, int rank, int reversed) {
    return stronger_ranks(g, rank, reversed) | (g->rules.equal == EQUAL_FORBIDDEN ? 0 : only(rank));
}

// The ranks of which `cards` cards answer a play.
static inline Ranks ranks_answering(const Game *g, int rank, int size, int cards, int bound,
                                    int reversed) {
    const Rules *rules = &g->rules;
    if (cards > size && rules->more_cards == MORE_BEATS && !bound) return every_rank(g);
    Ranks ranks = bound ? only(rank) : answering_ranks(g, rank, reversed);
    if (cards == size || (cards > size && rules->more_cards)) return ranks;
    if (cards > 1 || bound) return 0;
    if (rules->two_trumps) return ranks & (only(boss_rank(reversed)) | joker_rank(g));
    return rules->joker_is == JOKER_TRUMP ? ranks & only(JOKER) : 0;
}

// Whether a hand has a play of this size, of any of these ranks.
static inline int can_play(const Game *g, Hand hand, int size, Ranks ranks, int reversed) {
    int wild = g->rules.joker_is ? 0 : held(hand, JOKER);
    if (wild >= size && ranks & only(boss_rank(reversed))) return 1;
    return !!(sets_of(g, hand, MAX(size - wild, 1)) & ranks);
}

// The ranks that the seat to act may lead, or lay with as many cards as the last play.
static inline Ranks allowed_ranks(const Game *g) {
    if (!g->size) return g->opening < 0 ? every_rank(g) : only(g->opening);
    return g->bound ? only(g->rank) : answering_ranks(g, g->rank, g->reversed);
}

// Of a set that has no jokers.
static inline int weakest_of(Ranks ranks, int reversed) {
    return (reversed ? 63 - __builtin_clzll(ranks) : __builtin_ctzll(ranks)) / 4;
}

static inline int strongest_of(Ranks ranks, int reversed) {
    return ranks & only(JOKER) ? JOKER : weakest_of(ranks, !reversed);
}

static inline int next_seat(int seats, int after) {
    int later = seats >> (after + 1);
    return later ? after + 1 + __builtin_ctz(later) : __builtin_ctz(seats);
}

static inline int reversed_after(const Game *g, Move move) {
    return g->reversed != (move.size == 4 && g->rules.revolution);
}

static inline int run_after(const Game *g, Move play) {
    return play.size + (play.rank == g->rank ? g->run : 0);
}

static inline int ends_trick(const Game *g, Move play) {
    return (play.rank == top_rank(g, g->reversed) && !g->rules.top_open) ||
           (g->rules.square && run_after(g, play) >= 4);
}

static inline int demotes(const Game *g, int seat, Move play) {
    return play.packed == g->hands[seat] && g->rules.no_two_finish &&
           (play.rank == boss_rank(g->reversed) || play.rank == JOKER);
}

// `most` is the largest of the other hands.
static int is_sure(const Game *g, Move play, Hand unseen, int most) {
    if (ends_trick(g, play)) return 1;
    int reversed = reversed_after(g, play);
    for (int cards = 1; cards <= MIN(most, 4); cards++) {
        Ranks ranks = ranks_answering(g, play.rank, play.size, cards, 0, reversed);
        if (g->rules.square == SQUARE_ANYTIME && cards == 4 - run_after(g, play))
            ranks |= only(play.rank);
        if (ranks && can_play(g, unseen, cards, ranks, reversed)) return 0;
    }
    return 1;
}

static int seat_of(const Game *g, int role) {
    for (int seat = 0; seat < g->seats; seat++)
        if (g->roles[seat] == role) return seat;
    return -1;
}

// The `size` cards from one end of a hand: `step` is 1 from the weakest, -1 from the best.
static Hand end_cards(Hand hand, int size, int step) {
    Hand cards = 0;
    for (int rank = step > 0 ? 0 : JOKER; size; rank += step) {
        int taken = MIN(held(hand, rank), size);
        cards += taken * one(rank);
        size -= taken;
    }
    return cards;
}

static void unmark(Game *g, int seat, Hand cards) {
    for (int rank = 0; rank <= JOKER && g->marked[seat]; rank++)
        g->marked[seat] -= MIN(held(g->marked[seat], rank), held(cards, rank)) * one(rank);
}

static void hand_back(Game *g, int high, int low, Hand cards) {
    g->hands[high] -= cards;
    g->hands[low] += cards;
    g->marked[low] = cards;
    unmark(g, high, cards);
}

static void exchange(Game *g, int high, int low, int size) {
    Hand best = end_cards(g->hands[low], size, -1), weakest = end_cards(g->hands[high], size, 1);
    g->hands[low] -= best;
    g->hands[high] += best;
    g->marked[high] = best;
    g->ceiling[low] = __builtin_ctzll(best) / 4;
    if (!g->rules.free_return) hand_back(g, high, low, weakest);
}

// The caller has set the rules, seats, roles, opening and dealt cards, and zeroed the rest.
static void begin(Game *g, int leader) {
    int rule = g->rules.exchange, size = rule == EXCHANGE_ONE ? 1 : 2;
    for (int seat = 0; seat < g->seats; seat++) {
        g->ceiling[seat] = JOKER;
        // From here on, only a seat that trades keeps its role.
        int *role = &g->roles[seat], is_vice = *role == VICE_PRESIDENT || *role == VICE_PIGEON;
        if (rule == EXCHANGE_NONE) *role = NO_ROLE;
        if (rule == EXCHANGE_ONE && is_vice) *role = NEUTRAL;
    }
    if (g->roles[0]) exchange(g, seat_of(g, PRESIDENT), seat_of(g, PIGEON), size);
    if (seat_of(g, VICE_PRESIDENT) >= 0)
        exchange(g, seat_of(g, VICE_PRESIDENT), seat_of(g, VICE_PIGEON), 1);
    g->rank = -1;
    g->holding = (1 << g->seats) - 1;
    g->gift = g->rules.free_return && g->roles[0] != NO_ROLE ? size : 0;
    g->last = leader;
    g->turn = g->gift ? seat_of(g, PRESIDENT) : leader;
}

static int list_gifts(Hand hand, int size, Move *moves) {
    int count = 0;
    for (int jokers = 0; jokers <= size; jokers++)
        for (int low = 0; low <= JOKER; low++) {
            if (!held(hand, low)) continue;
            for (int high = low; high <= (size == 2 ? JOKER : low); high++) {
                Hand gift = one(low) + (size == 2 ? one(high) : 0);
                if (held(gift, high) <= held(hand, high) && held(gift, JOKER) == jokers)
                    moves[count++] = (Move){-1, 0, jokers, gift};
            }
        }
    return count;
}

// As `view.legal`: for a seat out of turn, its ways to close a carré and then the pass.
static int list_moves(const Game *g, int seat, Move *moves) {
    Hand hand = g->hands[seat];
    if (g->gift) return list_gifts(hand, g->gift, moves);
    Ranks allowed[5] = {0}, any = 0;  // by size
    for (int size = 1; size <= 4 && seat == g->turn; size++)
        allowed[size] = g->size ? ranks_answering(g, g->rank, g->size, size, g->bound, g->reversed)
                                : allowed_ranks(g);
    if (g->size && g->rules.square == SQUARE_ANYTIME && !(g->locked >> seat & 1))
        allowed[4 - g->run] |= only(g->rank);
    for (int size = 1; size <= 4; size++) any |= allowed[size];
    int count = 0, top = top_rank(g, g->reversed);
    for (int jokers = 0; jokers <= MIN(held(hand, JOKER), 4); jokers++) {
        Ranks ranks = jokers && g->rules.joker_is ? 0 : any & at_least(hand, 1);
        while (ranks) {
            int rank = weakest_of(ranks, g->reversed);
            ranks ^= only(rank);
            for (int size = MIN(held(hand, rank) + jokers, 4); size > jokers; size--)
                if (allowed[size] & only(rank))
                    moves[count++] = (Move){
                        rank, size, jokers, (size - jokers) * one(rank) + jokers * one(JOKER)};
        }
        if (allowed[jokers] & only(top))
            moves[count++] = (Move){top, jokers, jokers, jokers * one(JOKER)};
    }
    if (g->size) moves[count++] = PASS;
    return count;
}

static void note_habits(Game *g, int seat, Move move) {
    Habits *habits = &g->habits[seat];
    Ranks shunned = allowed_ranks(g);
    if (move.size) {
        Ranks flag = only(move.rank);
        int copies = move.size - move.jokers;
        if (copies) {
            for (int situation = 0; situation <= MIN(copies, 3); situation++) {
                habits->surprises[situation] += !!(habits->shunned[situation] & flag);
                habits->shunned[situation] &= ~flag;
            }
            habits->splits += !!(habits->played & flag);
            habits->played |= flag;
        }
        shunned &= move.jokers ? ~flag : weaker_ranks(g, move.rank, g->reversed);
    }
    habits->shunned[MIN(g->size, 3)] |= shunned;
}

static void give_back(Game *g, int seat, Move gift) {
    hand_back(g, seat, seat_of(g, PRESIDENT + PIGEON - g->roles[seat]), gift.packed);
    g->gift = g->roles[seat] == PRESIDENT && seat_of(g, VICE_PRESIDENT) >= 0;
    g->turn = g->gift ? seat_of(g, VICE_PRESIDENT) : g->last;
}

static void go_out(Game *g, int seat, int demoted) {
    g->holding ^= 1 << seat;
    g->points[seat] = demoted ? g->demoted++ : g->seats - ++g->finished;
    if (COUNT_BITS(g->holding) == 1) {
        g->points[__builtin_ctz(g->holding)] = g->demoted;
        g->over = 1;
    }
}

// The seats that get a turn after a play that does not end the trick.
static int answerers(const Game *g, int seat, int equal) {
    int waiting = g->holding & ~(g->locked | 1 << seat);
    int skips = equal && waiting && g->rules.equal == EQUAL_SKIP;
    return skips ? waiting ^ 1 << next_seat(waiting, seat) : waiting;
}

static void play(Game *g, int seat, Move move) {
    if (g->gift) {
        give_back(g, seat, move);
        return;
    }
    note_habits(g, seat, move);
    if (move.size) {
        int equal = move.rank == g->rank, ends = ends_trick(g, move);
        if (move.packed == g->hands[seat]) go_out(g, seat, demotes(g, seat, move));
        g->hands[seat] -= move.packed;
        unmark(g, seat, move.packed);
        g->run = run_after(g, move);
        g->reversed = reversed_after(g, move);
        g->rank = move.rank;
        g->size = move.size;
        g->last = seat;
        g->opening = -1;
        g->bound = equal && g->rules.equal == EQUAL_MATCH;
        g->waiting = ends ? 0 : answerers(g, seat, equal);
    } else {
        g->bound = 0;
        g->locked |= g->rules.pass_locks << seat;
        g->waiting ^= 1 << seat;
    }
    if (g->waiting) {
        g->turn = next_seat(g->waiting, seat);
    } else {
        g->turn = next_seat(g->holding, g->last - 1);
        g->rank = -1;
        g->size = g->run = g->locked = g->bound = 0;
    }
}
