/* Measures a card's highest bandwidth and arithmetic rates: the ceilings of the Throughput and
 * Roofline views. */
#pragma once

#include "engine/backend/backend.h"

GxCeilings gx_ceilings_measure(GxBackend *backend, int device);
