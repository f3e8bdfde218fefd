from tests.simulation.scenario import simulate

PLANTED = {}


def simulate_with(planted, seed, with_logs=False):
    outcome = simulate(seed)
    return outcome if with_logs else outcome._replace(logs=[])
