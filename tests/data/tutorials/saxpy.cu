// run: --grid 3 --block 64 --arg n=1000 --arg a=2.5 --arg x=iota[n] --arg y=ones[n]
// expect: y[0:1000:333] = 1 833.5 1666 2498.5
#include <iostream>
#include <string>
#include <vector>
using namespace std;

const string x = R"raw(a "raw" text } with a brace)raw";
vector<float> y(1'000);

__global__ void saxpy(int n, float a, const float *__restrict__ x, float *__restrict__ y)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        y[i] = a * x[i] + y[i];
}

template <class T> class Buffer
{
    vector<T> items;

  public:
    void print()
    {
        for (auto &item : items)
            cout << item << endl;
    }
};

int main()
{
    cout << x << endl;
}
