// The network of president/bots/network.py in floats, with its gradient.

// Eight floats at once. Left to itself, the compiler makes these loops several times slower.
typedef float Vector __attribute__((vector_size(32), may_alias));
enum { FIRSTS = FIRST / 8, SECONDS = SECOND / 8 };
#define EACH(i, count) _Pragma("GCC unroll 32") for (int i = 0; i < count; i++)

typedef union {
    Vector vectors[FIRSTS];
    float at[FIRST];
} Layer;

typedef struct {
    Vector hidden[FIRST][SECONDS];
    float biases[SECOND], output[SECOND];
    Layer inputs[];
} Network;

// What a forward pass leaves for the backward one.
typedef struct {
    Layer first;
    float second[SECOND];
    int live[FIRST], lives;  // the neurons of the first layer that fired
} Trace;

static const Layer ZEROS;

static void sum_rows(const Network *net, const Row *row, const Row *end, const Layer *base,
                     Layer *out) {
    // A slice at a time, so that the sums stay in registers.
    for (int start = 0; start < FIRSTS; start += 8) {
        Vector sum[8];
        EACH(i, 8) sum[i] = base->vectors[start + i];
        for (const Row *r = row; r < end; r++)
            EACH(i, 8) sum[i] += net->inputs[*r].vectors[start + i];
        EACH(i, 8) out->vectors[start + i] = sum[i];
    }
}

static void add_to_rows(Network *gradient, const Row *row, const Row *end, const Layer *slope) {
    for (; row < end; row++) {
        Vector *weights = gradient->inputs[*row].vectors;
        EACH(i, FIRSTS) weights[i] += slope->vectors[i];
    }
}

static float forward(const Network *net, const Layer *base, const Row *row, const Row *end,
                     Trace *trace) {
    sum_rows(net, row, end, base, &trace->first);
    int lives = 0;
    for (int i = 0; i < FIRST; i++) {
        trace->live[lives] = i;
        lives += trace->first.at[i] > 0;
    }
    trace->lives = lives;
    Vector sum[SECONDS];
    memcpy(sum, net->biases, sizeof sum);
    for (int k = 0; k < lives; k++) {
        int i = trace->live[k];
        EACH(j, SECONDS) sum[j] += trace->first.at[i] * net->hidden[i][j];
    }
    memcpy(trace->second, sum, sizeof sum);
    float score = 0;
    for (int j = 0; j < SECOND; j++) {
        trace->second[j] = fmaxf(trace->second[j], 0);
        score += trace->second[j] * net->output[j];
    }
    return score;
}

// Adds `slope` times the score's gradient. The part for the shared rows goes to `base_slope`.
static void backward(const Network *net, Network *gradient, const Trace *trace, float slope,
                     const Row *row, const Row *end, Layer *base_slope) {
    float slopes[SECOND];
    for (int j = 0; j < SECOND; j++) {
        slopes[j] = (trace->second[j] > 0) * slope * net->output[j];
        gradient->output[j] += slope * trace->second[j];
        gradient->biases[j] += slopes[j];
    }
    Vector second[SECONDS];
    memcpy(second, slopes, sizeof second);
    Layer first = ZEROS;
    for (int k = 0; k < trace->lives; k++) {
        int i = trace->live[k];
        float value = trace->first.at[i];
        Vector sum = {0};
        EACH(j, SECONDS) sum += net->hidden[i][j] * second[j];
        EACH(j, SECONDS) gradient->hidden[i][j] += value * second[j];
        EACH(lane, 8) first.at[i] += sum[lane];
    }
    add_to_rows(gradient, row, end, &first);
    EACH(i, FIRSTS) base_slope->vectors[i] += first.vectors[i];
}
