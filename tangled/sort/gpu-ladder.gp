# Tangled from the chapter sort; edit that.
set xlabel "billions of keys a second"
load "bars.gp"
