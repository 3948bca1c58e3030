# Tangled from the chapter conv2d; edit that.
set xlabel "billions of operations a second"
load "bars.gp"
