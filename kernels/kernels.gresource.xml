<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/gpuexplorer/GpuExplorer/kernels">
    <file>derivative/1-naive.cu</file>
    <file>derivative/2-tuned.cu</file>
    <file>derivative/cpu-parallel.c</file>
    <file>derivative/cpu.c</file>
    <file>derivative/scheme.h</file>
    <file>matmul/1-naive.cu</file>
    <file>matmul/2-tiled.cu</file>
    <file>matmul/3-tuned.cu</file>
    <file>vector-add/1-naive.cu</file>
    <file>vector-add/2-grid-stride.cu</file>
    <file>vector-add/3-tuned.cu</file>
  </gresource>
</gresources>
