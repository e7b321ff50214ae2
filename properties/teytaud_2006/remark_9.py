"""Remark 9: the fastest program memorises."""

from random import Random

from evoproof import Result, Run, Series, machines

from .common import parity

result = Result(
    "Remark 9",
    "Time alone memorises",
    statement=(
        "The fastest program on a sample is a large lookup table that need not generalise; adding size helps."
    ),
)


@result.experiment(
    "remark-9-experiment",
    "Time alone memorises, and time with size generalises",
    states_result=True,
    note=(
        "The remark is informal, so this is a demonstration. A guess would be right half the time; the "
        "lookup table does worse, since it has no entry for some inputs."
    ),
)
def experiment(run: Run) -> str:
    sizes = [5, 10, 20, 30, 40]
    inputs = Random(9).sample(machines.bit_strings(7), 255)
    unseen = inputs[sizes[-1] :]
    samples = [machines.examples_of(parity, inputs[:m]) for m in sizes]
    learned = {
        "time alone": [machines.lookup_table(sample) for sample in samples],
        "time and size": [machines.learn(sample).machine for sample in samples],
    }
    states, shares = {}, {}
    for name, found in learned.items():
        states[name] = [machine.size for machine in found]
        right = [sum(machines.run(f, x, steps=99).replies(parity(x)) for x in unseen) for f in found]
        shares[name] = [count / len(unseen) for count in right]
    run.plot(
        "Parity on inputs outside the sample",
        [Series(name, sizes, share) for name, share in shares.items()],
        x_label="examples",
        y_label="share right",
    )
    run.table("States of the machine found", ["examples", *states], zip(sizes, *states.values(), strict=True))
    assert max(shares["time alone"]) < 0.6 and shares["time and size"][-1] == 1
    return (
        f"parity from up to {sizes[-1]} random examples, tried on the other {len(unseen)} inputs of up to 7 "
        "bits"
    )
