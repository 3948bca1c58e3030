"""Random cases of the four CS6023 problems, with answers from their statements.

Each function returns the case and its answer as lines of numbers or words.
"""


def text_of(lines):
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def matrix(rng, rows, columns, most):
    return [[rng.randint(-most, most) for _ in range(columns)] for _ in range(rows)]


def product(left, right):
    return [
        [sum(x * y for x, y in zip(row, column)) for column in zip(*right)]
        for row in left
    ]


def elementwise(rng):
    m, n = rng.randint(2, 70), rng.randint(2, 70)
    a, b = matrix(rng, m, n, 2**31), matrix(rng, n, m, 2**31)
    c = [[(x + y) * (y - x) for x, y in zip(*pair)] for pair in zip(a, zip(*b))]
    return [[m, n], *a, *b], c


def matrix_chain(rng):
    p, q, r, s = (rng.randint(2, 40) for _ in range(4))
    a, b, c, d = (matrix(rng, *shape, 10) for shape in ((p, q), (q, p), (q, r), (s, r)))
    total = [[x + y for x, y in zip(*pair)] for pair in zip(a, zip(*b))]
    return [[p, q, r, s], *a, *b, *c, *d], product(product(total, c), list(zip(*d)))


def scheduling(rng):
    m, n = rng.choice([1, 2, 5, 33, 90]), rng.randint(1, 300)
    longest = rng.choice([1, 3, 100])
    durations = [rng.randint(1, longest) for _ in range(n)]
    priorities = (rng.sample(range(m), m) + rng.choices(range(m), k=n))[:n]
    now, free, core_of, finish = 0, [0] * m, {}, []
    for duration, priority in zip(durations, priorities):
        if priority not in core_of:
            core_of[priority] = min(c for c in range(m) if free[c] <= now)
        now = max(now, free[core_of[priority]])
        free[core_of[priority]] = now + duration
        finish.append(now + duration)
    return [[m, n], durations, priorities], [finish]


def shuffled(rng, items):
    return rng.sample(list(items), len(items))


def booking(rng):
    """Half of the cases have one train, and so heavy contention."""
    count = rng.choice([1, 1, 3, 40])
    case, answer, routes, seats, booked = [[count]], [], {}, {}, {}
    for train in shuffled(rng, range(count)):
        start, step = rng.choice([50, 2**40]), rng.choice([-1, 1])
        route = [start + step * k for k in range(rng.choice([2, 9, 51]))]
        routes[train] = route
        seats[train] = [rng.choice([1, 37, 100]) for _ in range(rng.randint(1, 3))]
        case.append([train, len(seats[train]), route[0], route[-1]])
        case += shuffled(rng, list(enumerate(seats[train])))
    case.append([batches := rng.randint(1, 5)])
    for _ in range(batches):
        requests, sold = [], []
        for number in range(rng.choice([1, 50, 1200])):
            train = rng.randrange(count)
            grade, route = rng.randrange(len(seats[train])), routes[train]
            first, last = sorted(rng.sample(range(len(route)), 2))
            wanted = rng.choice([1, 1, 1, 2, 5, 100, 101, 257, 10**12])
            requests.append([number, train, grade, route[first], route[last], wanted])
            legs = [(train, grade, leg) for leg in range(first, last)]
            fits = all(booked.get(x, 0) + wanted <= seats[train][grade] for x in legs)
            answer.append(["success" if fits else "failure"])
            if fits:
                booked.update({x: booked.get(x, 0) + wanted for x in legs})
                sold.append(wanted * len(legs))
        case += [[len(requests)], *shuffled(rng, requests)]
        answer += [[len(sold), len(requests) - len(sold)], [sum(sold)]]
    return case, answer


CASES = {
    "elementwise": elementwise,
    "matrix-chain": matrix_chain,
    "scheduling": scheduling,
    "booking": booking,
}
