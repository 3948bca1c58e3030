# Tangled from the chapter dependence; edit that.
LIBRARIES =
