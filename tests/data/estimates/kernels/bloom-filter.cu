// Looks up keys in a Bloom filter with four hashes, and stops at the first bit that is clear.
__global__ void bloom_filter(const unsigned *bits, const unsigned *keys, unsigned char *found,
                             unsigned words, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned hash = keys[i];
    bool is_present = true;
    for (int k = 0; k < 4 && is_present; k++) {
        hash = (hash ^ (hash >> 15)) * 0x2c1b3c6du + 0x9e3779b9u;
        unsigned bit = (hash ^ (hash >> 12)) % (32 * words);
        is_present = bits[bit / 32] >> (bit % 32) & 1;
    }
    found[i] = is_present;
}
