// A second form of president/bots/features.py, whose block numbers the compiler is given as
// F_NAME. check.py holds the two equal before every training run.

typedef uint16_t Row;

typedef struct {
    const Game *game;
    int seat, rivals, most;
    int rival[MAX_SEATS], place[MAX_SEATS], cards[MAX_SEATS];  // by turn order
    Hand hand, unseen;
} Scene;

static Scene scene_of(const Game *g, int seat) {
    Scene s = {.game = g, .seat = seat, .hand = g->hands[seat]};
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
    return s;
}

// Each function below writes rows from `out` on, and returns where it stopped.

static Row *rival_rows(const Scene *s, int index, Row *out) {
    const Game *g = s->game;
    int seat = s->rival[index], place = s->place[index], cards = s->cards[index];
    const Habits *habits = &g->habits[seat];
    int part = !g->size || g->waiting >> seat & 1 ? 0
               : seat == g->last                  ? 1
                                                  : 2 + (g->locked >> seat & 1);
    *out++ = F_RIVAL_CARDS + place * 16 + MIN(cards, 16) - 1;
    *out++ = F_RIVAL_STATE + (place * 4 + part) * 4 + MIN(cards, 4) - 1;
    *out++ = F_RIVAL_ROLE + place * 6 + g->roles[seat];
    if (place == F_PLACES - 1) return out;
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

static Row *shared_rows(const Scene *s, Row *out) {
    const Game *g = s->game;
    const Rules *rules = &g->rules;
    int switches[] = {rules->no_two_finish, rules->revolution, rules->pass_locks,
                      rules->two_trumps,    rules->decks == 2, g->reversed,
                      g->bound};
    *out++ = F_KIND + (g->gift ? 1 : s->seat == g->turn ? 0 : 2);
    *out++ = F_SEATS + g->seats;
    *out++ = F_RIVALS + s->rivals;
    *out++ = F_EQUAL + rules->equal;
    *out++ = F_SQUARE + rules->square;
    *out++ = F_ROLE + g->roles[s->seat];
    for (int index = 0; index < 7; index++)
        if (switches[index]) *out++ = F_SWITCH + index;
    for (int rank = 0; rank <= JOKER; rank++)
        *out++ = F_UNSEEN + strength(rank, g->reversed) * 6 + MIN(held(s->unseen, rank), 5);
    if (g->size) {
        int heir = next_seat(g->holding, g->last - 1);
        *out++ = F_PILE + g->size * 13 + strength(g->rank, g->reversed);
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
    for (int index = 0; index < s->rivals; index++) out = rival_rows(s, index, out);
    return out;
}

static inline Ranks answers_to(const Scene *s, int rank, int size, int reversed) {
    return at_least(s->unseen, size) & answering_ranks(s->game, rank, reversed);
}

static Row *play_rows(const Scene *s, Move play, Row *out) {
    const Game *g = s->game;
    int rank = play.rank, size = play.size, lead = !g->size, reversed = reversed_after(g, play);
    int sure = is_sure(g, play, s->unseen, s->most), demoted = demotes(g, s->seat, play);
    Ranks answers = sure ? 0 : answers_to(s, rank, size, reversed);
    int left = held(s->hand - play.packed, rank);
    int run = g->rules.square * 4 + MIN(run_after(g, play), 4) - 1;
    *out++ = F_PLAYS + (size - 1) * 13 + strength(rank, g->reversed);
    *out++ = F_SPENDS + (lead * 4 + MIN(play.jokers, 3)) * 3 + MIN(left, 2);
    *out++ = F_ANSWERS + (lead * 4 + size - 1) * 8 + MIN(COUNT_BITS(answers), 7);
    *out++ = F_RUN + run * 4 + MIN(held(s->unseen, rank), 3);
    if (rank == g->rank) *out++ = F_MATCHES + g->rules.equal * 4 + MIN(s->rivals, 4) - 1;
    int effects[] = {sure, reversed != g->reversed, play.packed == s->hand && !demoted, demoted};
    for (int index = 0; index < 4; index++)
        if (effects[index]) *out++ = F_EFFECT + index;
    if (sure) return out;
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

static Row *hand_rows(const Scene *s, Hand hand, int reversed, Row *out) {
    int weak = 0, winners = held(hand, JOKER);
    *out++ = F_KEEPS_CARDS + MIN(size_of(hand), 18);
    if (winners) *out++ = F_KEEPS + JOKER * 5 + MIN(winners, 5) - 1;
    for (Ranks ranks = at_least(hand, 1); ranks; ranks &= ranks - 1) {
        int rank = __builtin_ctzll(ranks) / 4, copies = held(hand, rank), size = MIN(copies, 4);
        *out++ = F_KEEPS + strength(rank, reversed) * 5 + MIN(copies, 5) - 1;
        if (rank == boss_rank(reversed)) {
            winners += copies;
            continue;
        }
        int answers = COUNT_BITS(answers_to(s, rank, size, reversed));
        *out++ = F_KEEPS_SET + (size - 1) * 8 + MIN(answers, 7);
        weak += answers > 0;
    }
    *out++ = F_KEEPS_SHAPE + MIN(weak, 9) * 6 + MIN(winners, 5);
    return out;
}

static Row *move_rows(const Scene *s, Move move, Row *out) {
    if (move.size)
        out = play_rows(s, move, out);
    else if (!move.packed)
        *out++ = F_PASSES;
    else
        for (int rank = 0; rank <= JOKER; rank++)
            for (int copy = 0; copy < held(move.packed, rank); copy++) *out++ = F_GIVES + rank;
    return hand_rows(s, s->hand - move.packed, reversed_after(s->game, move), out);
}
