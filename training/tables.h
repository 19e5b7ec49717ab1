// Deals a round at one of the tables that tables.py draws, and plays the scripted seats.

enum { LEARNER, FROZEN, LOWEST, KEEPER, ERRATIC, PLAYER_KINDS };

typedef struct {
    Rules rules;
    int seats, with_roles, cards_set_aside;
    int opener;   // the rank of the card that leads the round, or -1
    int opening;  // the rank that its first play must have, or -1
    int players[MAX_SEATS];
} Setting;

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
static float uniform(void) { return (random_bits() >> 8) / 16777216.0f; }

static void shuffle(int *items, int count) {
    for (int i = count - 1; i > 0; i--) {
        int j = below(i + 1), item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
}

// There are no suits here, so any one card of its rank stands for the opener's card.
static int any_place_of(int rank, const int *cards, int count) {
    int place = 0, copies = 0;
    for (int i = 0; i < count; i++)
        if (cards[i] == rank && !below(++copies)) place = i;
    return place;
}

static Table deal(const Setting *setting) {
    Table table = {.game = {.rules = setting->rules, .seats = setting->seats}};
    Game *g = &table.game;
    g->opening = setting->opening;
    int cards[112], count = 0, first = below(g->seats);
    for (int rank = 0; rank <= JOKER; rank++)
        for (int copy = 0; copy < g->rules.decks * (rank == JOKER ? g->rules.jokers : 4); copy++)
            cards[count++] = rank;
    int dealt = count - setting->cards_set_aside, opener;
    do {
        shuffle(cards, count);
        opener = setting->opener < 0 ? 0 : any_place_of(setting->opener, cards, count);
    } while (opener >= dealt);
    if (setting->with_roles) {
        int ladder[] = {PRESIDENT, PIGEON, g->seats > 3 ? VICE_PRESIDENT : NEUTRAL, VICE_PIGEON};
        for (int seat = 0; seat < g->seats; seat++)
            g->roles[seat] = seat < 4 ? ladder[seat] : NEUTRAL;
        shuffle(g->roles, g->seats);
        first = seat_of(g, g->rules.president_leads ? PRESIDENT : PIGEON);
    }
    for (int i = 0; i < dealt; i++) g->hands[(first + i) % g->seats] += one(cards[i]);
    for (int i = dealt; i < count; i++) g->set_aside += one(cards[i]);
    begin(g, (first + opener) % g->seats);
    for (int seat = 0; seat < g->seats; seat++) {
        table.players[seat] = setting->players[seat];
        table.thrift[seat] = 3 + below(8);
    }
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
