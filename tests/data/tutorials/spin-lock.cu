// run: --grid 6 --block 32 --arg lock=zeros[1] --arg total=zeros[1]
// expect: total = 15
__global__ void takeTurns(int *lock, volatile int *total)
{
    if (threadIdx.x != 0)
        return;
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    *total = *total + blockIdx.x;
    __threadfence();
    atomicExch(lock, 0);
}
