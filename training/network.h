// The network of president/bots/network.py, with its gradient.
//
// Most of the time goes into fetching rows of weights, so the first layer is kept in 16 bits.

#ifdef __AVX2__
#include <immintrin.h>
#endif

// Left to itself, the compiler makes these loops several times slower.
typedef float Floats __attribute__((vector_size(32), may_alias));
typedef uint16_t Shorts __attribute__((vector_size(32), may_alias));  // sums may wrap on the way
#define EACH(i, count) _Pragma("GCC unroll 64") for (int i = 0; i < count; i++)

typedef union {
    Shorts vectors[FIRST / 16];
    int16_t at[FIRST];  // in units of 1/SCALE
} Layer;

typedef union {
    Floats vectors[FIRST / 8];
    float at[FIRST];
} Slopes;

typedef struct {
    Floats hidden[FIRST][SECOND / 8];
    float biases[SECOND], output[SECOND];
} Head;

typedef struct {
    Head head;
    Layer inputs[];
} Network;

typedef struct {
    Head head;
    Slopes inputs[];
} Gradient;

// The rows from `start` to `minus` are added, and those from there to `end` taken away.
typedef struct {
    const Row *start, *minus, *end;
} Sum;

// What a forward pass leaves for the backward one.
typedef struct {
    Layer first;
    float second[SECOND];
    int lives;
    uint16_t live[FIRST];  // the neurons of the first layer that fired
} Trace;

static const Layer ZEROS;

static void sum_rows(const Network *net, const Layer *base, Sum rows, Layer *out) {
    // A slice at a time, so that the sums stay in registers.
    for (int start = 0; start < FIRST / 16; start += 16) {
        Shorts sum[16];
        EACH(i, 16) sum[i] = base->vectors[start + i];
        for (const Row *row = rows.start; row < rows.minus; row++)
            EACH(i, 16) sum[i] += net->inputs[*row].vectors[start + i];
        for (const Row *row = rows.minus; row < rows.end; row++)
            EACH(i, 16) sum[i] -= net->inputs[*row].vectors[start + i];
        EACH(i, 16) out->vectors[start + i] = sum[i];
    }
}

// Slopes wait here and are then added a row at a time, so that each row is fetched only once.
enum { QUEUE = 255, MOST_ROWS = 4096 };
static struct {
    Slopes slopes[QUEUE];
    Sum rows[QUEUE];
    int count;
} queue;

static void flush_queue(Gradient *gradient) {
    // Sorted by counting. A row's entries are those that add to it, then those that take away.
    static int ends[2 * MOST_ROWS];
    static uint8_t entries[QUEUE * 512];
    memset(ends, 0, sizeof ends);
    for (const Sum *sum = queue.rows; sum < queue.rows + queue.count; sum++)
        for (const Row *row = sum->start; row < sum->end; row++)
            ends[2 * *row + (row >= sum->minus)]++;
    for (int key = 0, total = 0; key < 2 * MOST_ROWS; key++) {
        total += ends[key];
        ends[key] = total - ends[key];
    }
    for (const Sum *sum = queue.rows; sum < queue.rows + queue.count; sum++)
        for (const Row *row = sum->start; row < sum->end; row++)
            entries[ends[2 * *row + (row >= sum->minus)]++] = sum - queue.rows;
    for (int row = 0, from = 0; row < MOST_ROWS; from = ends[2 * row++ + 1]) {
        int minus = ends[2 * row], end = ends[2 * row + 1];
        for (int start = 0; start < FIRST / 8 && from < end; start += 16) {
            Floats sum[16], *total = gradient->inputs[row].vectors + start;
            EACH(i, 16) sum[i] = total[i];
            for (int k = from; k < minus; k++) {
                const Floats *slopes = queue.slopes[entries[k]].vectors + start;
                EACH(i, 16) sum[i] += slopes[i];
            }
            for (int k = minus; k < end; k++) {
                const Floats *slopes = queue.slopes[entries[k]].vectors + start;
                EACH(i, 16) sum[i] -= slopes[i];
            }
            EACH(i, 16) total[i] = sum[i];
        }
    }
    queue.count = 0;
}

// The caller flushes the queue before it turns to another gradient.
static void add_to_rows(Gradient *gradient, Sum rows, const Slopes *slopes) {
    queue.slopes[queue.count] = *slopes;
    queue.rows[queue.count] = rows;
    if (++queue.count == QUEUE) flush_queue(gradient);
}

// A bit for each of 64 neurons from `start`, set if it fired.
static inline uint64_t fired(const Layer *layer, int start) {
    uint64_t bits = 0;
#ifdef __AVX2__
    EACH(half, 2) {
        const __m256i *pair = (const __m256i *)&layer->at[start + 32 * half];
        __m256i bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(pair[0], pair[1]), 0xD8);
        uint32_t signs = _mm256_movemask_epi8(_mm256_cmpgt_epi8(bytes, _mm256_setzero_si256()));
        bits |= (uint64_t)signs << 32 * half;
    }
#else
    EACH(i, 64) bits |= (uint64_t)(layer->at[start + i] > 0) << i;
#endif
    return bits;
}

static float forward(const Network *net, const Layer *base, Sum rows, Trace *trace) {
    sum_rows(net, base, rows, &trace->first);
    Floats sum[SECOND / 8] = {0};
    int lives = 0;
    for (int start = 0; start < FIRST; start += 64)
        for (uint64_t bits = fired(&trace->first, start); bits; bits &= bits - 1) {
            int i = trace->live[lives++] = start + __builtin_ctzll(bits);
            float value = trace->first.at[i];
            EACH(j, SECOND / 8) sum[j] += value * net->head.hidden[i][j];
        }
    trace->lives = lives;
    EACH(j, SECOND / 8) ((Floats *)trace->second)[j] = sum[j];
    float score = 0;
    for (int j = 0; j < SECOND; j++) {
        trace->second[j] = fmaxf(trace->second[j] / SCALE + net->head.biases[j], 0);
        score += trace->second[j] * net->head.output[j];
    }
    return score;
}

// Adds `slope` times the score's gradient. The part for the base is added to `base_slopes`.
static void backward(const Network *net, Gradient *gradient, const Trace *trace, float slope,
                     Sum rows, Slopes *base_slopes) {
    float slopes[SECOND];
    for (int j = 0; j < SECOND; j++) {
        slopes[j] = (trace->second[j] > 0) * slope * net->head.output[j];
        gradient->head.output[j] += slope * trace->second[j];
        gradient->head.biases[j] += slopes[j];
    }
    Floats second[SECOND / 8];
    memcpy(second, slopes, sizeof second);
    Slopes first = {0};
    for (int k = 0; k < trace->lives; k++) {
        int i = trace->live[k];
        float value = (float)trace->first.at[i] / SCALE;
        Floats sum = {0};
        EACH(j, SECOND / 8) sum += net->head.hidden[i][j] * second[j];
        EACH(j, SECOND / 8) gradient->head.hidden[i][j] += value * second[j];
        sum += __builtin_shufflevector(sum, sum, 4, 5, 6, 7, 0, 1, 2, 3);
        sum += __builtin_shufflevector(sum, sum, 2, 3, 0, 1, 6, 7, 4, 5);
        first.at[i] = sum[0] + sum[1];
    }
    add_to_rows(gradient, rows, &first);
    if (base_slopes) EACH(i, FIRST / 8) base_slopes->vectors[i] += first.vectors[i];
}
