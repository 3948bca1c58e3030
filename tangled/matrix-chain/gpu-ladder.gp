# Tangled from the chapter matrix-chain; edit that.
set xlabel "billions of operations a second"
load "bars.gp"
