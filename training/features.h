// A second form of president/bots/features/, whose block numbers the compiler is given as
// F_NAME. check.py holds the two equal before every training run.

typedef uint16_t Row;

typedef struct {
    const Game *game;
    int seat, rivals, most;
    int rival[MAX_SEATS], place[MAX_SEATS], cards[MAX_SEATS];  // by turn order
    int partner;                                               // a seat, or -1
    int unseen_cards;
    int variants, variant[F_VARIANTS];
    Hand hand, unseen;
} Situation;

static Situation situation_of(const Game *g, int seat) {
    Situation s = {.game = g, .seat = seat, .hand = g->hands[seat], .unseen = g->set_aside};
    for (int step = 1; step < g->seats; step++) {
        int other = (seat + step) % g->seats, index = s.rivals;
        if (!g->hands[other]) continue;
        s.rival[index] = other;
        s.place[index] = index == 0 ? 0 : index == 1 ? 2 : 3;
        s.cards[index] = size_of(g->hands[other]);
        s.most = MAX(s.most, s.cards[index]);
        s.unseen += g->hands[other];
        s.rivals++;
    }
    if (s.rivals > 1) s.place[s.rivals - 1] = 1;
    s.unseen_cards = size_of(s.unseen);
    int role = g->roles[seat], traded = role != NO_ROLE && role != NEUTRAL && !g->gift;
    s.partner = traded ? seat_of(g, PRESIDENT + PIGEON - role) : -1;
    const Rules *rules = &g->rules;
    int variants[] = {rules->joker_is, rules->top_open, rules->more_cards == MORE_ALLOWED,
                      rules->more_cards == MORE_BEATS, g->seats == 2};
    for (int index = 0; index < F_VARIANTS; index++)
        if (variants[index]) s.variant[s.variants++] = index;
    return s;
}

static inline int band(int count) {
    static const char bands[] = {0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 9};
    return bands[MIN(count, 21)];
}

static inline int tier(int strength) {
    static const char tiers[] = {0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6};
    return tiers[strength];
}

static inline int stronger_than(const Situation *s, int rank, int reversed) {
    return size_of(s->unseen & ((stronger_ranks(s->game, rank, reversed) >> 3 | one(JOKER)) * 15));
}

static inline int far_place(const Situation *s, int index) {
    return index == 2 ? 0 : index == s->rivals - 2 ? 1 : 2;
}

static inline int part_in_trick(const Game *g, int seat) {
    if (!g->size || g->waiting >> seat & 1) return 0;
    return seat == g->last ? 1 : 2 + (g->locked >> seat & 1);
}

// Each function below writes rows from `out` on, and returns where it stopped.

static Row *habit_rows(const Situation *s, int index, Row *out) {
    const Game *g = s->game;
    const Habits *habits = &g->habits[s->rival[index]];
    int place = s->place[index];
    *out++ = F_RIVAL_SPLITS + place * 3 + MIN(habits->splits, 2);
    for (int situation = 0; situation < 3; situation++) {
        int block = place * 3 + situation;
        *out++ = F_RIVAL_SURPRISES + block * 3 + MIN(habits->surprises[situation], 2);
        Ranks shunned = habits->shunned[situation] & at_least(s->unseen, MAX(situation, 1));
        for (; shunned; shunned &= shunned - 1)
            *out++ = F_RIVAL_SHUNNED + block * 13 +
                     strength(__builtin_ctzll(shunned) / 4, g->reversed);
    }
    return out;
}

static Row *partner_rows(const Situation *s, int place, Row *out) {
    const Game *g = s->game;
    Hand holds = g->marked[s->partner];
    int ceiling = g->ceiling[s->partner];
    *out++ = F_PARTNER + (place * 2 + (g->roles[s->seat] < NEUTRAL)) * 3 + size_of(holds);
    for (; holds; holds -= one(__builtin_ctzll(holds) / 4))
        *out++ = F_PARTNER_HOLDS + strength(__builtin_ctzll(holds) / 4, g->reversed);
    if (ceiling < JOKER) *out++ = F_PARTNER_CEILING + g->reversed * 13 + ceiling;
    return out;
}

// The shared rows that hint at the hidden hands. The critic has no use for them.
static Row *clue_rows(const Situation *s, Row *out) {
    const Game *g = s->game;
    for (int rank = 0; rank <= JOKER; rank++)
        *out++ = F_UNSEEN + strength(rank, g->reversed) * 6 + MIN(held(s->unseen, rank), 5);
    for (int index = 0; index < s->rivals; index++) {
        if (s->place[index] < F_PLACES - 1) out = habit_rows(s, index, out);
        if (s->rival[index] == s->partner) out = partner_rows(s, s->place[index], out);
    }
    return out;
}

