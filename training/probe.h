// Lets check.py follow one round of the real engine.

static Game probed;

// `dealt` has a hand for each seat, and then the cards set aside.
void probe_begin(const Rules *rules, int seats, const Hand *dealt, const int *roles, int leader,
                 int opening) {
    probed = (Game){.rules = *rules, .seats = seats, .set_aside = dealt[seats], .opening = opening};
    memcpy(probed.hands, dealt, seats * sizeof *dealt);
    memcpy(probed.roles, roles, seats * sizeof *roles);
    begin(&probed, leader);
}

int probe_turn(void) { return probed.turn; }

int probe_points(int seat) { return probed.over ? probed.points[seat] : -1; }

// Describes and rates a seat's moves, for the two functions below.
int probe_moves(const Network *policy, int seat, Hand *packed) {
    Move moves[MAX_MOVES];
    int count = list_moves(&probed, seat, moves);
    for (int i = 0; i < count; i++) packed[i] = moves[i].packed;
    Situation situation = situation_of(&probed, seat);
    Row *unused;
    forget_steps();
    describe(&situation, moves, count, &unused);
    rate(policy, steps);
    return count;
}

// Adds to `uses` how many times each row counts towards a move's score.
void probe_rows(int index, int *uses) {
    Sum sums[] = {steps->shared, steps->moves[index].rows};
    for (int i = 0; i < 2; i++)
        for (const Row *row = sums[i].start; row < sums[i].end; row++)
            uses[*row] += row < sums[i].minus ? 1 : -1;
}

float probe_score(int index) { return steps->moves[index].log; }

void probe_play(int seat, int index) {
    Move moves[MAX_MOVES];
    list_moves(&probed, seat, moves);
    play(&probed, seat, moves[index]);
}
