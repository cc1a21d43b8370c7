// Counts the places where a pattern occurs in a text of four letters.
__global__ void find_pattern(const unsigned char *text, const unsigned char *pattern, int *matches,
                             int length, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + length > n)
        return;
    int k = 0;
    while (k < length && text[i + k] == pattern[k])
        k++;
    if (k == length)
        atomicAdd(matches, 1);
}
