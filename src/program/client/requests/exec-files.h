/* Sends a program's data files to another machine, and stores the files that come back. What cannot
 * travel becomes a remark in the report. */
#pragma once

#include "common/exec/exec-report.h"

/* Adds `files` and their blobs to the request: the files named in the program's arguments, those in
 * its folder, and the subfolders that its code or its arguments name. Hidden files stay here. */
void gx_exec_files_attach(GxExecReport *report, GxMessage *request);

/* Writes the file of a "file" reply. The other machine is not trusted: the file must be below the
 * working folder, and must not be one of the sources. */
void gx_exec_files_store(GxExecReport *report, const GxMessage *reply);
