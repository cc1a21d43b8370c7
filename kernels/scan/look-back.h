// Decoupled look-back (Merrill and Garland): how a tile learns the
// sum of all that comes before it, while the other tiles still run.
//
// Each tile posts a notice: first its own total, and later the
// running total up to its end. A tile adds up the notices before
// it, back to the nearest that has a running total.

enum State {
    EMPTY,
    OWN_TOTAL,
    RUNNING_TOTAL
};

// A 64-bit word is written all at once. Each holds 32 bits of the
// value beside the state, so neither is ever seen without the other.
constexpr int WORDS = sizeof(real) / 4;

struct Notice {
    volatile unsigned long long words[WORDS];
};

__device__ void post(Notice *notice, State state, real value)
{
    unsigned bits[WORDS];
    memcpy(bits, &value, sizeof value);
    for (int w = 0; w < WORDS; w++)
        notice->words[w] = (unsigned long long)state << 32 | bits[w];
}

// Waits until there is a notice, with all its words in one state.
__device__ State await(const Notice *notice, real *value)
{
    unsigned bits[WORDS], states[WORDS];
    do {
        for (int w = 0; w < WORDS; w++) {
            unsigned long long word = notice->words[w];
            bits[w] = (unsigned)word;
            states[w] = word >> 32;
        }
    } while (states[0] == EMPTY || states[0] != states[WORDS - 1]);
    memcpy(value, bits, sizeof *value);
    return (State)states[0];
}

// A whole warp calls this, and reads 32 notices at a time.
__device__ real look_back(Notice *notices, int tile, real total)
{
    int lane = threadIdx.x % 32;
    if (lane == 0)
        post(&notices[tile], OWN_TOTAL, total);

    real before = 0;
    unsigned found = 0; // the lanes that read a running total
    for (int other = tile - 1 - lane; !found; other -= 32) {
        // Before the first tile, the running total is 0.
        real value = 0;
        State state =
            other < 0 ? RUNNING_TOTAL : await(&notices[other], &value);
        found = __ballot_sync(ALL_LANES, state == RUNNING_TOTAL);

        // The nearest running total includes all beyond it.
        bool beyond = found && lane >= __ffs(found);
        before += warp_scan(beyond ? 0 : value).total;
    }

    if (lane == 0)
        post(&notices[tile], RUNNING_TOTAL, before + total);
    return before;
}
