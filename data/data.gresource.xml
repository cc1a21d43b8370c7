<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/gpuexplorer/GpuExplorer">
    <file>profiles/h100.json</file>
    <file compressed="true">recordings/derivative.json</file>
    <file compressed="true">recordings/matmul.json</file>
    <file compressed="true">recordings/vector-add.json</file>
  </gresource>
</gresources>
