/* Measuring the most that a card does: the roofs of the Throughput and Roofline views. */
#pragma once

#include "backend/backend.h"

GxCeilings gx_ceilings_measure(GxBackend *backend, int device);
