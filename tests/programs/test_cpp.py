"""The appendix on C++ prints what it says that it prints."""

import re

from conftest import GPUSIM, ROOT, run


def test_each_example_prints_what_the_text_says():
    appendix = (ROOT / "chapters/82-cpp.nw").read_text()
    promised = re.findall(r"This prints `(.*?)`", appendix)
    done = run(GPUSIM, ROOT / "tangled/cpp/tour.cu")
    assert len(promised) == 6 and done.stdout.splitlines() == promised
