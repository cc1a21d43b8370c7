#include "common/device/device-rates.h"

#include "common/device/profile.h"
#include "common/device/specified-rates.h"
#include "common/util/for-each.h"

GxCardRates gx_device_rates(const GxDevice *device)
{
    GxCardRates specified = gx_specified_rates(device);
    if (device->rates) {
        GxCardRates own = *device->rates;
        gx_card_rates_complete(&own, &specified);
        return gx_card_rates_validate(&own) ? specified : own;
    }
    GX_FOR_PTRS (const GxDevice, profile, gx_profiles_built_in())
        if (profile->rates && gx_profile_describes(profile, device))
            return *profile->rates;
    return specified;
}

gboolean gx_device_performs_like(const GxDevice *device, const GxDevice *recorded)
{
    if (!gx_profile_describes(device, recorded))
        return FALSE;
    if (!gx_device_has_file_rates(device))
        return TRUE;
    GxCardRates own = gx_device_rates(device), other = gx_device_rates(recorded);
    return gx_card_rates_are_equal(&own, &other);
}

gboolean gx_device_l1_is_unified(const GxDevice *device)
{
    return device->major >= 7;
}

double gx_device_l1_cache_bytes(const GxDevice *device)
{
    double shared = (double)device->shared_bytes_per_sm;
    if (!gx_device_l1_is_unified(device))
        return gx_specified_rates(device).l1_bytes - shared;
    /* Shared memory can take all but this much of the store. */
    return shared + 1024 * (device->major == 7 ? 32 : 28);
}
