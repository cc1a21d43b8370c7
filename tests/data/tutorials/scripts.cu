// run: --grid 1 --block 3 --arg out=zeros[3]
// expect: out = 1 2 3
// Größe prüfen; sprawdź długość; 配列の長さを確かめる; проверить длину; تحقق من الطول 🚀
/* 每个线程 { 一个元素 */
__global__ void count(int *out) // ソース表
{
    out[threadIdx.x] = threadIdx.x + 1;
}
