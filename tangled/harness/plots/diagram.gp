# Tangled from the chapter harness; edit that.
unset border; unset tics; unset key
set size ratio -1
set margins 0, 0, 0, 0
box(x, y, w, h, ink) = sprintf("set object rectangle from %f, %f rto %f, %f \
    fillcolor rgb '%s' fillstyle solid border rgb '#555555'", x, y, w, h, ink)
link(x0, y0, x1, y1, ink) = sprintf("set arrow from %f, %f to %f, %f filled \
    size screen 0.012, 20 fixed linecolor rgb '%s'", x0, y0, x1, y1, ink)
leg(x0, y0, x1, y1) = sprintf("set arrow from %f, %f to %f, %f nohead \
    linecolor rgb blue;", x0, y0, x1, y1)
hop(x0, x1, y, top) = leg(x0, y, x0, top) . leg(x0, top, x1, top) . \
    link(x1, top, x1, y, blue)
