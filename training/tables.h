// The tables that the learner sits at: rules, sizes, roles and opponents.

enum { LEARNER, LOWEST, KEEPER, ERRATIC, PLAYER_KINDS };

typedef struct {
    Game game;
    int players[MAX_SEATS];
    int thrift[MAX_SEATS];  // a keeper holds its strong cards until its hand is this small
} Table;

static uint64_t random_state;

// SplitMix64.
static uint32_t random_bits(void) {
    uint64_t z = random_state += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return (z ^ z >> 31) >> 32;
}

static int below(int limit) { return (uint64_t)random_bits() * limit >> 32; }
static int chance(int percent) { return below(100) < percent; }

static void shuffle(int *items, int count) {
    for (int i = count - 1; i > 0; i--) {
        int j = below(i + 1), item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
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

static void exchange(Game *g, int high_role, int low_role, int size, int free_return) {
    Hand *high = &g->hands[seat_of(g, high_role)], *low = &g->hands[seat_of(g, low_role)];
    Hand best = end_cards(*low, size, -1), weakest = free_return ? 0 : end_cards(*high, size, 1);
    *high += best - weakest;
    *low += weakest - best;
}

static void deal(Game *g, int with_roles, int free_return, int president_leads) {
    int cards[112], count = 0, leader = below(g->seats);
    for (int rank = 0; rank <= JOKER; rank++)
        for (int copy = 0; copy < g->rules.decks * (rank == JOKER ? g->rules.jokers : 4); copy++)
            cards[count++] = rank;
    shuffle(cards, count);
    if (with_roles) {
        int ladder[] = {PRESIDENT, PIGEON, g->seats > 3 ? VICE_PRESIDENT : NEUTRAL, VICE_PIGEON};
        for (int seat = 0; seat < g->seats; seat++)
            g->roles[seat] = seat < 4 ? ladder[seat] : NEUTRAL;
        shuffle(g->roles, g->seats);
        leader = seat_of(g, president_leads ? PRESIDENT : PIGEON);
    }
    for (int i = 0; i < count; i++) g->hands[(leader + i) % g->seats] += one(cards[i]);
    if (with_roles) exchange(g, PRESIDENT, PIGEON, 2, free_return);
    if (with_roles && g->seats > 3) exchange(g, VICE_PRESIDENT, VICE_PIGEON, 1, free_return);
    begin(g, leader, free_return);
}

static const Rules CLASSIC = {.jokers = 2, .decks = 1};
static const Rules LYCEE = {1, 1, EQUAL_MATCH, SQUARE_ANYTIME, .decks = 1};
static const Rules ENGLISH = {.equal = EQUAL_FORBIDDEN, .decks = 1};

static Rules any_rules(void) {
    Rules rules = {.decks = 1};
    rules.no_two_finish = chance(40);
    rules.revolution = chance(40);
    rules.equal = below(4);
    rules.square = below(3);
    rules.pass_locks = chance(40);
    rules.two_trumps = chance(40);
    rules.jokers = below(5);
    return rules;
}

static void draw_players(Table *table) {
    int seats = table->game.seats, company = below(100);
    for (int seat = 0; seat < seats; seat++) {
        int mixed = chance(40) ? LEARNER : 1 + below(PLAYER_KINDS - 1);
        table->players[seat] = company < 20   ? LEARNER
                               : company < 55 ? LOWEST
                               : company < 75 ? KEEPER
                                              : mixed;
        table->thrift[seat] = 3 + below(8);
    }
    table->players[below(seats)] = LEARNER;
}

static Table draw_table(void) {
    static const int sizes[] = {3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 6, 6, 7, 8};
    Table table = {0};
    Game *g = &table.game;
    int style = below(100), free_return = 1, president_leads = 0;
    if (style < 55) {
        g->rules = CLASSIC;
        free_return = 0;
    } else if (style < 70) {
        g->rules = LYCEE;
    } else if (style < 78) {
        g->rules = ENGLISH;
        president_leads = 1;
    } else {
        g->rules = any_rules();
        free_return = chance(50);
        president_leads = chance(30);
    }
    if (chance(5)) {
        g->seats = 6 + below(7);
        g->rules.decks = 2;
    } else {
        g->seats = sizes[below(sizeof sizes / sizeof *sizes)];
    }
    deal(g, chance(50), free_return, president_leads);
    draw_players(&table);
    return table;
}

// Plays whole sets from the weakest, and the rest only late or under threat.
static int keeper_move(const Table *table, int seat, const Move *moves, int count) {
    const Game *g = &table->game;
    Hand hand = g->hands[seat];
    if (!g->size) return 0;
    int pressed = size_of(hand) <= table->thrift[seat] || size_of(g->hands[g->last]) <= 2;
    int fallback = count - 1;
    for (int i = 0; i < count - 1; i++) {
        int strong = moves[i].jokers || moves[i].rank == boss_rank(g->reversed);
        if (!strong && !held(hand - moves[i].packed, moves[i].rank)) return i;
        int high = strong || strength(moves[i].rank, g->reversed) >= TWO - 1;
        if (pressed && high && fallback == count - 1) fallback = i;
    }
    return fallback;
}

static int scripted_move(const Table *table, int seat, const Move *moves, int count) {
    int player = table->players[seat];
    if (player == LOWEST) return 0;
    if (player == ERRATIC && chance(25)) return below(count);
    return keeper_move(table, seat, moves, count);
}
