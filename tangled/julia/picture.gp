# Tangled from the chapter julia; edit that.
unset key; unset border; unset tics
set size ratio -1
set palette defined (0 "white", 0.12 "#cfe2f3", 0.3 "#1f6fb2", \
                     0.6 "#e08214", 0.99 "#fde3c2", 1 "black")
set cbrange [0:200]
set cbtics 50
set cblabel "steps before escape" offset 1.2, 0
set margins 0, 9, 0.5, 0.5
plot [0:499] [95:405] data matrix with image
