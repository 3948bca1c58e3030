# Tangled from the chapter first-program; edit that.
set xlabel "milliseconds (less is better)"
load "bars.gp"
