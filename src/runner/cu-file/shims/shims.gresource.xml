<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/gpuexplorer/GpuExplorer/shims">
    <file>algorithm.hpp</file>
    <file>complex.hpp</file>
    <file>limits.hpp</file>
  </gresource>
</gresources>
