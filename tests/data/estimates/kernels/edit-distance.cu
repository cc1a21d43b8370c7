// Levenshtein's distance from each word to one query, with a row of the table in a local array.
#define LONGEST 64

__global__ void edit_distance(const unsigned char *words, const unsigned char *query, int *distance,
                              int length, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int row[LONGEST + 1];
    for (int q = 0; q <= length; q++)
        row[q] = q;
    for (int w = 1; w <= length; w++) {
        unsigned char letter = words[i * length + w - 1];
        int diagonal = row[0];
        row[0] = w;
        for (int q = 1; q <= length; q++) {
            int replaced = diagonal + (letter != query[q - 1]);
            diagonal = row[q];
            row[q] = min(replaced, min(row[q], row[q - 1]) + 1);
        }
    }
    distance[i] = row[length];
}
