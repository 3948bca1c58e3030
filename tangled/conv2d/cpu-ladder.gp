# Tangled from chapters/12-conv2d.nw; edit that file.
set xlabel "thousand million operations a second"
load "bars.gp"
