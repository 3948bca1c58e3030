# Tangled from the chapter masked-matmul; edit that.
set xlabel "GFLOP/s, by the course's count"
load "bars.gp"
