#pragma once

extern "C" int read_table(const char *path, int *values, int limit);
void square_on_gpu(int *values, int n);
