<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/gpuexplorer/GpuExplorer/ui">
    <file>about.ui</file>
    <file>main-window.ui</file>
    <file>shortcuts.ui</file>
    <file>device/calibration-bar.ui</file>
    <file>device/device-page.ui</file>
    <file>device/stat-card.ui</file>
    <file>device/telemetry-view.ui</file>
    <file>exec/arguments-pane.ui</file>
    <file>exec/console.ui</file>
    <file>exec/program-form.ui</file>
    <file>exec/program-panes.ui</file>
    <file>exec/timeline-pane.ui</file>
    <file>experiment/experiment-form.ui</file>
    <file>experiment/experiment-page.ui</file>
    <file>experiment/gallery.ui</file>
    <file>experiment/launch-controls.ui</file>
    <file>help/help-window.ui</file>
    <file>help/manual-view.ui</file>
    <file>inspect/inspect-form.ui</file>
    <file>inspect/inspect-page.ui</file>
    <file>inspect/inspect-views.ui</file>
    <file>inspect/warp-pane.ui</file>
    <file>kernel/editor.ui</file>
    <file>kernel/kernel-form.ui</file>
    <file>kernel/kernel-page.ui</file>
    <file>kernel/kernel-panes.ui</file>
    <file>lessons/lesson-page.ui</file>
    <file>lessons/lesson-player.ui</file>
    <file>lessons/step-view.ui</file>
    <file>machines/device-drop-down.ui</file>
    <file>machines/extra-device-chooser.ui</file>
    <file>machines/machine-banner.ui</file>
    <file>machines/machines-dialog.ui</file>
    <file>page/export-dialog.ui</file>
    <file>preferences/preferences-window.ui</file>
    <file>results/chart-pair.ui</file>
    <file>results/chart-tools.ui</file>
    <file>results/output-pane.ui</file>
    <file>results/output-side.ui</file>
    <file>results/playback-controls.ui</file>
    <file>results/result-table.ui</file>
    <file>results/results-footer.ui</file>
    <file>results/results-view.ui</file>
    <file>results/run-bar.ui</file>
    <file>results/subject-chooser.ui</file>
    <file>results/values-table.ui</file>
    <file>results/view-buttons.ui</file>
    <file>widgets/chart-view.ui</file>
    <file>widgets/field-row.ui</file>
    <file>widgets/launch-summary.ui</file>
    <file>widgets/snap-slider.ui</file>
    <file>widgets/variant-chooser.ui</file>
  </gresource>
  <gresource prefix="/org/gpuexplorer/GpuExplorer">
    <file>style.css</file>
    <file>zoomed.css</file>
    <file>kernel/first-kernel.cu</file>
    <file alias="icons/scalable/actions/gx-device-symbolic.svg">icons/gx-device-symbolic.svg</file>
    <file alias="icons/scalable/actions/gx-experiment-symbolic.svg">icons/gx-experiment-symbolic.svg</file>
    <file alias="icons/scalable/actions/gx-kernel-symbolic.svg">icons/gx-kernel-symbolic.svg</file>
    <file alias="icons/scalable/actions/gx-lessons-symbolic.svg">icons/gx-lessons-symbolic.svg</file>
    <file alias="icons/scalable/apps/org.gpuexplorer.GpuExplorer.svg">icons/org.gpuexplorer.GpuExplorer.svg</file>
    <file alias="icons/scalable/apps/org.gpuexplorer.GpuExplorer-symbolic.svg">icons/org.gpuexplorer.GpuExplorer-symbolic.svg</file>
  </gresource>
</gresources>
