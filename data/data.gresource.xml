<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/gpuexplorer/GpuExplorer">
    <file>profiles/h100.json</file>
  </gresource>
</gresources>
