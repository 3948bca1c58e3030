# Tangled from the chapter graphs; edit that.
set xlabel "billions of edges a second"
load "bars.gp"
