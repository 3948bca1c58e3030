# Tangled from chapters/18-scheduling.nw; edit that file.
set xlabel "nanoseconds for each task"
load "bars.gp"
