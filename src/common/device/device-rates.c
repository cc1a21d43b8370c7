#include "common/device/device-rates.h"

#include "common/device/profile.h"
#include "common/device/specified-rates.h"
#include "common/util/for-each.h"

GxCardRates gx_device_rates(const GxDevice *device)
{
    if (device->rates && !gx_card_rates_validate(device->rates))
        return *device->rates;
    GX_FOR_PTRS (const GxDevice, profile, gx_profiles_built_in())
        if (profile->rates && gx_profile_describes(profile, device))
            return *profile->rates;
    return gx_specified_rates(device);
}

gboolean gx_device_l1_is_unified(const GxDevice *device)
{
    return device->major >= 7;
}

double gx_device_l1_cache_bytes(const GxDevice *device)
{
    double both = gx_specified_rates(device).l1_bytes;
    return gx_device_l1_is_unified(device) ? both : both - (double)device->shared_bytes_per_sm;
}
