/* The desktop application. */
#pragma once

/* Opens the window, and gives the exit status once it has closed. */
int gx_application_main(void);
