# Tangled from the chapter sim-python; edit that.
"""The barrier of a whole grid, in PTX."""

import re

DEFINITIONS = {
    "cudaCGGetIntrinsicHandle": """
.func (.param .b64 handle) cudaCGGetIntrinsicHandle(.param .b32 scope) {
    .reg .b32 %high, %low; .reg .b64 %address;
    mov.u32 %high, %envreg1; mov.u32 %low, %envreg2;
    mov.b64 %address, {%low, %high};
    st.param.b64 [handle], %address; ret;
}""",
    "cudaCGSynchronize": """
.func (.param .b32 status) cudaCGSynchronize(
    .param .b64 handle, .param .b32 flags) {
    .reg .b32 %x, %y, %z, %blocks, %goal; .reg .b64 %count; .reg .pred %p;
    bar.sync 0;
    mov.u32 %x, %tid.x; mov.u32 %y, %tid.y; mov.u32 %z, %tid.z;
    or.b32 %x, %x, %y; or.b32 %x, %x, %z; setp.ne.u32 %p, %x, 0;
    @%p bra passed;
    mov.u32 %x, %nctaid.x; mov.u32 %y, %nctaid.y; mov.u32 %z, %nctaid.z;
    mul.lo.u32 %blocks, %x, %y; mul.lo.u32 %blocks, %blocks, %z;
    ld.param.b64 %count, [handle];
    atom.release.gpu.add.u32 %goal, [%count], 1;
    div.u32 %goal, %goal, %blocks; mad.lo.u32 %goal, %goal, %blocks, %blocks;
waiting:
    ld.acquire.gpu.u32 %x, [%count];
    sub.s32 %x, %x, %goal; setp.lt.s32 %p, %x, 0;
    @%p bra waiting;
passed:
    bar.sync 0;
    st.param.b32 [status], 0; ret;
}""",
}


def with_grid_barrier(ptx: str) -> str:
    names = "|".join(DEFINITIONS)
    declaration = rf"\.extern\s+\.func\s*\([^)]*\)\s*({names})\s*\([^)]*\)\s*;"
    return re.sub(declaration, lambda found: DEFINITIONS[found[1]], ptx)