static Row *rival_rows(const Situation *s, int index, Row *out) {
    const Game *g = s->game;
    int seat = s->rival[index], place = s->place[index], cards = s->cards[index];
    int part = part_in_trick(g, seat);
    *out++ = F_RIVAL_CARDS + place * 16 + MIN(cards, 16) - 1;
    *out++ = F_RIVAL_STATE + (place * 4 + part) * 4 + MIN(cards, 4) - 1;
    *out++ = F_RIVAL_ROLE + place * 6 + g->roles[seat];
    if (place == F_PLACES - 1)
        *out++ = F_FAR_RIVAL + (far_place(s, index) * 4 + part) * 6 + MIN(cards, 6) - 1;
    if (g->size && seat == next_seat(g->holding, g->last - 1))
        *out++ = F_HEIR + place * 2 + (seat != g->last);
    return out;
}

static Row *variant_rows(const Situation *s, Row *out) {
    const Game *g = s->game;
    for (int index = 0; index < s->variants; index++) *out++ = F_VARIANT + s->variant[index];
    int details[] = {g->rules.joker_is == JOKER_TRUMP, g->rank == JOKER,
                     g->rules.exchange == EXCHANGE_ONE && g->roles[0]};
    for (int index = 0; index < 3; index++)
        if (details[index]) *out++ = F_DETAIL + index;
    if (g->set_aside) *out++ = F_SET_ASIDE + 10 * size_of(g->set_aside) / s->unseen_cards;
    return out;
}

// The other shared rows.
static Row *table_rows(const Situation *s, Row *out) {
    const Game *g = s->game;
    const Rules *rules = &g->rules;
    int switches[] = {rules->no_two_finish, rules->revolution, rules->pass_locks,
                      rules->two_trumps,    rules->decks == 2, g->reversed,
                      g->bound};
    *out++ = F_KIND + (g->gift ? 1 : s->seat == g->turn ? 0 : 2);
    *out++ = F_SEATS + MAX(g->seats, 3);
    *out++ = F_RIVALS + s->rivals;
    *out++ = F_EQUAL + rules->equal;
    *out++ = F_SQUARE + rules->square;
    *out++ = F_ROLE + g->roles[s->seat];
    for (int index = 0; index < 7; index++)
        if (switches[index]) *out++ = F_SWITCH + index;
    out = variant_rows(s, out);
    if (g->size) {
        int heir = next_seat(g->holding, g->last - 1);
        *out++ = F_PILE + g->size * 13 + MIN(strength(g->rank, g->reversed), TWO);
        *out++ = F_WAITING + (heir == s->seat) * 5 +
                 MIN(COUNT_BITS(g->waiting & ~(1 << s->seat)), 4);
    } else {
        *out++ = F_PILE;
    }
    int deck = rules->decks * (52 + rules->jokers), surprises = 0;
    int progress = MIN(10 * (deck - size_of(s->hand + s->unseen)) / deck, 5);
    for (int seat = 0; seat < g->seats; seat++)
        for (int situation = 0; situation < 4 && seat != s->seat; situation++)
            surprises += g->habits[seat].surprises[situation];
    *out++ = F_SURPRISES + progress * 7 + MIN(surprises, 6);
    int fewest = 6, nearly_out = 0;
    for (int index = 0; index < s->rivals; index++) {
        fewest = MIN(fewest, s->cards[index]);
        nearly_out += s->cards[index] <= 2;
        out = rival_rows(s, index, out);
    }
    *out++ = F_FEWEST + (fewest - 1) * 4 + MIN(nearly_out, 3);
    return out;
}

static inline Ranks answers_to(const Situation *s, int rank, int size, int reversed) {
    return sets_of(s->game, s->unseen, size) & answering_ranks(s->game, rank, reversed);
}

