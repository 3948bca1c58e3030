# Tangled from the chapter scheduling; edit that.
set xlabel "nanoseconds for each task"
load "bars.gp"
