#include "app/application.h"
int gx_application_main(void)
{
    return 0;
}
