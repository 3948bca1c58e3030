// Tangled from the chapter harness; edit that.
// Keeps OpenBLAS from hanging under a limit on the address space.
#pragma once

void require_room_for_openblas(void); // or skips the running rung
