#include "helpers.h"

#include <stdio.h>

GxReport *run_checked(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GxJob) job = test_job("%s", line);
    GxReport *report = test_run_job(job);
    for (guint i = 0; i < report->entries->len; i++)
        if (test_result(report, i)->status >= GX_STATUS_WRONG)
            g_error("%s: %s", line, test_result(report, i)->message);
    return report;
}

void print_row(const char *what, const char *figure)
{
    (void)printf("%-46s %s\n", what, figure);
    (void)fflush(stdout);
}

void print_ratio(const char *what, double ours, double theirs, const char *unit, double must,
                 double aim)
{
    double ratio = ours / theirs;
    GxText verdict = !(ratio > 0)    ? gx_text("not measured")
                     : must == 0     ? gx_text("no target")
                     : ratio >= aim  ? gx_text("reaches the aim, %.2f", aim)
                     : ratio >= must ? gx_text("holds %.2f, aim %.2f", must, aim)
                                     : gx_text("MISSES %.2f", must);
    print_row(what, gx_text("%.3f  %-22s %s against %s", ratio, verdict.text,
                            gx_format_rate(ours, unit).text, gx_format_rate(theirs, unit).text)
                        .text);
}

void print_limit(const char *what, double figure, double most, GxText (*format)(double))
{
    print_row(what, gx_text("%s  %s %s", format(figure).text, figure <= most ? "within" : "MISSES",
                            format(most).text)
                        .text);
}

GxText format_times(double ratio)
{
    return gx_text("%.2f times", ratio);
}