static Row *sequel_rows(const Situation *s, Move play, Ranks answers, Row *out) {
    const Game *g = s->game;
    int rank = play.rank, size = play.size, lead = !g->size, reversed = reversed_after(g, play);
    int situation = MIN(size, 3), waiting = answerers(g, s->seat, rank == g->rank);
    *out++ = F_STRONGER + (lead * 3 + situation - 1) * 10 +
             band(stronger_than(s, rank, reversed));
    Ranks higher = sets_of(g, s->hand - play.packed, size) & stronger_ranks(g, rank, reversed);
    if (higher) {
        Ranks beaten = sets_of(g, s->unseen, size) &
                       stronger_ranks(g, strongest_of(higher, reversed), reversed);
        int block = (lead * 4 + size - 1) * 2 + (COUNT_BITS(higher) > 1);
        *out++ = F_RETAKES + block * 4 + MIN(COUNT_BITS(beaten), 3);
    }
    if (waiting) {
        int cards = size_of(g->hands[next_seat(waiting, s->seat)]);
        int bound = rank == g->rank && g->rules.equal == EQUAL_MATCH;
        *out++ = F_NEXT + ((situation - 1) * 5 + MIN(cards, 5) - 1) * 2 + bound;
    }
    int open_cards = 0, likely = 0, leaving = 0;
    for (int index = 0; index < s->rivals; index++) {
        int seat = s->rival[index], cards = s->cards[index];
        if (cards < size || !(waiting >> seat & 1)) continue;
        open_cards += cards;
        Ranks possible = answers;
        if (seat == s->partner) {
            Ranks known = sets_of(g, g->marked[seat], size) & answers;
            possible = known | (answers & (one(g->ceiling[seat] + 1) - 1));
            *out++ = F_PARTNER_ANSWER + s->place[index] * 3 + !!possible + !!known;
        }
        int may = !!(possible & ~(g->habits[seat].shunned[situation] | g->habits[seat].played));
        likely += may;
        leaving += may && cards == size;
    }
    int share = open_cards ? 1 + 5 * open_cards / s->unseen_cards : 0;
    *out++ = F_OPEN + ((situation - 1) * 6 + MIN(COUNT_BITS(answers), 5)) * 7 + share;
    *out++ = F_LIKELY + MIN(likely, 3) * 3 + MIN(leaving, 2);
    return out;
}

static Row *variant_play_rows(const Situation *s, Move play, int sure, Row *out) {
    const Game *g = s->game;
    int rank = play.rank, size = play.size;
    for (int index = 0; index < s->variants; index++)
        *out++ = F_VARIANT_PLAYS + (s->variant[index] * 4 + size - 1) * 7 +
                 tier(strength(rank, g->reversed));
    if (g->size && g->size != size)
        *out++ = F_RESIZES + ((g->size - 1) * 4 + size - 1) * 2 +
                 !!(weaker_ranks(g, g->rank, g->reversed) & only(rank));
    if (g->rules.more_cards && size < 4 && !sure) {
        Ranks ranks = ranks_answering(g, rank, size, size + 1, 0, g->reversed);
        int larger = COUNT_BITS(sets_of(g, s->unseen, size + 1) & ranks);
        *out++ = F_LARGER_ANSWERS + (size - 1) * 8 + MIN(larger, 7);
    }
    return out;
}

static Row *play_rows(const Situation *s, Move play, Row *out) {
    const Game *g = s->game;
    int rank = play.rank, size = play.size, lead = !g->size, reversed = reversed_after(g, play);
    int sure = is_sure(g, play, s->unseen, s->most), demoted = demotes(g, s->seat, play);
    Ranks answers = sure ? 0 : answers_to(s, rank, size, reversed);
    int left = held(s->hand - play.packed, rank);
    int run = g->rules.square * 4 + MIN(run_after(g, play), 4) - 1;
    *out++ = F_PLAYS + (size - 1) * 13 + MIN(strength(rank, g->reversed), TWO);
    *out++ = F_SPENDS + (lead * 4 + MIN(play.jokers, 3)) * 3 + MIN(left, 2);
    *out++ = F_ANSWERS + (lead * 4 + size - 1) * 8 + MIN(COUNT_BITS(answers), 7);
    *out++ = F_RUN + run * 4 + MIN(held(s->unseen, rank), 3);
    out = variant_play_rows(s, play, sure, out);
    if (rank == g->rank) *out++ = F_MATCHES + g->rules.equal * 4 + MIN(s->rivals, 4) - 1;
    int effects[] = {sure, reversed != g->reversed, play.packed == s->hand && !demoted, demoted};
    for (int index = 0; index < 4; index++)
        if (effects[index]) *out++ = F_EFFECT + index;
    Ranks kept = sets_of(g, s->hand - play.packed, 1);
    int weaker = COUNT_BITS(kept & weaker_ranks(g, rank, reversed));
    int stronger = COUNT_BITS(kept & stronger_ranks(g, rank, reversed));
    *out++ = F_ORDER + (lead * 5 + MIN(weaker, 4)) * 5 + MIN(stronger, 4);
    if (sure) return out;
    if (play.packed != s->hand) out = sequel_rows(s, play, answers, out);
    int situation = MIN(size, 3);
    for (int index = 0; index < s->rivals; index++) {
        const Ranks *shunned = g->habits[s->rival[index]].shunned;
        Ranks likely = answers & ~shunned[situation], likeliest = likely;
        for (int smaller = 0; smaller < situation; smaller++) likeliest &= ~shunned[smaller];
        int cards = s->cards[index];
        int block = (s->place[index] * 3 + (cards >= size) + (cards > size)) * 3;
        block += MIN(COUNT_BITS(likeliest), 2);
        *out++ = F_THREAT + block * 4 + MIN(COUNT_BITS(likely), 3);
    }
    return out;
}

