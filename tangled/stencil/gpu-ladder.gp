# Tangled from the chapter stencil; edit that.
set xlabel "billions of cells a second"
load "bars.gp"
