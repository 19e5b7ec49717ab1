// What only the critic reads: every hand, and who the opponents are. That steadies the
// gradient. The critic is thrown away after training; the policy sees only what its seat may.

enum {
    SECRET_PLACES = 6,  // the policy's places, with its last one told apart as in F_FAR_RIVAL
    SECRET_HAND = F_FEATURES,
    SECRET_SETS = SECRET_HAND + SECRET_PLACES * 14 * 4,
    SECRET_SHAPE = SECRET_SETS + SECRET_PLACES * 14,
    SECRET_ANSWERS = SECRET_SHAPE + SECRET_PLACES * 8 * 4,
    SECRET_PLAYER = SECRET_ANSWERS + SECRET_PLACES * 4,
    CRITIC_FEATURES = SECRET_PLAYER + SECRET_PLACES * PLAYER_KINDS,
};

// 0 if this hand has no plain answer to the pile, 1 if it must split a set, 2 if it need not,
// and 3 if it can go out.
static int readiness(const Game *g, Hand hand) {
    Ranks answers = sets_of(g, hand, g->size) & answering_ranks(g, g->rank, g->reversed);
    if (!answers) return 0;
    return size_of(hand) == g->size ? 3 : 1 + !!(answers & ~sets_of(g, hand, g->size + 1));
}

static Row *secret_rows(const Table *table, const Situation *s, Row *out) {
    const Game *g = s->game;
    out = shape_rows(s, s->hand, g->reversed, out);
    for (int index = 0; index < s->rivals; index++) {
        Hand hand = g->hands[s->rival[index]];
        int place = s->place[index], jokers = held(hand, JOKER);
        if (place == F_PLACES - 1) place += far_place(s, index);
        for (Ranks ranks = at_least(hand, 1) | (jokers ? only(JOKER) : 0); ranks;
             ranks &= ranks - 1) {
            int rank = __builtin_ctzll(ranks) / 4;
            *out++ = SECRET_HAND + (place * 14 + strength(rank, g->reversed)) * 4 +
                     MIN(held(hand, rank), 4) - 1;
        }
        int weak = weak_sets(g, hand, s->hand + s->unseen - g->set_aside - hand, g->reversed);
        int winners = jokers + held(hand, boss_rank(g->reversed));
        *out++ = SECRET_SETS + place * 14 + COUNT_BITS(at_least(hand, 1));
        *out++ = SECRET_SHAPE + (place * 8 + MIN(weak, 7)) * 4 + MIN(winners, 3);
        if (g->size) *out++ = SECRET_ANSWERS + place * 4 + readiness(g, hand);
        int player = table->players[s->rival[index]];
        if (player > FROZEN) *out++ = SECRET_PLAYER + place * PLAYER_KINDS + player;
    }
    return out;
}
