<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/gpuexplorer/GpuExplorer/backend">
    <file alias="timer.ptx">cuda/timer.ptx</file>
    <file alias="abi.h">emulator/abi.h</file>
    <file alias="prelude.hpp">emulator/prelude/prelude.hpp</file>
    <file alias="prelude-math.hpp">emulator/prelude/prelude-math.hpp</file>
    <file alias="prelude-sync.hpp">emulator/prelude/prelude-sync.hpp</file>
    <file alias="prelude-own.hpp">emulator/prelude/prelude-own.hpp</file>
    <file alias="prelude-aligned.hpp">emulator/prelude/prelude-aligned.hpp</file>
    <file alias="prelude-bits.hpp">emulator/prelude/prelude-bits.hpp</file>
    <file alias="prelude-constant.hpp">emulator/prelude/prelude-constant.hpp</file>
    <file alias="prelude-packed.hpp">emulator/prelude/prelude-packed.hpp</file>
    <file alias="prelude-rounding.hpp">emulator/prelude/prelude-rounding.hpp</file>
    <file alias="prelude-scoped.hpp">emulator/prelude/prelude-scoped.hpp</file>
    <file alias="prelude-special.hpp">emulator/prelude/prelude-special.hpp</file>
    <file alias="prelude-trace.hpp">emulator/prelude/prelude-trace.hpp</file>
  </gresource>
</gresources>
