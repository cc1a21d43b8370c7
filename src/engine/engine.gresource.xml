<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/gpuexplorer/GpuExplorer/engine">
    <file alias="gpu-timer.ptx">cuda/gpu-timer.ptx</file>
    <file alias="abi.h">emulator/abi.h</file>
    <file alias="context.h">emulator/context.h</file>
    <file alias="thread-state.h">emulator/thread-state.h</file>
    <file alias="threads.hpp">emulator/prelude/threads.hpp</file>
    <file alias="cuda-13-vectors.hpp">emulator/prelude/cuda-13-vectors.hpp</file>
    <file alias="barriers-and-atomics.hpp">emulator/prelude/barriers-and-atomics.hpp</file>
    <file alias="bit-intrinsics.hpp">emulator/prelude/bit-intrinsics.hpp</file>
    <file alias="constant-memory.hpp">emulator/prelude/constant-memory.hpp</file>
    <file alias="keywords-and-types.hpp">emulator/prelude/keywords-and-types.hpp</file>
    <file alias="math.hpp">emulator/prelude/math.hpp</file>
    <file alias="rounding-intrinsics.hpp">emulator/prelude/rounding-intrinsics.hpp</file>
    <file alias="scopes-and-cache-hints.hpp">emulator/prelude/scopes-and-cache-hints.hpp</file>
    <file alias="simd-intrinsics.hpp">emulator/prelude/simd-intrinsics.hpp</file>
    <file alias="special-math.hpp">emulator/prelude/special-math.hpp</file>
    <file alias="textures.hpp">emulator/prelude/textures.hpp</file>
    <file alias="trace-hooks.hpp">emulator/prelude/trace-hooks.hpp</file>
    <file alias="user-code-runtime.hpp">emulator/prelude/user-code-runtime.hpp</file>
    <file alias="vector_types.h">../cudart/include/vector_types.h</file>
  </gresource>
</gresources>
