#pragma once
#include "indexing.cuh"

enum {
    LIMIT = 5
};