static inline Row *variant_set_rows(const Situation *s, int strength, int copies, Row *out) {
    for (int index = 0; index < s->variants; index++)
        *out++ = F_VARIANT_KEEPS + (s->variant[index] * 7 + tier(strength)) * 4 +
                 MIN(copies, 4) - 1;
    return out;
}

// The rows for each of these ranks that the hand holds. A move changes few of them.
static Row *set_rows(const Situation *s, Hand hand, int reversed, Ranks ranks, Row *out) {
    for (ranks &= at_least(hand, 1); ranks; ranks &= ranks - 1) {
        int rank = __builtin_ctzll(ranks) / 4, copies = held(hand, rank), size = MIN(copies, 4);
        *out++ = F_KEEPS + strength(rank, reversed) * 5 + MIN(copies, 5) - 1;
        out = variant_set_rows(s, strength(rank, reversed), copies, out);
        if (rank == boss_rank(reversed)) continue;
        int answers = COUNT_BITS(answers_to(s, rank, size, reversed));
        *out++ = F_KEEPS_SET + (size - 1) * 8 + MIN(answers, 7);
        *out++ = F_KEEPS_TWINS + (s->game->rules.equal * 4 + size - 1) * 4 +
                 MIN(held(s->unseen, rank), 3);
        *out++ = F_KEEPS_STRONGER + (size - 1) * 10 +
                 band(stronger_than(s, rank, reversed));
    }
    return out;
}

// How many sets of `hand`, below the top rank, some set of `others` answers.
static int weak_sets(const Game *g, Hand hand, Hand others, int reversed) {
    Ranks weak = 0;
    for (int size = 1; size <= 4; size++) {
        Ranks theirs = sets_of(g, others, size);
        if (!theirs) break;
        int best = strongest_of(theirs, reversed);
        Ranks beaten =
            weaker_ranks(g, best, reversed) | (g->rules.equal == EQUAL_FORBIDDEN ? 0 : only(best));
        weak |= beaten & at_least(hand, size) & ~(size < 4 ? at_least(hand, size + 1) : 0);
    }
    return COUNT_BITS(weak & ~only(boss_rank(reversed)));
}

// The rows for the hand as a whole.
static Row *shape_rows(const Situation *s, Hand hand, int reversed, Row *out) {
    int jokers = held(hand, JOKER), boss = boss_rank(reversed);
    *out++ = F_KEEPS_CARDS + MIN(size_of(hand), 18);
    if (jokers) {
        *out++ = F_KEEPS + JOKER * 5 + MIN(jokers, 5) - 1;
        out = variant_set_rows(s, JOKER, jokers, out);
    }
    *out++ = F_KEEPS_SHAPE + MIN(weak_sets(s->game, hand, s->unseen, reversed), 9) * 6 +
             MIN(jokers + held(hand, boss), 5);
    Ranks sets = at_least(hand, 1) & ~only(boss), lows = sets, highs = sets;
    for (int order = 0; order < 3 && lows; order++) {
        int low = weakest_of(lows, reversed), high = weakest_of(highs, !reversed);
        int share = 6 * stronger_than(s, low, reversed) / (s->unseen_cards + 1);
        *out++ = F_KEEPS_WEAKEST + (order * 3 + MIN(held(hand, low), 3) - 1) * 6 + share;
        *out++ = F_KEEPS_BEST + order * 10 + band(stronger_than(s, high, reversed));
        lows ^= only(low);
        highs ^= only(high);
    }
    int larger = COUNT_BITS(sets & at_least(hand, 3));
    int pairs = COUNT_BITS(sets & at_least(hand, 2)) - larger;
    int singles = COUNT_BITS(sets) - pairs - larger;
    *out++ = F_KEEPS_MIX + (MIN(singles, 5) * 4 + MIN(pairs, 3)) * 3 + MIN(larger, 2);
    return out;
}

// The ranks whose `set_rows` a move changes.
static Ranks changed_ranks(const Game *g, Move move) {
    return reversed_after(g, move) != g->reversed ? ALL_RANKS : at_least(move.packed, 1);
}

// With the `set_rows` of the unchanged ranks, these are all the rows of a move.
static Row *move_rows(const Situation *s, Move move, Row *out) {
    if (move.size)
        out = play_rows(s, move, out);
    else if (!move.packed)
        *out++ = F_PASSES;
    else
        for (int rank = 0; rank <= JOKER; rank++)
            for (int copy = 0; copy < held(move.packed, rank); copy++) *out++ = F_GIVES + rank;
    int reversed = reversed_after(s->game, move);
    out = set_rows(s, s->hand - move.packed, reversed, changed_ranks(s->game, move), out);
    return shape_rows(s, s->hand - move.packed, reversed, out);
}
