// run: --grid 1 --block 2 --arg z={1,2,3,4} --arg c.re=1 --arg c.im=-1
// expect: z = -2 3 -6 23
#include <iostream>

struct Complex {
    float re, im;
    Complex() = default;
    __host__ __device__ Complex(float a, float b) : re{a}, im{b}
    {
    }
    __device__ Complex operator*(const Complex &o) const;
    void print() const
    {
        std::cout << re << "+" << im << "i";
    }
};

__device__ Complex Complex::operator*(const Complex &o) const
{
    return Complex(re * o.re - im * o.im, re * o.im + im * o.re);
}

__device__ Complex operator+(Complex a, Complex b)
{
    return Complex(a.re + b.re, a.im + b.im);
}

std::ostream &operator<<(std::ostream &to, Complex z)
{
    return to << z.re;
}

__global__ void step(Complex *z, Complex c)
{
    z[threadIdx.x] = z[threadIdx.x] * z[threadIdx.x] + c;
}
