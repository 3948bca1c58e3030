"""compare.py MEASURED ESTIMATED: the errors, from two outputs of tensor_cores.py."""

import csv
import sys
from statistics import median


def read(path):
    with open(path, newline="") as file:
        rows = csv.DictReader(file)
        return {(x["set"], x["kernel"]): float(x["microseconds"]) for x in rows}


measured, estimated = map(read, sys.argv[1:])
errors = {}
for (name, kernel), time in estimated.items():
    true = measured[name, kernel]
    errors.setdefault(name, []).append(abs(time / true - 1))
    print(f"{kernel:40} {true:7.1f} {time:7.1f} {time / true - 1:+5.0%}")
for name, each in errors.items():
    print(f"{name}: the median error of {len(each)} is {median(each):.1%}")
