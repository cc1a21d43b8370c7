// Encrypts blocks of 64 bits with the cipher XTEA.
__constant__ unsigned key[4];

__global__ void xtea(const uint2 *plain, uint2 *cipher, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned left = plain[i].x, right = plain[i].y, sum = 0;
    for (int round = 0; round < 32; round++) {
        left += (((right << 4) ^ (right >> 5)) + right) ^ (sum + key[sum & 3]);
        sum += 0x9e3779b9;
        right += (((left << 4) ^ (left >> 5)) + left) ^ (sum + key[(sum >> 11) & 3]);
    }
    cipher[i] = make_uint2(left, right);
}
