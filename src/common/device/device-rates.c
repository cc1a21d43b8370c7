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
