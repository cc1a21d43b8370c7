// The emulator copies the result of a slow launch that repeats an earlier one. Whatever a kernel
// can read or write must count in that decision.
#include <stdio.h>

const int REPEATS = 6;
struct Result {
    unsigned value;
    const void *address;
};
__device__ unsigned from_variable, to_variable;
__constant__ unsigned from_constant;

// Takes some milliseconds on the emulator, and returns its argument: the generator's period
// divides the number of steps.
__device__ unsigned slowly(unsigned value)
{
    unsigned state = value;
    for (int i = 0; i < 1 << 21; i++)
        state = (state * 1664525 + 1013904223) % 65536;
    return state;
}

__device__ unsigned count_calls()
{
    static unsigned calls;
    return ++calls;
}

enum Mode {
    SET,
    ADD,
    COUNT,
    STORE_ADDRESS,
    PRINT
};

__global__ void sum(Result *out, const unsigned *device, const unsigned *managed, unsigned number,
                    Mode mode)
{
    unsigned total = slowly(*device + *managed + from_variable + from_constant + number);
    out->value = total + (mode == ADD ? out->value : mode == COUNT ? count_calls() : 0);
    to_variable = total;
    if (mode == STORE_ADDRESS)
        out->address = out;
    if (mode == PRINT)
        printf("%u ", total);
}

int main()
{
    unsigned *device, *managed, number = 0, values[] = {1, 20, 300};
    Result *out, result;
    cudaMalloc(&out, sizeof result);
    cudaMalloc(&device, sizeof(unsigned));
    cudaMallocManaged(&managed, sizeof(unsigned));
    cudaMemset(device, 0, sizeof(unsigned));
    *managed = 0;

    for (int change = 0; change < 5; change++) {
        if (change == 0)
            cudaMemcpy(device, &values[0], sizeof(unsigned), cudaMemcpyHostToDevice);
        if (change == 1)
            cudaMemcpyToSymbol(from_variable, &values[1], sizeof(unsigned));
        if (change == 2)
            cudaMemcpyToSymbol(from_constant, &values[2], sizeof(unsigned));
        *managed = change >= 3 ? 4000 : 0;
        number = change == 4 ? 50000 : 0;
        for (int i = 0; i < 3; i++) {
            unsigned copy = 0;
            cudaMemcpyToSymbol(to_variable, &copy, sizeof copy);
            cudaMemset(out, 0, sizeof result);
            sum<<<1, 1>>>(out, device, managed, number, SET);
            cudaMemcpyFromSymbol(&copy, to_variable, sizeof copy);
            cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
            printf("%u%s", copy == result.value ? copy : 0, i == 2 ? "\n" : " ");
        }
    }

    const Mode modes[] = {SET, ADD, COUNT, STORE_ADDRESS, PRINT};
    for (Mode mode : modes) {
        for (int i = 0; i < REPEATS; i++) {
            if (mode != ADD) {
                cudaFree(out);
                cudaMalloc(&out, sizeof result);
                cudaMemset(out, 0, sizeof result);
            }
            sum<<<1, 1>>>(out, device, managed, 0, mode);
            cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
            if (mode != PRINT)
                printf("%u ", mode == STORE_ADDRESS ? result.address == out : result.value);
        }
        cudaDeviceSynchronize();
        printf("in mode %d\n", mode);
    }
    cudaFree(out);
    cudaFree(device);
    cudaFree(managed);
}
